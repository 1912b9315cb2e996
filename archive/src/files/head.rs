//! A first line and named fields: the head of a WARC record and of an HTTP message alike.
//!
//! `httparse` refuses heads that old servers sent, and an archive has to keep those.

use std::hash::Hash;
use std::io::{self, BufRead, Read};

use serde::{Deserialize, Serialize};

/// The most bytes that one head may take.
pub(crate) const MAX_HEAD: u64 = 1 << 20;

/// Bytes that are not UTF-8 are held as these private-use characters, and written back as bytes.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

/// A head, with its fields in order and repeats kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Head {
    /// `WARC/1.1`, a status line or a request line.
    pub first_line: String,
    /// Names and values.
    pub fields: Vec<(String, String)>,
}

impl Head {
    /// A head with no fields.
    pub(crate) fn new(first_line: impl Into<String>) -> Self {
        Self {
            first_line: first_line.into(),
            fields: Vec::new(),
        }
    }

    /// An HTTP/1.1 response head with the usual reason phrase.
    pub fn status(code: u16) -> Self {
        let known = http::StatusCode::from_u16(code).ok();
        let reason = known
            .and_then(|code| code.canonical_reason())
            .unwrap_or("Unknown");
        Self::new(format!("HTTP/1.1 {code} {reason}"))
    }

    /// An HTTP/1.1 request head for `url`, with its `Host` field.
    pub fn request(method: &str, url: &url::Url) -> Self {
        use url::Position::{AfterPort, AfterQuery, BeforeHost, BeforePath};
        Self::new(format!(
            "{method} {} HTTP/1.1",
            &url[BeforePath..AfterQuery]
        ))
        .with("Host", &url[BeforeHost..AfterPort])
    }

    /// Parses a head, taking LF line ends and folded lines. Lines without a colon are passed over.
    pub fn parse(raw: &[u8]) -> Self {
        let mut lines = raw.split(|&byte| byte == b'\n').map(text_of);
        let mut head = Self::new(lines.next().unwrap_or_default().trim_ascii());
        for line in lines.filter(|line| !line.trim_ascii().is_empty()) {
            if let (true, Some((_, value))) =
                (line.starts_with([' ', '\t']), head.fields.last_mut())
            {
                value.push(' ');
                value.push_str(line.trim_ascii());
            } else if let Some((name, value)) =
                line.split_once(':').filter(|(name, _)| !name.is_empty())
            {
                head.push(name.trim_ascii(), value.trim_ascii());
            }
        }
        head
    }

    /// The first value of the field `name`, in any case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    /// Every value of the field `name`.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self
            .fields
            .iter()
            .filter(move |(key, _)| key.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.as_str())
    }

    /// The items of a field that is a list, such as `Vary`, in lower case.
    pub fn words(&self, name: &str) -> Vec<String> {
        let items = self
            .all(name)
            .flat_map(|value| value.split(','))
            .map(str::trim);
        items
            .filter(|item| !item.is_empty())
            .map(str::to_ascii_lowercase)
            .collect()
    }

    /// Adds a field at the end. Line breaks become spaces, so a value cannot forge a field.
    pub fn push(&mut self, name: &str, value: impl ToString) {
        let one_line = |text: &str| text.replace(['\r', '\n'], " ");
        self.fields
            .push((one_line(name), one_line(&value.to_string())));
    }

    /// [`push`](Self::push), for chaining.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.push(name, value);
        self
    }

    /// Makes `value` the only value of `name`, in the place of the first that was there.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        let place = self
            .fields
            .iter()
            .position(|(key, _)| key.eq_ignore_ascii_case(name));
        let spelling = place.map_or_else(|| name.to_owned(), |at| self.fields[at].0.clone());
        self.remove(name);
        self.push(&spelling, value);
        if let Some(at) = place {
            self.fields[at..].rotate_right(1);
        }
    }

    /// Removes every field called `name`.
    pub fn remove(&mut self, name: &str) {
        self.fields
            .retain(|(key, _)| !key.eq_ignore_ascii_case(name));
    }

    /// Renames the field to `x-orig-<name>`: it stays on record, and no client acts on it.
    pub fn retire(&mut self, name: &str) {
        for (key, _) in self
            .fields
            .iter_mut()
            .filter(|(key, _)| key.eq_ignore_ascii_case(name))
        {
            *key = format!("x-orig-{}", name.to_ascii_lowercase());
        }
    }

    /// The code of a status line.
    pub fn status_code(&self) -> Option<u16> {
        let mut words = self.first_line.split_ascii_whitespace();
        words.next().filter(|word| word.starts_with("HTTP/"))?;
        words.next()?.parse().ok()
    }

    pub(crate) fn content_length(&self) -> Option<u64> {
        self.get("content-length")?.parse().ok()
    }

    /// The method of a request line.
    pub fn method(&self) -> &str {
        self.first_line.split(' ').next().unwrap_or_default()
    }

    /// The fields alone, as the block of an `application/warc-fields` record.
    pub fn field_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for (name, value) in &self.fields {
            push_text(&mut out, &format!("{name}: {value}\r\n"));
        }
        out
    }

    /// The head as it is written, with its closing blank line.
    pub fn to_bytes(&self) -> Vec<u8> {
        let first_line = field_bytes(&self.first_line);
        [&first_line, &b"\r\n"[..], &self.field_bytes(), b"\r\n"].concat()
    }
}

fn text_of(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let raw = chunk
            .invalid()
            .iter()
            .map(|&byte| RAW_BYTE_BASE + u32::from(byte));
        text.extend(raw.filter_map(char::from_u32));
    }
    text
}

/// The bytes that a field's name or value was read from.
pub fn field_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    push_text(&mut bytes, text);
    bytes
}

fn push_text(out: &mut Vec<u8>, text: &str) {
    for c in text.chars() {
        match u32::from(c).checked_sub(RAW_BYTE_BASE + 0x80) {
            Some(low) => out.push(0x80 + low as u8),
            None => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
}

/// A header's value as a browser reads a URL from it: each byte that is not ASCII becomes a percent
/// escape.
pub fn escaped_url(value: &str) -> String {
    percent_encoding::percent_encode(&field_bytes(value), percent_encoding::CONTROLS).to_string()
}

/// Appends lines to `raw` up to and with the first blank one. False if none came within the limit.
pub(crate) fn read_raw(source: &mut impl BufRead, raw: &mut Vec<u8>) -> io::Result<bool> {
    let mut source = source.take(MAX_HEAD);
    loop {
        let start = raw.len();
        if source.read_until(b'\n', raw)? == 0 {
            return Ok(false);
        }
        if matches!(&raw[start..], b"\n" | b"\r\n") {
            return Ok(true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_folded_lines_lf_ends_and_repeats() {
        let head = Head::parse(b"HTTP/1.0 404 Gone\nA: 1\n\tand 2\nnonsense\na:3\n\n");
        assert_eq!(head.status_code(), Some(404));
        assert_eq!(head.all("A").collect::<Vec<_>>(), ["1 and 2", "3"]);
    }

    #[test]
    fn bytes_that_are_not_utf8_survive() {
        let raw = b"HTTP/1.1 200 OK\r\nName: caf\xe9 caf\xc3\xa9\r\n\r\n";
        assert_eq!(Head::parse(raw).to_bytes(), raw);
    }

    #[test]
    fn set_keeps_the_place_and_a_value_cannot_forge_a_field() {
        let mut head = Head::new("x").with("a", 1).with("b", 2).with("A", 3);
        head.set("A", "4\r\nc: 5");
        assert_eq!(head.to_bytes(), b"x\r\na: 4  c: 5\r\nb: 2\r\n\r\n");
    }
}
