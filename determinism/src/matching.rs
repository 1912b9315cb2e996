//! Finds what was recorded for a URL, exactly or nearly. It refuses rather than guesses.

use std::collections::HashMap;

use url::{Position, Url};

/// How well a recorded URL matches, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Closeness {
    /// The same but for the fragment.
    Exact,
    /// The same but for the scheme.
    OtherScheme,
    /// The same but for the order of parameters and for cache-busters.
    Canonical,
}

/// Values by URL.
#[derive(Clone, Debug)]
pub struct UrlIndex<T> {
    by_canonical: HashMap<String, Vec<(Url, T)>>,
}

impl<T> Default for UrlIndex<T> {
    fn default() -> Self {
        Self { by_canonical: HashMap::new() }
    }
}

impl<T> UrlIndex<T> {
    /// Adds a value. A URL may have several.
    pub fn insert(&mut self, url: &Url, value: T) {
        self.by_canonical.entry(canonical(url)).or_default().push((url.clone(), value));
    }

    /// Every value that may answer `url`, in the order of insertion.
    pub fn find<'a>(&'a self, url: &'a Url) -> impl Iterator<Item = (Closeness, &'a T)> {
        self.by_canonical.get(&canonical(url)).into_iter().flatten().map(move |(recorded, value)| {
            let closeness = match (without_scheme(recorded) == without_scheme(url), recorded.scheme() == url.scheme()) {
                (true, true) => Closeness::Exact,
                (true, false) => Closeness::OtherScheme,
                (false, _) => Closeness::Canonical,
            };
            (closeness, value)
        })
    }
}

fn without_scheme(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterQuery]
}

/// What all URLs that match `url` have in common.
pub fn canonical(url: &Url) -> String {
    let parameters = url.query().unwrap_or_default().split('&');
    let mut kept: Vec<_> =
        parameters.filter(|parameter| !parameter.is_empty() && !is_cache_buster(parameter)).collect();
    // The sort is stable: the order of values under one name can matter.
    kept.sort_by_key(|parameter| parameter.split('=').next());
    format!("{}?{}", &url[Position::BeforeHost..Position::AfterPath], kept.join("&"))
}

/// Both the name and the value must fit, since `t=2` and `id=1712000000` select content.
fn is_cache_buster(parameter: &str) -> bool {
    const NAMES: [&str; 15] = [
        "",
        "_",
        "__",
        "_t",
        "t",
        "ts",
        "time",
        "timestamp",
        "cb",
        "cachebust",
        "nocache",
        "r",
        "rand",
        "random",
        "rnd",
    ];
    let (name, value) = parameter.split_once('=').unwrap_or(("", parameter));
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_time = matches!(value.len(), 10 | 13) && value.starts_with(['1', '2']) && is_number(value);
    let is_random = value.len() > 8 && value.strip_prefix("0.").is_some_and(is_number);
    is_random || (is_time && NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    use super::Closeness::*;
    use super::*;

    #[test]
    fn near_misses_match_and_other_content_does_not() {
        for (recorded, asked, expect) in [
            ("https://a.test/x?id=1", "https://a.test/x?id=1#top", Some(Exact)),
            ("http://a.test/x?id=1", "https://a.test/x?id=1", Some(OtherScheme)),
            ("https://a.test/x?a=1&b=2", "https://a.test/x?b=2&a=1", Some(Canonical)),
            ("https://a.test/x?0.123456789", "https://a.test/x?0.987654321", Some(Canonical)),
            ("https://a.test/x?t=1712000000", "https://a.test/x?t=1799000000", Some(Canonical)),
            ("https://a.test/x?id=1", "https://a.test/x?id=2", None),
            ("https://a.test/x?t=1", "https://a.test/x?t=2", None),
            ("https://a.test/x?id=1712000000", "https://a.test/x?id=1799000000", None),
            ("https://a.test/x?a=1&a=2", "https://a.test/x?a=2&a=1", None),
            ("https://a.test:81/x", "https://a.test/x", None),
        ] {
            let mut index = UrlIndex::default();
            index.insert(&recorded.parse().unwrap(), ());
            assert_eq!(index.find(&asked.parse().unwrap()).next().map(|found| found.0), expect, "{asked}");
        }
    }
}
