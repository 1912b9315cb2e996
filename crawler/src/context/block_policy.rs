//! The filters, less the URLs that a run has to keep.

use std::collections::HashSet;
use std::sync::Arc;

use leanwarc_determinism::{PINS_URL, canonical};
use leanwarc_filters::{Filters, Query, Rule, Verdict};
use regex::Regex;
use url::Url;

/// Decides what is blocked. A URL that one page keeps is in the archive for every page, so it is
/// spared everywhere.
#[derive(Clone)]
pub struct BlockPolicy {
    filters: Arc<Filters>,
    spared: HashSet<String>,
    exempt: Vec<Regex>,
    exempt_category: Option<&'static str>,
}

impl BlockPolicy {
    /// Blocks all that `filters` block.
    pub fn new(filters: Arc<Filters>) -> Self {
        Self {
            filters,
            spared: HashSet::new(),
            exempt: Vec::new(),
            exempt_category: None,
        }
    }

    /// Blocks no URL that matches any of `patterns`, and nothing on a page or in a frame that does.
    #[must_use]
    pub fn exempting(self, patterns: &[Regex]) -> Self {
        Self {
            exempt: patterns.into(),
            ..self
        }
    }

    /// Blocks nothing by a rule whose category starts with this word.
    #[must_use]
    pub fn exempting_category(self, category: &'static str) -> Self {
        Self {
            exempt_category: Some(category),
            ..self
        }
    }

    /// Whether any URL is [spared](Self::spare).
    pub(crate) fn spares_any(&self) -> bool {
        !self.spared.is_empty()
    }

    /// Lets `url` through, whatever the rules say.
    pub fn spare(&mut self, url: &Url) {
        self.spared.insert(canonical(url));
    }

    /// The same for all URLs that have this [`canonical`] form.
    pub fn spare_canonical(&mut self, form: String) {
        self.spared.insert(form);
    }

    /// Whether `url` is let through.
    pub fn spares(&self, url: &Url) -> bool {
        self.spared.contains(&canonical(url))
    }

    /// The rule that blocks a request of the frame that shows `frame`, if one does.
    pub fn blocks_in(&self, frame: &Url, query: &Query) -> Option<Rule> {
        self.unless_spared(frame, query, self.filters.check(query, frame))
    }

    /// The same for a request whose URL is let through, by the `script` that answers it.
    pub(crate) fn blocks_content(&self, frame: &Url, query: &Query, script: &[u8]) -> Option<Rule> {
        self.unless_spared(
            frame,
            query,
            self.filters.check_content(query, frame, script),
        )
    }

    fn unless_spared(&self, frame: &Url, query: &Query, verdict: Verdict) -> Option<Rule> {
        let Verdict::Block(rule) = verdict else {
            return None;
        };
        if self
            .exempt_category
            .is_some_and(|own| rule.category.starts_with(own))
        {
            return None;
        }
        let is_exempt = [query.url, query.page, frame].iter().any(|url| {
            let mut patterns = self.exempt.iter();
            patterns.any(|pattern| pattern.is_match(url.as_str()))
        });
        (query.url.as_str() != PINS_URL && !is_exempt && !self.spares(query.url)).then_some(rule)
    }
}
