//! All lists together, and their verdict on one request. Lists in EasyList's syntax are matched by
//! Brave's `adblock` engine, which names the rule that matched.

use adblock::request::Request;
use adblock::sourcemap::FilterRuleDebugInfo;
use adblock::{Engine, FilterSet};
use url::Url;

use crate::built_in::{self, BuiltInRule};
use crate::by_content::{self, ContentRule};
use crate::list::network_rules;
use crate::{List, ListSummary, Rule};

/// What becomes of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No rule matches.
    Allow,
    /// A rule matches, but this exception overrides it.
    Excepted(Rule),
    /// This rule blocks it.
    Block(Rule),
}

/// A request to judge.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// What is requested.
    pub url: &'a Url,
    /// The page that requests it.
    pub page: &'a Url,
    /// Its type as filter lists name it: `script`, `image`, `subdocument`, or `document` for the
    /// page itself.
    pub kind: &'a str,
}

/// The built-in rules and any number of lists.
pub struct Filters {
    built_in: Vec<BuiltInRule>,
    by_content: Vec<ContentRule>,
    engine: Engine,
    lists: Vec<ListSummary>,
    all_types: bool,
}

impl Filters {
    /// Adds `lists` to the built-in rules. Unless `all_types` is set, only scripts are blocked.
    pub fn new(lists: Vec<List>, all_types: bool) -> Self {
        // Debug mode and no optimising: that is how the engine remembers the text of each rule.
        let mut set = FilterSet::new(true);
        let mut summaries = Vec::new();
        for list in lists {
            set.add_filter_list(list.text, network_rules());
            summaries.push(list.summary);
        }
        Self {
            built_in: built_in::rules(),
            by_content: by_content::rules(),
            engine: Engine::new_with_filter_set_no_optimize(set),
            lists: summaries,
            all_types,
        }
    }

    /// Every list in use, the built-in ones first.
    pub fn lists(&self) -> Vec<ListSummary> {
        built_in::summaries()
            .chain([by_content::summary()])
            .chain(self.lists.iter().cloned())
            .collect()
    }

    /// The built-in rules.
    pub fn built_in_rules(&self) -> impl Iterator<Item = &Rule> {
        let by_url = self.built_in.iter().map(|rule| &rule.rule);
        by_url.chain(self.by_content.iter().map(|rule| &rule.rule))
    }

    /// Judges a request of the frame that shows `frame`. A list's `$third-party` and `$domain=`
    /// refer to that frame. The built-in rules go by the page, since a service that is only framed
    /// there cannot work in an archive either. An exception in any list overrides them.
    pub fn check(&self, query: &Query, frame: &Url) -> Verdict {
        let ours = built_in::find(&self.built_in, query.url, query.page);
        self.judge(query, frame, ours)
    }

    /// Judges such a request again once its answer, a `script`, is known.
    pub fn check_content(&self, query: &Query, frame: &Url, script: &[u8]) -> Verdict {
        match self.by_content.iter().find(|known| known.matches(script)) {
            Some(known) => self.judge(query, frame, Some(&known.rule)),
            None => Verdict::Allow,
        }
    }

    /// `ours` is the built-in rule that matches, if one does.
    fn judge(&self, query: &Query, frame: &Url, ours: Option<&Rule>) -> Verdict {
        if query.kind == "document" || !(self.all_types || query.kind == "script") {
            return Verdict::Allow;
        }
        let Ok(request) = Request::new(query.url.as_str(), frame.as_str(), query.kind, "GET")
        else {
            return Verdict::Allow;
        };
        let listed = self
            .engine
            .check_network_request_subset(&request, false, ours.is_some());
        match (listed.exception, ours, listed.filter) {
            (Some(exception), ..) => Verdict::Excepted(self.listed_rule(exception)),
            (None, Some(rule), _) => Verdict::Block(rule.clone()),
            (None, None, Some(rule)) => Verdict::Block(self.listed_rule(rule)),
            (None, None, None) => Verdict::Allow,
        }
    }

    fn listed_rule(&self, found: FilterRuleDebugInfo) -> Rule {
        let list = found
            .source_location
            .and_then(|place| self.lists.get(place.source_index as usize));
        Rule {
            list: list.map(|list| list.name.clone()).unwrap_or_default(),
            rule: found.raw_line.unwrap_or_default(),
            category: "list".into(),
            reason: "the list names it".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_installed_list_lifts_a_built_in_domain_only_for_named_sites() {
        let list = || {
            List::new(
                "list",
                "@@||hotjar.com/a.js\n@@||hotjar.com/b.js$domain=a.test\n||c.test^\n@@||c.test/c.js",
            )
        };
        let is_blocked = |list: List, url: &str| {
            let url = url.parse().unwrap();
            let page = "https://a.test/".parse().unwrap();
            matches!(
                Filters::new(vec![list], false).check(
                    &Query {
                        url: &url,
                        page: &page,
                        kind: "script"
                    },
                    &page
                ),
                Verdict::Block(_)
            )
        };
        let urls = [
            "https://hotjar.com/a.js",
            "https://hotjar.com/b.js",
            "https://c.test/c.js",
        ];
        assert_eq!(urls.map(|url| is_blocked(list(), url)), [false; 3]);
        assert_eq!(
            urls.map(|url| is_blocked(list().under_built_in(), url)),
            [true, false, false]
        );
    }

    fn check(all_types: bool, kind: &str, url: &str, page: &str) -> String {
        let lists = vec![
            List::new("first", "! note\r\n||ads.test^\r\n"),
            List::new("second", "/promo.\n@@/keep/*"),
        ];
        let url = url.parse().unwrap();
        let page = page.parse().unwrap();
        match Filters::new(lists, all_types).check(
            &Query {
                url: &url,
                page: &page,
                kind,
            },
            &page,
        ) {
            Verdict::Allow => "allow".into(),
            Verdict::Excepted(rule) => format!("except {}", rule.rule),
            Verdict::Block(rule) => format!("{} {}", rule.list, rule.rule),
        }
    }

    #[test]
    fn scripts() {
        for (url, expect) in [
            (
                "https://ssl.google-analytics.com/x",
                "built-in:domains google-analytics.com",
            ),
            ("https://notgoogle-analytics.com/x", "allow"),
            (
                "https://a.test/js/Matomo.js?v=1",
                "built-in:file-names matomo.js",
            ),
            ("https://a.test/js/saga.js", "allow"),
            ("https://a.test/tags.js?from=/gtag/js", "allow"),
            (
                "https://a.test/gtag/js?id=1",
                "built-in:url-tokens /gtag/js",
            ),
            ("https://ads.test/x.js", "first ||ads.test^"),
            ("https://a.test/promo.js", "second /promo."),
            ("https://a.test/keep/promo.js", "except @@/keep/*"),
            ("https://a.test/keep/matomo.js", "except @@/keep/*"),
        ] {
            assert_eq!(
                check(false, "script", url, "https://a.test/"),
                expect,
                "{url}"
            );
        }
    }

    #[test]
    fn a_service_keeps_its_scripts_on_its_own_pages() {
        assert_eq!(
            check(
                false,
                "script",
                "https://c.disqus.com/a.js",
                "https://disqus.com/"
            ),
            "allow"
        );
    }

    #[test]
    fn other_types_only_on_request_and_never_the_page() {
        let url = "https://ads.test/x";
        assert_eq!(check(false, "image", url, "https://a.test/"), "allow");
        assert_eq!(
            check(true, "image", url, "https://a.test/"),
            "first ||ads.test^"
        );
        assert_eq!(check(true, "document", url, url), "allow");
    }

    #[test]
    fn a_rule_counts_however_it_was_saved() {
        for text in [
            "\u{feff} ||ADS.test^ \r",
            "\"||ads.test^\"",
            "# hosts\n127.0.0.1 localhost\n0.0.0.0\tads.test",
            "||ads.test^ # ads",
            "ads.test",
        ] {
            let url = "https://ads.test/a.js".parse().unwrap();
            let page = "https://a.test/".parse().unwrap();
            let verdict = Filters::new(vec![List::new("", text)], false).check(
                &Query {
                    url: &url,
                    page: &page,
                    kind: "script",
                },
                &page,
            );
            assert!(matches!(verdict, Verdict::Block(_)), "{text}");
        }
    }

    #[test]
    fn invalid_lines_are_numbered() {
        assert_eq!(
            List::new("x", "! a\n/ok.js\n/bad$no-such-option\na.test##.ad").invalid_lines(),
            [3]
        );
        let of_other_things = "||a.test^$popup\n@@||b.test^$third-party,~popup\n||c.test^$popup,no-such-option\n/a$elemhide\n\
            @@||d.test^$csp,subdocument\n/b/*$~document";
        assert_eq!(List::new("x", of_other_things).invalid_lines(), [3]);
    }
}
