//! Reads a text through the escapes of URLs, JSON and HTML, and changes it without changing its length.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let of_json = r"(\\|%5c)+(/|%2f)|\\+(u[0-9a-f]{4}|x[0-9a-f]{2})";
    let of_html = "&(amp;)?#(x[0-9a-f]{1,6}|[0-9]{1,7});|&amp;";
    Regex::new(&format!("(?i-u){of_json}|%(25)*[0-9a-f]{{2}}|{of_html}")).ok()
});

/// The bytes that an escape stands for.
fn meaning_of(escape: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(escape).ok()?.to_ascii_lowercase();
    let code = match text.trim_start_matches('\\').as_bytes() {
        b"&amp;" => '&'.into(),
        [.., b'/'] => '/'.into(),
        [b'%', ..] => return Some(vec![u8::from_str_radix(&text[text.len() - 2..], 16).ok()?]),
        [b'&', ..] => match text.split_once('#')?.1.trim_end_matches(';') {
            number if number.starts_with('x') => u32::from_str_radix(&number[1..], 16).ok()?,
            number => number.parse().ok()?,
        },
        _ => u32::from_str_radix(&text.trim_start_matches('\\')[1..], 16).ok()?,
    };
    Some(char::from_u32(code)?.to_string().into())
}

struct Escape {
    spelt: Range<usize>,
    plain: Range<usize>,
}

/// A text as it is meant. A plus and a space count as one, since a query spells one as the other.
pub(crate) struct Plain {
    pub bytes: Vec<u8>,
    escapes: Vec<Escape>,
}

impl Plain {
    /// Takes each byte of `text` as it stands.
    pub fn literal(text: &[u8]) -> Self {
        let unified = text
            .iter()
            .map(|&byte| if byte == b'+' { b' ' } else { byte });
        Self {
            bytes: unified.collect(),
            escapes: Vec::new(),
        }
    }

    pub fn unescaped(text: &[u8]) -> Self {
        let (mut bytes, mut escapes, mut from) = (Vec::new(), Vec::new(), 0);
        for found in ESCAPE.iter().flat_map(|escape| escape.find_iter(text)) {
            let Some(meant) = meaning_of(found.as_bytes()) else {
                continue;
            };
            bytes.extend(&text[from..found.start()]);
            let plain = bytes.len()..bytes.len() + meant.len();
            escapes.push(Escape {
                spelt: found.range(),
                plain,
            });
            bytes.extend(meant);
            from = found.end();
        }
        bytes.extend(&text[from..]);
        Self {
            escapes,
            ..Self::literal(&bytes)
        }
    }

    /// Makes `text`, which this was read from, mean `new` from the plain byte `start` on. What stays
    /// the same keeps its spelling.
    pub fn overwrite(&self, text: &mut [u8], start: usize, new: &[u8]) {
        for (at, &byte) in (start..)
            .zip(new)
            .filter(|(at, new)| self.bytes[*at] != **new)
        {
            let before = self.escapes.partition_point(|own| own.plain.start <= at);
            let Some(Escape { spelt, plain }) = self.escapes[..before].last() else {
                text[at] = byte;
                continue;
            };
            if at >= plain.end {
                text[spelt.end + at - plain.end] = byte;
            } else if plain.len() == 1 && matches!(text[spelt.start], b'%' | b'\\') {
                text[spelt.end - 2..spelt.end].copy_from_slice(format!("{byte:02X}").as_bytes());
            } else {
                text[spelt.clone()].fill(b'x');
            }
        }
    }
}

/// Puts in `text` what `find` gives for places in it, however they are spelt. It is read as it stands
/// too, since a percent sign before a secret would seem to escape the start of that.
pub(crate) fn replace<'a>(text: &mut [u8], mut find: impl FnMut(&[u8]) -> Vec<(usize, &'a [u8])>) {
    for read in [Plain::literal, Plain::unescaped] {
        let plain = read(text);
        for (start, new) in find(&plain.bytes) {
            plain.overwrite(text, start, new);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_replaced_in_each_spelling_and_keeps_that() {
        for (text, expect) in [
            ("ab+c/d=", "wx+y/z="),
            ("100%ab+c/d=", "100%wx+y/z="),
            ("%20ab%2Bc%2fd%3D", "%20wx%2By%2fz%3D"),
            ("ab%252Bc%252Fd%253D", "wx%252By%252Fz%253D"),
            (r"\u00e9ab\u002Bc\\\/d\x3d", r"\u00e9wx\u002By\\\/z\x3d"),
            (
                "ab&#43;c&#x2F;d= ab%2Bc%5C%2Fd=",
                "wx&#43;y&#x2F;z= wx%2By%5C%2Fz=",
            ),
            (r"%61\u0062 c/d=", r"%77\u0078 y/z="),
            ("ab-c/d=", "ab-c/d="),
        ] {
            let mut bytes = Vec::from(text);
            replace(&mut bytes, |plain| {
                let places = memchr::memmem::find_iter(plain, "ab c/d=");
                places.map(|at| (at, &b"wx y/z="[..])).collect()
            });
            assert_eq!(String::from_utf8(bytes).unwrap(), expect);
        }
    }
}
