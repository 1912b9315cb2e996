//! The preferences that a reader's system may have, such as a dark colour scheme. A page that asks
//! about one is loaded with it too. The pins give every other media feature one answer; see
//! `media.js`. Pinning a preference for scripts alone would set them against the page's styles.

use std::collections::BTreeSet;
use std::io;

use leanwarc_determinism::Kind;

use crate::context::observation::ObservationSink;
use crate::intercept::reply::is_readable;
use crate::origin::source::Origin;

/// A media feature, with a value that our browser does not have by default.
pub(crate) type Preference = (&'static str, &'static str);

const USUAL: [Preference; 5] = [
    ("prefers-color-scheme", "dark"),
    ("prefers-reduced-motion", "reduce"),
    ("prefers-contrast", "more"),
    ("prefers-reduced-transparency", "reduce"),
    ("forced-colors", "active"),
];
/// These are tried only if a query names the value.
const RARE: [Preference; 2] = [("prefers-contrast", "less"), ("prefers-contrast", "custom")];

/// The preferences that a page's styles depend on. Its scripts can read the outcome.
pub(crate) fn in_styles(
    sink: &ObservationSink,
    origin: &Origin,
) -> io::Result<BTreeSet<Preference>> {
    let served: Vec<_> = sink
        .observation
        .lock()
        .served
        .iter()
        .map(|(id, _)| *id)
        .collect();
    let mut found = BTreeSet::new();
    for id in served {
        let record = origin.recording.record(id)?;
        if is_readable(&record)
            && matches!(
                Kind::of(record.content_type()),
                Kind::Style | Kind::Document
            )
        {
            let text = origin.store.get(record.payload)?;
            found.extend(
                USUAL
                    .into_iter()
                    .filter(|(name, _)| memchr::memmem::find(&text, name.as_bytes()).is_some()),
            );
        }
    }
    Ok(found)
}

/// Whether a script waits for the page to be printed.
pub(crate) fn asks_about_print(queries: &BTreeSet<String>) -> bool {
    queries.iter().any(|query| query.contains("print"))
}

/// The sets of preferences to load a page with, given the `queries` of its scripts: all that it
/// depends on at once, and then each alone, since a script that has found one may not ask about the
/// next.
pub(crate) fn to_try(
    queries: &BTreeSet<String>,
    in_styles: &BTreeSet<Preference>,
) -> Vec<Vec<Preference>> {
    let is_asked = |words: &[&str]| {
        queries
            .iter()
            .any(|query| words.iter().all(|word| query.contains(word)))
    };
    let asked: BTreeSet<_> = USUAL
        .into_iter()
        .filter(|(name, _)| is_asked(&[name]))
        .collect();
    let all: Vec<_> = asked.union(in_styles).copied().collect();
    let mut sets = Vec::new();
    if !all.is_empty() || asks_about_print(queries) {
        sets.push(all);
    }
    if asked.len() > 1 {
        sets.extend(asked.into_iter().map(|preference| vec![preference]));
    }
    sets.extend(
        RARE.into_iter()
            .filter(|(name, value)| is_asked(&[name, value]))
            .map(|preference| vec![preference]),
    );
    sets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_page_asks_about_costs_a_load() {
        for (queries, in_styles, expect) in [
            (&[][..], &[][..], &[][..]),
            (
                &["(prefers-color-scheme: light)"],
                &[USUAL[1]],
                &["dark reduce"][..],
            ),
            (
                &["(prefers-color-scheme: dark)", "(forced-colors)"],
                &[],
                &["active dark", "active", "dark"],
            ),
            (&["(prefers-contrast: less)"], &[], &["more", "less"]),
            (&["print"], &[], &[""]),
        ] {
            let sets = to_try(
                &queries
                    .iter()
                    .map(|query: &&str| query.to_string())
                    .collect(),
                &in_styles.iter().copied().collect(),
            );
            let values = sets
                .iter()
                .map(|set| Vec::from_iter(set.iter().map(|(_, value)| *value)).join(" "));
            assert_eq!(values.collect::<Vec<_>>(), expect, "{queries:?}");
        }
    }
}
