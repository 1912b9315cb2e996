//! The secrets that a crawl knows of, each with its stand-in.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read, Write};

use leanwarc_archive::Digest;
use parking_lot::RwLock;

use crate::secrets::finder::Finder;
use crate::secrets::judging::Secret;
use crate::secrets::spelling::{Plain, replace};

/// A stream is masked in pieces of this size, which overlap by more than any secret's spelling.
const PIECE: u64 = 4 << 20;
const OVERLAP: usize = 64 << 10;

struct Known {
    secret: Vec<u8>,
    stand_in: Vec<u8>,
    is_distinct: bool,
    /// The registered domains whose pages may send it.
    holders: BTreeSet<String>,
}

#[derive(Default)]
struct Table {
    known: Vec<Known>,
    numbers: HashMap<Vec<u8>, usize>,
    secrets: Finder,
    stand_ins: Finder,
}

/// All secrets of a crawl. A stand-in is as long as its secret, so masking moves no byte.
#[derive(Default)]
pub struct Secrets {
    /// Stand-ins depend on it, so that nobody can guess one or tell its secret from it.
    salt: [u8; 32],
    table: RwLock<Table>,
}

impl Secrets {
    pub(crate) fn new(salt: [u8; 32]) -> Self {
        Self {
            salt,
            ..Self::default()
        }
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.table.read().known.is_empty()
    }

    /// Other letters and digits, with the same punctuation. A number stays one, and so does a name in code.
    fn stand_in_for(&self, secret: &[u8]) -> Vec<u8> {
        let alphabet: &[u8] = if secret.iter().all(u8::is_ascii_digit) {
            b"123456789"
        } else if secret
            .iter()
            .all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
        {
            b"abcdef0123456789"
        } else {
            b"abcdefghijklmnopqrstuvwxyz0123456789"
        };
        let seed = Digest::of(&[&self.salt, secret].concat());
        let swap = |(at, &byte): (usize, &u8)| {
            let number = usize::from(Digest::of(format!("{seed} {at}").as_bytes()).bytes()[0]);
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' if at == 0 => alphabet[number % 6],
                _ if byte.is_ascii_alphanumeric() || !byte.is_ascii() => {
                    alphabet[number % alphabet.len()]
                }
                _ => byte,
            }
        };
        secret.iter().enumerate().map(swap).collect()
    }

    /// Adds a secret, which the pages of `holder` may send. False if it is no news, or holds a stand-in.
    pub(crate) fn add(&self, secret: &Secret, holder: Option<&str>) -> bool {
        let plain = Plain::unescaped(secret.text.as_bytes()).bytes;
        let table = &mut *self.table.write();
        let mut inside = table.stand_ins.find(&plain).into_iter();
        if inside.any(|(_, number)| {
            table.known[number].is_distinct || table.known[number].stand_in == plain
        }) {
            return false;
        }
        let number = *table
            .numbers
            .entry(plain.clone())
            .or_insert(table.known.len());
        if number == table.known.len() {
            let stand_in = self.stand_in_for(&plain);
            table.stand_ins.add(&stand_in, number);
            table.known.push(Known {
                secret: plain,
                stand_in,
                is_distinct: false,
                holders: BTreeSet::new(),
            });
        }
        let known = &mut table.known[number];
        let is_news = secret.is_distinct && !known.is_distinct;
        if is_news {
            known.is_distinct = true;
            table.secrets.add(&known.secret, number);
        }
        holder.is_some_and(|holder| known.holders.insert(holder.into())) || is_news
    }

    /// `value` with a stand-in for each of `words`, whether they are distinct or not.
    pub(crate) fn hide(&self, value: &str, words: &[&str]) -> String {
        let mut text = Vec::from(value);
        for word in words.iter().filter(|word| !word.is_empty()) {
            let plain = Plain::unescaped(word.as_bytes()).bytes;
            let stand_in = self.stand_in_for(&plain);
            replace(&mut text, |text| {
                let places = memchr::memmem::find_iter(text, &plain);
                places.map(|at| (at, &stand_in[..])).collect()
            });
        }
        String::from_utf8_lossy(&text).into()
    }

    /// Replaces each distinct secret in `text`, and says whether there was one. A server has told it to
    /// the pages of `holder`, so those may send it from now on.
    pub fn mask(&self, text: &mut [u8], holder: Option<&str>) -> bool {
        let mut found = BTreeSet::new();
        let table = self.table.read();
        if !table.known.is_empty() {
            replace(text, |plain| {
                let places = table.secrets.find(plain).into_iter();
                let places = places.inspect(|(_, number)| _ = found.insert(*number));
                places
                    .map(|(at, number)| (at, &table.known[number].stand_in[..]))
                    .collect()
            });
        }
        drop(table);
        for (number, holder) in found.iter().filter_map(|number| Some((*number, holder?))) {
            self.table.write().known[number]
                .holders
                .insert(holder.into());
        }
        !found.is_empty()
    }

    /// The same for a string.
    pub fn mask_str(&self, text: &mut String, holder: Option<&str>) -> bool {
        let mut bytes = std::mem::take(text).into_bytes();
        let has_secret = self.mask(&mut bytes, holder);
        *text = String::from_utf8_lossy(&bytes).into();
        has_secret
    }

    /// The same for all of `source`, on its way to `out`.
    pub fn mask_stream(
        &self,
        mut source: impl Read,
        out: &mut impl Write,
        holder: Option<&str>,
    ) -> io::Result<bool> {
        let (mut piece, mut has_secret) = (Vec::new(), false);
        while source.by_ref().take(PIECE).read_to_end(&mut piece)? > 0 {
            has_secret |= self.mask(&mut piece, holder);
            let done = piece.len().saturating_sub(OVERLAP);
            out.write_all(piece.drain(..done).as_slice())?;
        }
        out.write_all(&piece).map(|()| has_secret)
    }

    /// Puts back the secrets that one of `senders` may send, and says whether there was one.
    pub(crate) fn unmask(&self, text: &mut [u8], senders: &[&str]) -> bool {
        let table = self.table.read();
        let mut has_secret = false;
        replace(text, |plain| {
            let places = table.stand_ins.find(plain).into_iter();
            let known = places.map(|(at, number)| (at, &table.known[number]));
            let held =
                known.filter(|(_, own)| senders.iter().any(|sender| own.holders.contains(*sender)));
            let all = Vec::from_iter(held.map(|(at, own)| (at, &own.secret[..])));
            has_secret |= !all.is_empty();
            all
        });
        has_secret
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::secrets::judging::{Sign, judge};

    const SECRET: &str = "s3cr3t+9/9=";

    fn knowing(word: &str) -> Secrets {
        let secrets = Secrets::new([7; 32]);
        assert!(secrets.add(&judge(word, Sign::Declared).unwrap(), Some("a.test")));
        secrets
    }

    #[test]
    fn only_the_pages_that_hold_a_secret_get_it_back() {
        for (word, text) in [
            (SECRET, "?t=s3cr3t%2B9%2F9%3D"),
            ("пароль-77", "is пароль-77."),
        ] {
            let secrets = knowing(word);
            let mut masked = Vec::from(text);
            assert!(secrets.mask(&mut masked, Some("b.test")) && masked != text.as_bytes());
            assert!(!secrets.mask(&mut masked, None));
            for (sender, is_holder) in [("a.test", true), ("b.test", true), ("c.test", false)] {
                let mut sent = masked.clone();
                secrets.unmask(&mut sent, &[sender]);
                assert_eq!(sent == text.as_bytes(), is_holder, "{word} {sender}");
            }
        }
    }

    #[test]
    fn a_stand_in_is_not_taken_for_a_secret() {
        let secrets = knowing(SECRET);
        let stand_in = secrets.hide(SECRET, &[SECRET]);
        assert!(!secrets.add(
            &judge(&format!("x{stand_in}"), Sign::Name).unwrap(),
            Some("c.test")
        ));
    }

    #[test]
    fn a_secret_is_masked_across_the_pieces_of_a_stream() {
        let secrets = knowing(SECRET);
        let before = ".".repeat(PIECE as usize - 4);
        let mut out = Vec::new();
        assert!(
            secrets
                .mask_stream(format!("{before}{SECRET}.").as_bytes(), &mut out, None)
                .unwrap()
        );
        assert!(out == format!("{before}{}.", secrets.hide(SECRET, &[SECRET])).as_bytes());
    }
}
