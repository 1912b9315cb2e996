//! Finds the bodies in the strings of a HAR, and spells them again as its writer did.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::remainder::format::FileStep;
use crate::store::blob::Blob;

/// A shorter string costs less than the step that would name it.
const MIN_LEN: usize = 100;
const MAX_LEN: u64 = 256 << 20;

/// The inside of the next string that is worth naming, as it is spelt. It reads up to and with the
/// quote that ends it. `None` at the end, and at a string that is too long for memory.
pub(crate) fn next_long_string(source: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut inside = Vec::new();
    while inside.len() < MIN_LEN {
        inside.clear();
        source.skip_until(b'"')?;
        loop {
            let room = MAX_LEN - inside.len() as u64;
            let count = source.by_ref().take(room).read_until(b'"', &mut inside)?;
            let (1.., Some((b'"', before))) = (count, inside.split_last()) else {
                return Ok(None);
            };
            let backslashes = before.iter().rev().take_while(|byte| **byte == b'\\');
            if backslashes.count() % 2 == 0 {
                inside.pop();
                break;
            }
        }
    }
    Ok(Some(inside))
}

/// The text of a string, and how it spells each character that it escapes.
fn unescape(mut inside: &str) -> Option<(String, BTreeMap<char, String>)> {
    let text = serde_json::from_str::<String>(&format!("\"{inside}\"")).ok()?;
    let mut escapes = BTreeMap::new();
    for character in text.chars() {
        let len = match inside.as_bytes() {
            [b'\\', b'u', ..] => 6 * character.len_utf16(),
            [b'\\', ..] => 2,
            _ => character.len_utf8(),
        };
        let (spelling, rest) = inside.split_at_checked(len)?;
        if spelling.starts_with('\\') {
            escapes.entry(character).or_insert_with(|| spelling.into());
        }
        inside = rest;
    }
    Some((text, escapes))
}

pub(crate) fn escape(text: &str, escapes: &BTreeMap<char, String>) -> String {
    let mut inside = String::with_capacity(text.len());
    for character in text.chars() {
        match escapes.get(&character) {
            Some(spelling) => inside.push_str(spelling),
            None => inside.push(character),
        }
    }
    inside
}

/// The step that gives the `inside` of a string, if that spells one of `bodies`. Those come with
/// the numbers of their records.
pub(crate) fn step_for(inside: &[u8], bodies: &HashMap<Blob, usize>) -> Option<FileStep> {
    if let Ok(bytes) = BASE64_STANDARD.decode(inside)
        && let Some(record) = bodies.get(&Blob::of(&bytes))
    {
        return Some(FileStep::Base64(*record));
    }
    let inside = str::from_utf8(inside).ok()?;
    let (text, escapes) = unescape(inside)?;
    let record = bodies.get(&Blob::of(text.as_bytes()))?;
    (escape(&text, &escapes) == inside).then_some(FileStep::Text(*record, escapes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_is_named_only_if_its_spelling_can_be_made_again() {
        let bodies = HashMap::from([(Blob::of("<\"\n<🙂\\".as_bytes()), 7)]);
        for (inside, is_named) in [
            (r#"<\"\n<🙂\\"#, true),
            (r#"\u003C\"\u000a\u003C\ud83d\ude42\\"#, true),
            (r#"\u003C\"\n<🙂\\"#, false),
            ("PCIKPPCfmYJc", true),
            ("other", false),
        ] {
            let step = step_for(inside.as_bytes(), &bodies);
            assert_eq!(step.is_some(), is_named, "{inside}");
        }
    }
}
