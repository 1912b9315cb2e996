//! A script's stored bytes beside the text that a browser decodes them to.
//!
//! Three kinds of offset meet here: V8 counts UTF-16 units, swc counts UTF-8 bytes of the text, and
//! cuts are made in the stored bytes, whatever their charset.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::coverage::{ByteOffset, Span, Utf16Offset};

/// One place in all three counts. Up to the next mark, each character is one unit in all of them.
#[derive(Clone, Copy, Debug)]
struct Mark {
    utf16: u32,
    text: u32,
    byte: u32,
}

/// A decoded script.
#[derive(Clone, Debug)]
pub struct Source {
    bytes: Vec<u8>,
    text: String,
    encoding: &'static Encoding,
    inline: bool,
    marks: Vec<Mark>,
}

impl Source {
    /// A script file. A byte order mark overrides `encoding`, and is not part of the text.
    pub fn file(bytes: Vec<u8>, encoding: &'static Encoding) -> Self {
        let (encoding, bom) = Encoding::for_bom(&bytes).unwrap_or((encoding, 0));
        Self::decode(bytes, bom, encoding, false)
    }

    /// The content of a `<script>` element, in which the HTML parser turns each line end into LF.
    pub fn inline(bytes: Vec<u8>, encoding: &'static Encoding) -> Self {
        Self::decode(bytes, 0, encoding, true)
    }

    /// Other bytes, decoded as these were.
    pub(crate) fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        if self.inline {
            Self::inline(bytes, self.encoding)
        } else {
            Self::file(bytes, self.encoding)
        }
    }

    fn decode(bytes: Vec<u8>, mut at: usize, encoding: &'static Encoding, inline: bool) -> Self {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut text = String::with_capacity(bytes.len());
        let mut piece = String::with_capacity(64);
        let mut marks = vec![Mark {
            utf16: 0,
            text: 0,
            byte: at as u32,
        }];
        let mut utf16 = 0;
        let mut between_characters = true;
        while at < bytes.len() {
            if between_characters && encoding.is_ascii_compatible() {
                let is_plain = |byte: &&u8| byte.is_ascii() && !(inline && **byte == b'\r');
                let run = bytes[at..].iter().take_while(is_plain).count();
                text.push_str(str::from_utf8(&bytes[at..at + run]).unwrap_or_default());
                (at, utf16) = (at + run, utf16 + run as u32);
            }
            // One byte at a time, since only the decoder knows how many bytes a character took.
            let Some(byte) = bytes.get(at..=at) else {
                break;
            };
            at += 1;
            piece.clear();
            let _ = decoder.decode_to_string(byte, &mut piece, at == bytes.len());
            between_characters =
                !piece.is_empty() && (byte.is_ascii() || !piece.ends_with('\u{fffd}'));
            if inline && piece.ends_with('\r') {
                piece.replace_range(piece.len() - 1.., "\n");
                at += usize::from(bytes.get(at) == Some(&b'\n'));
            }
            text.push_str(&piece);
            utf16 += piece.encode_utf16().count() as u32;
            let end = Mark {
                utf16,
                text: text.len() as u32,
                byte: at as u32,
            };
            if piece.len() > 1 && piece.ends_with(|c: char| c.is_ascii()) {
                // An invalid sequence, and then the ASCII byte that showed it to be one.
                marks.push(Mark {
                    utf16: end.utf16 - 1,
                    text: end.text - 1,
                    byte: end.byte - 1,
                });
            }
            if !piece.is_empty() {
                marks.push(end);
            }
        }
        Self {
            bytes,
            text,
            encoding,
            inline,
            marks,
        }
    }

    /// The stored bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text that the browser runs.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The encoding that was used.
    pub fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    fn locate(&self, offset: u32, from: fn(&Mark) -> u32, to: fn(&Mark) -> u32) -> u32 {
        let mark = &self.marks[self
            .marks
            .partition_point(|mark| from(mark) <= offset)
            .saturating_sub(1)];
        to(mark) + offset.saturating_sub(from(mark))
    }

    /// The bytes of a range that V8 reported.
    pub fn span_of_utf16(&self, start: Utf16Offset, end: Utf16Offset) -> Span {
        let byte = |offset: Utf16Offset| {
            ByteOffset(self.locate(offset.0, |mark| mark.utf16, |mark| mark.byte))
        };
        Span {
            start: byte(start),
            end: byte(end),
        }
    }

    /// The bytes of a range of [`text`](Self::text).
    pub fn span_of_text(&self, range: std::ops::Range<usize>) -> Span {
        let byte = |offset: usize| {
            ByteOffset(self.locate(offset as u32, |mark| mark.text, |mark| mark.byte))
        };
        Span {
            start: byte(range.start),
            end: byte(range.end),
        }
    }

    pub(crate) fn text_range(&self, span: Span) -> std::ops::Range<usize> {
        let text =
            |offset: ByteOffset| self.locate(offset.0, |mark| mark.byte, |mark| mark.text) as usize;
        text(span.start)..text(span.end)
    }

    /// ASCII text in this script's encoding.
    pub(crate) fn encode(&self, ascii: &str) -> Vec<u8> {
        match self.encoding {
            encoding if encoding == UTF_16LE => ascii.bytes().flat_map(|byte| [byte, 0]).collect(),
            encoding if encoding == UTF_16BE => ascii.bytes().flat_map(|byte| [0, byte]).collect(),
            _ => ascii.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GB18030, SHIFT_JIS, UTF_8, WINDOWS_1251};

    use super::*;

    /// Finds `{x}` as V8 would count it, and expects those bytes at `start`.
    fn check(source: &Source, start: usize, len: usize) {
        let before = source
            .text()
            .split("{x}")
            .next()
            .unwrap()
            .encode_utf16()
            .count() as u32;
        assert_eq!(
            source
                .span_of_utf16(Utf16Offset(before), Utf16Offset(before + 3))
                .range(),
            start..start + len
        );
    }

    #[test]
    fn offsets_reach_the_stored_bytes() {
        check(&Source::file("\u{feff}é😀{x}".into(), WINDOWS_1251), 9, 3);
        check(&Source::file(b"\xc4\xe0{x}".into(), WINDOWS_1251), 2, 3);
        check(&Source::file(b"\x83\x7b{x}".into(), SHIFT_JIS), 2, 3);
        check(&Source::file(b"\xf0\x9f\x98{x}".into(), UTF_8), 3, 3);
        check(&Source::file(b"\xff\xfea\0{\0x\0}\0".into(), UTF_8), 4, 6);
        check(&Source::inline(b"\r\na\r\r\n{x}".into(), UTF_8), 6, 3);
    }

    #[test]
    fn any_bytes_decode_as_the_whole_would() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let bytes: Vec<_> = (0..12)
                .filter_map(|_| random.choice(*b"a0{\x81\x90\xa4\xc3\xe2\xf0"))
                .collect();
            for encoding in [UTF_8, SHIFT_JIS, GB18030, WINDOWS_1251, UTF_16LE] {
                let expect = encoding.decode(&bytes).0;
                assert_eq!(
                    Source::file(bytes.clone(), encoding).text(),
                    expect,
                    "{encoding:?} {bytes:x?}"
                );
            }
        }
    }
}
