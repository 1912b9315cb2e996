//! Finds the comments and the white space that a script can do without.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use swc_ecma_ast::{Program, Regex, Str, TplElement};
use swc_ecma_visit::{VisitMut, VisitMutWith};

use crate::coverage::Span;
use crate::parse::positions::START;

const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];
/// A comment with one of these is a notice of a licence, or speaks to an engine.
const NOTICES: [&str; 9] = [
    "licen",
    "copyright",
    "(c)",
    "©",
    "@preserve",
    "spdx",
    "public domain",
    "@cc_on",
    "sourceurl=",
];

/// What lies between two tokens.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub span: Span,
    /// What has to stay between them.
    pub filler: Option<char>,
}

/// Takes the places out of a tree, and notes those of its literals.
#[derive(Default)]
struct Eraser(Vec<Range<usize>>);

impl Eraser {
    fn literal(&mut self, span: &mut swc_common::Span) {
        let place = std::mem::take(span);
        self.0
            .push((place.lo.0 - START.0) as usize..(place.hi.0 - START.0) as usize);
    }
}

impl VisitMut for Eraser {
    fn visit_mut_span(&mut self, span: &mut swc_common::Span) {
        *span = swc_common::DUMMY_SP;
    }

    fn visit_mut_str(&mut self, node: &mut Str) {
        self.literal(&mut node.span);
    }

    fn visit_mut_regex(&mut self, node: &mut Regex) {
        self.literal(&mut node.span);
    }

    fn visit_mut_tpl_element(&mut self, node: &mut TplElement) {
        self.literal(&mut node.span);
    }
}

/// The gaps that can be made shorter, and a hash of the tree that does not depend on any gap.
pub(crate) fn gaps_and_shape(mut program: Program, text: &str) -> (Vec<Gap>, u64) {
    let mut eraser = Eraser::default();
    let mut hasher = DefaultHasher::new();
    program.visit_mut_with(&mut eraser);
    program.hash(&mut hasher);
    eraser.0.sort_by_key(|literal| literal.start);
    (gaps(text, &eraser.0).unwrap_or_default(), hasher.finish())
}

/// `None` if the text has a comment in the style of HTML.
fn gaps(text: &str, literals: &[Range<usize>]) -> Option<Vec<Gap>> {
    let mut at = if text.starts_with("#!") {
        text.find('\n')? + 1
    } else {
        0
    };
    let mut found = Vec::new();
    let end = text.len()..text.len();
    for literal in literals.iter().chain([&end]) {
        while at < literal.start {
            let start = at;
            let code = text.get(at..literal.start)?;
            let (len, is_notice) = gap_at(code);
            let rest = &code[len..];
            let has_line_end = code[..len].contains(LINE_ENDS);
            if rest.starts_with("<!--") || (rest.starts_with("-->") && (has_line_end || start == 0))
            {
                return None;
            }
            at += if len > 0 {
                len
            } else {
                code.chars().next()?.len_utf8()
            };
            if len > 0 && !is_notice {
                let sides = text[..start]
                    .chars()
                    .next_back()
                    .zip(text[at..].chars().next());
                let filler = sides.and_then(|(left, right)| filler(left, right, has_line_end));
                found.extend((len > usize::from(filler.is_some())).then_some(Gap {
                    span: Span::of(start..at),
                    filler,
                }));
            }
        }
        at = at.max(literal.end);
    }
    Some(found)
}

/// The length of the white space and the comments that `code` starts with, and whether one of those
/// has to stay.
fn gap_at(code: &str) -> (usize, bool) {
    let mut rest = code;
    let mut is_notice = false;
    loop {
        rest = rest.trim_ascii_start();
        let len = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find(LINE_ENDS).unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => return (code.len() - rest.len(), is_notice),
        };
        let comment = rest[2..len].to_lowercase();
        let is_map = comment.starts_with("# sourcemappingurl=");
        is_notice |= comment.starts_with('!')
            || (!is_map && NOTICES.iter().any(|word| comment.contains(word)));
        rest = &rest[len..];
    }
}

/// A line end may end a statement, and a space may keep two tokens from being read as one.
fn filler(left: char, right: char, has_line_end: bool) -> Option<char> {
    let is_operator = |side: char| "+-*<>&|?!%^".contains(side);
    let is_operand = |side: char| side.is_alphanumeric() || "_$\"'`".contains(side);
    if has_line_end && !"{([;,:=&|?".contains(left) && !"})];,:?".contains(right) {
        return Some('\n');
    }
    let is_plain = [left, right]
        .into_iter()
        .any(|side| "{}()[];,:=\n".contains(side));
    (!(is_plain
        || (is_operator(left) && is_operand(right))
        || (is_operand(left) && is_operator(right))))
    .then_some(' ')
}
