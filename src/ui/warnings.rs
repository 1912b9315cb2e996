//! Counts the warnings that repeat, so that only the first few of a kind are printed.

use std::collections::BTreeMap;

const SHOWN_OF_A_KIND: usize = 10;

#[derive(Default)]
struct Kind {
    shown: Vec<String>,
    withheld: usize,
}

#[derive(Default)]
pub struct Warnings(BTreeMap<String, Kind>);

/// A warning without the URLs, names, numbers and quotations that tell it from others of its kind.
fn kind_of(message: &str) -> String {
    let unquoted = String::from_iter(message.split('"').step_by(2));
    let is_plain = |word: &&str| {
        let bare = word.trim_matches(|c: char| c.is_ascii_punctuation());
        bare.chars().all(|c| c.is_alphabetic() || "-'".contains(c))
    };
    Vec::from_iter(unquoted.split(' ').filter(is_plain)).join(" ")
}

impl Warnings {
    /// Counts a warning, and says whether to print it.
    pub fn admits(&mut self, message: &str) -> bool {
        let kind = self.0.entry(kind_of(message)).or_default();
        let is_shown =
            kind.shown.len() < SHOWN_OF_A_KIND && !kind.shown.iter().any(|own| own == message);
        if is_shown {
            kind.shown.push(message.into());
        } else {
            kind.withheld += 1;
        }
        is_shown
    }

    /// A line for each kind that has not been printed in full.
    pub fn take_counts(&mut self) -> Vec<String> {
        let kinds = std::mem::take(&mut self.0).into_values();
        let repeated = kinds.filter(|kind| kind.withheld > 0);
        let line = |kind: Kind| {
            Some(format!(
                "{} more like this: {}",
                kind.withheld,
                kind.shown.last()?
            ))
        };
        repeated.filter_map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_of_one_kind_are_counted() {
        let mut warnings = Warnings::default();
        let failed = (0..25).map(|at| format!("http://h{at}.test/ failed: \"x y{at}\" is refused"));
        let others = ["the disk is full", "the disk is full", "a.txt is empty"].map(String::from);
        let shown = failed.chain(others).filter(|text| warnings.admits(text));
        assert_eq!(shown.count(), 12);
        assert_eq!(
            warnings.take_counts(),
            [
                "15 more like this: http://h9.test/ failed: \"x y9\" is refused",
                "1 more like this: the disk is full"
            ]
        );
    }
}
