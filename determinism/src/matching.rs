//! Finds what was recorded for a URL, exactly or nearly, in a time that does not grow with the
//! archive.

use std::collections::HashMap;
use std::hash::BuildHasher;

use url::{Position, Url};

use crate::likeness::{is_fraction, is_time, near_form};

/// How well a recorded URL matches, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Closeness {
    /// The same but for the fragment.
    Exact,
    /// The same but for the scheme.
    OtherScheme,
    /// The same but for the order of parameters and for cache-busters.
    Canonical,
    /// The same but for parameters that select no content.
    WithoutQuery,
    /// The same but for a few characters that look random.
    #[default]
    Near,
}

/// What the URLs of a family have in common.
#[derive(Clone, Copy)]
pub(crate) enum Family {
    Same,
    Canonical,
    Alike,
}

impl Family {
    fn key(self, url: &Url) -> String {
        match self {
            Self::Same => without_scheme(url.as_str()).into(),
            Self::Canonical => canonical(url),
            Self::Alike => near_form(url),
        }
    }
}

#[derive(Clone, Debug)]
struct Entry<T> {
    url: Box<str>,
    value: T,
    /// The entry before it in each family. Chains take a third of the memory that lists would.
    before: [Option<u32>; 3],
}

/// Values by URL.
#[derive(Clone, Debug)]
pub(crate) struct UrlIndex<T> {
    entries: Vec<Entry<T>>,
    /// The last entry of each family, by the hash of its key.
    last: HashMap<u64, u32>,
}

impl<T> Default for UrlIndex<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            last: HashMap::new(),
        }
    }
}

impl<T> UrlIndex<T> {
    fn hash(&self, family: Family, url: &Url) -> u64 {
        self.last.hasher().hash_one((family as u8, family.key(url)))
    }

    /// Adds a value. A URL may have several.
    pub fn insert(&mut self, url: &Url, value: T) {
        let at = self.entries.len() as u32;
        let before = [Family::Same, Family::Canonical, Family::Alike]
            .map(|family| self.last.insert(self.hash(family, url), at));
        self.entries.push(Entry {
            url: url[..Position::AfterQuery].into(),
            value,
            before,
        });
    }

    /// The URLs and values of one family, the last first.
    pub fn family(
        &self,
        family: Family,
        url: &Url,
    ) -> impl Iterator<Item = (&str, &T)> + use<'_, T> {
        let entry = |at: u32| &self.entries[at as usize];
        let last = self.last.get(&self.hash(family, url)).copied().map(entry);
        let chain =
            std::iter::successors(last, move |later| later.before[family as usize].map(entry));
        chain.map(|entry| (&*entry.url, &entry.value))
    }
}

/// How close two URLs are that have one canonical form.
pub(crate) fn sameness(recorded: &str, asked: &Url) -> Closeness {
    if recorded == &asked[..Position::AfterQuery] {
        Closeness::Exact
    } else if without_scheme(recorded) == without_scheme(asked.as_str()) {
        Closeness::OtherScheme
    } else {
        Closeness::Canonical
    }
}

fn without_scheme(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split('#').next().unwrap_or(rest)
}

/// What all URLs have in common that a server of plain files answers with the same file.
pub fn file_form(url: &Url) -> Vec<u8> {
    percent_encoding::percent_decode_str(&url[Position::BeforeHost..Position::AfterPath]).collect()
}

/// What all URLs that match `url` have in common.
pub fn canonical(url: &Url) -> String {
    let parameters = url.query().unwrap_or_default().split('&');
    let mut kept: Vec<_> = parameters
        .filter(|parameter| !parameter.is_empty() && !is_cache_buster(parameter))
        .collect();
    // The sort is stable: the order of values under one name can matter.
    kept.sort_by_key(|parameter| parameter.split('=').next());
    format!(
        "{}?{}",
        &url[Position::BeforeHost..Position::AfterPath],
        kept.join("&")
    )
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
    is_fraction(value)
        || (is_time(value) && NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    use super::Closeness::*;
    use super::*;

    #[test]
    fn near_misses_match_and_other_content_does_not() {
        for (recorded, asked, expect) in [
            (
                "https://a.test/x?id=1",
                "https://a.test/x?id=1#top",
                Some(Exact),
            ),
            (
                "http://a.test/x?id=1",
                "https://a.test/x?id=1",
                Some(OtherScheme),
            ),
            (
                "https://a.test/x?a=1&b=2",
                "https://a.test/x?b=2&a=1",
                Some(Canonical),
            ),
            (
                "https://a.test/x?0.123456789",
                "https://a.test/x?0.987654321",
                Some(Canonical),
            ),
            (
                "https://a.test/x?t=1712000000",
                "https://a.test/x?t=1799000000",
                Some(Canonical),
            ),
            ("https://a.test/x?id=1", "https://a.test/x?id=2", None),
            ("https://a.test/x?t=1", "https://a.test/x?t=2", None),
            (
                "https://a.test/x?id=1712000000",
                "https://a.test/x?id=1799000000",
                None,
            ),
            ("https://a.test/x?a=1&a=2", "https://a.test/x?a=2&a=1", None),
            ("https://a.test:81/x", "https://a.test/x", None),
        ] {
            let (mut index, url) = (UrlIndex::default(), asked.parse().unwrap());
            index.insert(&recorded.parse().unwrap(), ());
            let found = index.family(Family::Canonical, &url).next();
            let closeness = found.map(|(recorded, ())| sameness(recorded, &url));
            assert_eq!(closeness, expect, "{asked}");
        }
    }
}
