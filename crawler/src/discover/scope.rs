//! Which links a crawl follows.

use std::collections::HashSet;
use std::sync::Arc;

use regex::Regex;
use url::Url;

use crate::discover::acting::names_act;
use crate::discover::restrictions::Restrictions;
use crate::discover::site::site_of;

/// How far around its seeds a crawl reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// Not at all.
    #[default]
    Page,
    /// To the folder of a seed, and all below it.
    Prefix,
    /// To the host of a seed.
    Host,
    /// To that and its subdomains.
    Domain,
}

/// The URLs that a crawl goes on to. It is set by the seeds as they were given, so no redirect
/// widens it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    extent: Extent,
    roots: HashSet<String>,
    include: Vec<Regex>,
    exclude: Vec<Regex>,
    /// No request goes out whose URL matches one of these, whatever makes it.
    pub never_requested: Vec<Regex>,
    /// The CSS selectors of the elements that get no input.
    pub never_clicked: Vec<String>,
    /// Whether input may reach the site even in a crawl with credentials.
    pub allows_clicks: bool,
}

impl Scope {
    /// What lies within `extent` of `seeds` or matches `include`, unless it matches `exclude`.
    pub fn new(seeds: &[Url], extent: Extent, include: Vec<Regex>, exclude: Vec<Regex>) -> Self {
        let roots = seeds.iter().filter_map(|seed| match extent {
            Extent::Domain => enclosing(seed, extent).into_iter().next(),
            _ => enclosing(seed, extent).pop(),
        });
        Self {
            extent,
            roots: roots.collect(),
            include,
            exclude,
            ..Self::default()
        }
    }

    /// The same rules around other seeds.
    #[must_use]
    pub fn around(&self, seeds: &[Url]) -> Self {
        Self {
            roots: Self::new(seeds, self.extent, Vec::new(), Vec::new()).roots,
            ..self.clone()
        }
    }

    pub(crate) fn restrictions(&self, has_credentials: bool) -> Restrictions {
        let scope = self.clone();
        Restrictions {
            routes: Some(Arc::new(move |url| scope.contains(url))),
            routes_in_limits: Arc::default(),
            never_requested: self.never_requested.clone(),
            excluded_parts: if has_credentials {
                self.exclude.clone()
            } else {
                Vec::new()
            },
            never_clicked: self.never_clicked.clone(),
            keeps_input_offline: has_credentials && !self.allows_clicks,
        }
    }

    /// Whether `url` matches an exclusion.
    pub fn excludes(&self, url: &Url) -> bool {
        self.exclude
            .iter()
            .any(|pattern| pattern.is_match(url.as_str()))
    }

    /// Whether an inclusion is meant for the acting link `url`: it names an act, or would not match a
    /// link beside that one.
    pub fn includes_on_purpose(&self, url: &Url) -> bool {
        let folder = url
            .path()
            .trim_end_matches('/')
            .rsplit_once('/')
            .unwrap_or_default()
            .0;
        let beside = format!("{}{folder}/other", url.origin().ascii_serialization());
        let mut matching = self
            .include
            .iter()
            .filter(|pattern| pattern.is_match(url.as_str()));
        matching
            .any(|pattern| !pattern.is_match(&beside) || pattern.as_str().split('/').any(names_act))
    }

    /// Whether a link to `url` is followed.
    pub fn contains(&self, url: &Url) -> bool {
        let is_near = || {
            enclosing(url, self.extent)
                .iter()
                .any(|root| self.roots.contains(root))
        };
        (is_near()
            || self
                .include
                .iter()
                .any(|pattern| pattern.is_match(url.as_str())))
            && !self.excludes(url)
    }
}

/// The folders, the host or the domains that `url` lies in.
fn enclosing(url: &Url, extent: Extent) -> Vec<String> {
    let site = site_of(url);
    match (extent, url.domain()) {
        (Extent::Page, _) => Vec::new(),
        (Extent::Prefix, _) => url
            .path()
            .match_indices('/')
            .map(|(at, _)| format!("{site}{}", &url.path()[..=at]))
            .collect(),
        (Extent::Host, _) | (Extent::Domain, None) => vec![site],
        (Extent::Domain, Some(_)) => {
            let name = site.split(':').next();
            std::iter::successors(name, |name| Some(name.split_once('.')?.1))
                .map(String::from)
                .collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Extent::*;
    use super::*;

    #[test]
    fn each_extent_reaches_as_far_as_it_says() {
        let seeds = ["http://www.a.test/docs/start.html".parse().unwrap()];
        let patterns = |pattern: &str| vec![Regex::new(pattern).unwrap()];
        for (url, reached_by) in [
            ("https://a.test/docs/deep/er?x", &[Prefix, Host, Domain][..]),
            ("http://a.test/docs-old/", &[Host, Domain]),
            ("http://a.test:81/docs/", &[Domain]),
            ("http://blog.a.test/docs/", &[Domain]),
            ("http://nota.test/docs/", &[]),
            ("http://a.test.b.test/", &[]),
            ("http://a.test/docs/logout", &[]),
            ("http://b.test/friend", &[Page, Prefix, Host, Domain]),
            ("http://b.test/friend/logout", &[]),
        ] {
            let reaches = |extent: &Extent| {
                Scope::new(&seeds, *extent, patterns("friend"), patterns("logout$"))
                    .contains(&url.parse().unwrap())
            };
            assert_eq!(
                [Page, Prefix, Host, Domain]
                    .into_iter()
                    .filter(reaches)
                    .collect::<Vec<_>>(),
                reached_by,
                "{url}"
            );
        }
    }
}
