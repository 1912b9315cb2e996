//! Recognises a library's function in any bundle, though each minifier gives its variables other
//! names.

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use crate::coverage::Coverage;
use crate::parse::outline::Outline;
use crate::parse::parser::Refusal;
use crate::select::kept::Kept;
use crate::select::usage::marked;
use crate::source::Source;

/// A minifier's names are no longer than this.
const MAX_MINIFIED: usize = 3;
const SHORT_KEYWORDS: [&[u8]; 8] = [b"do", b"if", b"in", b"of", b"for", b"let", b"new", b"try"];

/// The hash of a function's text without its white space, its kinds of quote and its short names.
/// Files hold these, so how they are worked out must not change. That is why the hash is FNV: the
/// standard hasher may differ between releases of Rust.
///
/// Two functions may share one by chance. That only keeps more code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Signature(u64);

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

fn hash_normalised(text: &[u8], hasher: &mut FnvHasher) {
    let mut follows_dot = false;
    for token in text.chunk_by(|a, b| is_in_word(*a) && is_in_word(*b)) {
        let is_name = is_in_word(token[0]) && !token[0].is_ascii_digit();
        let is_minified = is_name
            && token.len() <= MAX_MINIFIED
            && !follows_dot
            && !SHORT_KEYWORDS.contains(&token);
        match token {
            _ if token[0].is_ascii_whitespace() => continue,
            b"'" | b"`" => hasher.write(b"\""),
            _ if is_minified => hasher.write(b"_"),
            _ => hasher.write(token),
        }
        follows_dot = token == b".";
    }
}

/// Each byte is read once: an inner function counts by its own signature.
fn signatures(bytes: &[u8], outline: &Outline) -> Vec<Signature> {
    let functions = &outline.functions;
    let mut all = vec![Signature(0); functions.len()];
    // For each function, those directly in it, the last first.
    let mut inner = vec![Vec::<usize>::new(); functions.len()];
    for (index, function) in functions.iter().enumerate().rev() {
        let mut hasher = FnvHasher::default();
        let mut rest = function.whole.range();
        for &child in inner[index].iter().rev() {
            let taken = functions[child].whole.range();
            hash_normalised(
                bytes.get(rest.start..taken.start).unwrap_or_default(),
                &mut hasher,
            );
            hasher.write(&all[child].0.to_le_bytes());
            rest.start = rest.start.max(taken.end);
        }
        hash_normalised(bytes.get(rest).unwrap_or_default(), &mut hasher);
        all[index] = Signature(hasher.finish());
        if let Some(parent) = function.parent {
            inner[parent].push(index);
        }
    }
    all
}

/// A script with the signature of each function.
pub struct SignedScript<'a> {
    outline: &'a Outline,
    signatures: Vec<Signature>,
    ran: Vec<bool>,
    used: Vec<bool>,
}

impl<'a> SignedScript<'a> {
    /// `outline` and `coverage` are those of `source`.
    pub fn new(
        source: &Source,
        outline: &'a Outline,
        coverage: &Coverage,
    ) -> Result<Self, Refusal> {
        Ok(Self {
            outline,
            signatures: signatures(source.bytes(), outline),
            ran: marked(outline, coverage.ran.union(&coverage.forced))?,
            used: marked(outline, coverage.active.union(&coverage.forced))?,
        })
    }

    fn marked_by(&self, marks: &[bool]) -> BTreeSet<Signature> {
        let all = self.signatures.iter().zip(marks);
        all.filter_map(|(signature, is_marked)| is_marked.then_some(*signature))
            .collect()
    }

    /// The functions that input or made-up events have run.
    pub fn used(&self) -> BTreeSet<Signature> {
        self.marked_by(&self.used)
    }

    /// The functions that were created, and of which no copy has run.
    pub fn idle(&self) -> BTreeSet<Signature> {
        let all = self.outline.functions.iter().zip(&self.signatures);
        let created = all.filter(|(function, _)| function.parent.is_none_or(|at| self.ran[at]));
        &created.map(|(_, signature)| *signature).collect() - &self.marked_by(&self.ran)
    }

    /// Keeps what has run, and the functions that are `needed` elsewhere and that kept code creates.
    pub fn keeping(&self, needed: impl Fn(Signature) -> bool) -> Kept {
        let mut stays = self.ran.clone();
        // Where a copy has run, this script's own lesson would vouch for the others.
        let own = self.marked_by(&self.ran);
        for (index, function) in self.outline.functions.iter().enumerate() {
            let signature = self.signatures[index];
            let exists = function.parent.is_none_or(|parent| stays[parent]);
            stays[index] |= exists && !own.contains(&signature) && needed(signature);
        }
        Kept::new(self.outline, &stays, &BTreeSet::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Goal, Parser};

    fn signature_of(code: &str) -> Signature {
        let source = Source::file(code.into(), encoding_rs::UTF_8);
        let outline = Parser::InProcess.outline(&source, Goal::Script).unwrap();
        signatures(source.bytes(), &outline)[0]
    }

    #[test]
    fn only_what_minifiers_differ_in_is_left_out() {
        let first = "function a(e,t){if(e.on)return t.map(n=>n+'x')}";
        for (other, is_same) in [
            (
                "function Qx(r, $) {\n if (r.on) return $.map(i => i + \"x\") }",
                true,
            ),
            ("function a(e,t){if(e.off)return t.map(n=>n+'x')}", false),
            ("function a(e,t){if(e.on)return t.map(n=>n-'x')}", false),
        ] {
            assert_eq!(
                signature_of(first) == signature_of(other),
                is_same,
                "{other}"
            );
        }
        assert_eq!(
            signature_of(first),
            Signature(15_623_445_598_874_218_693),
            "stored files depend on this"
        );
    }
}
