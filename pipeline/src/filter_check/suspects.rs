//! Chooses which blocked script to try next, since each try costs a load of the page.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use leanwarc_crawler::{Origin, Page, is_readable};
use leanwarc_filters::Rule;
use memchr::memmem;
use url::Url;

use crate::compare::differences::Difference;
use crate::filter_check::harm::Harm;

/// Blocked scripts, with the rules that block them.
pub(super) type Suspects = BTreeMap<Url, Rule>;

/// Whether `code` assigns something to a name that `error` says is not defined.
fn defines_missing(code: &[u8], error: &str) -> bool {
    let missing = error.strip_suffix(" is not defined");
    let Some(name) = missing.and_then(|start| start.rsplit(' ').next()) else {
        return false;
    };
    memmem::find_iter(code, name).any(|at| {
        let after = code[at + name.len()..].trim_ascii_start();
        after.starts_with(b"=") && !after.starts_with(b"==")
    })
}

fn has_word_of(url: &Url, error: &str) -> bool {
    let url = url.as_str().to_ascii_lowercase();
    let mut words = error.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| word.len() > 3 && url.contains(&word.to_ascii_lowercase()))
}

/// The script at `url`, or nothing if it has not been recorded.
fn recorded_code(url: &Url, page: &Page, origin: &Origin) -> io::Result<Vec<u8>> {
    match origin.recording.record_near(url, page)?.filter(is_readable) {
        Some(record) => origin.store.get(record.payload),
        None => Ok(Vec::new()),
    }
}

/// Takes out the likeliest cause of `harm`: a consent manager if the page is covered, or a recorded
/// script that defines a missing name, or one whose URL has a word of the errors in it, or one that
/// may add content, or else the first.
pub(super) fn take_likeliest(
    suspects: &mut Suspects,
    harm: &Harm,
    page: &Page,
    origin: &Origin,
) -> io::Result<Option<(Url, Rule)>> {
    let errors = Vec::from_iter(harm.found.iter().filter_map(|found| match found {
        Difference::Error(error) => Some(error),
        _ => None,
    }));
    let mut ranked = Vec::new();
    for (url, rule) in suspects.iter() {
        let code = if errors.is_empty() {
            Vec::new()
        } else {
            recorded_code(url, page, origin)?
        };
        let signs = [
            harm.is_stuck && rule.category == "consent",
            errors.iter().any(|error| defines_missing(&code, error)),
            errors.iter().any(|error| has_word_of(url, error)),
            rule.may_block_content(),
        ];
        ranked.push((Reverse(signs), url));
    }
    let likeliest = ranked.into_iter().min().map(|(_, url)| url.clone());
    Ok(likeliest.and_then(|url| suspects.remove_entry(&url)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_only_uses_a_name_does_not_define_it() {
        for (code, expect) in [
            ("window.ads = {}", true),
            ("ads.show();var ads=1", true),
            ("ads.show()", false),
            ("if (ads === 1) f()", false),
        ] {
            let error = "ReferenceError: ads is not defined";
            assert_eq!(defines_missing(code.as_bytes(), error), expect, "{code}");
        }
        assert!(!defines_missing(
            b"ads = 1",
            "TypeError: ads is not a function"
        ));
    }
}
