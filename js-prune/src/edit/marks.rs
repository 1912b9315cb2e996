//! Labels the functions of a script, so that they can be known after another tool has rewritten it.
//!
//! A replay tool wraps each script and changes words in it, so V8's offsets no longer fit the
//! original. A comment before each function keeps its place through all that. It lies outside the
//! function, since pywb matches some of the text at a function's end.

use crate::coverage::{ByteOffset, Span};
use crate::edit::cut::Cut;
use crate::parse::outline::Outline;

const OPENING: &str = "/*leanwarc ";
/// No label is longer, with the keywords that may follow it.
const MAX_LEN: usize = 80;

/// What a label says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The number that its script was given.
    pub script: usize,
    /// Its function in the original of that script.
    pub function: Span,
}

/// The insertions that label each function of a script, which is known by the number `script`.
pub fn marks(outline: &Outline, script: usize) -> Vec<Cut> {
    let label = |Span { start, end }| Cut {
        span: Span { start, end: start },
        // Without the space, a slash before it would start a line comment.
        stub: format!(" {OPENING}{script} {} {}*/", start.0, end.0).into(),
    };
    let functions = outline.functions.iter();
    let mut all: Vec<_> = functions.map(|function| label(function.whole)).collect();
    all.sort_by_key(|cut| cut.span);
    all
}

/// The label of the function for which V8 gives the range `ran` in `rewritten`. A function that the
/// rewriting has added has none.
pub fn mark_of(rewritten: &[u8], ran: Span) -> Option<Mark> {
    let start = ran.start.0 as usize;
    let before = String::from_utf8_lossy(rewritten.get(start.saturating_sub(MAX_LEN)..start)?);
    // V8's range starts after `static`.
    let before = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c.is_whitespace());
    let (_, label) = before.strip_suffix("*/")?.rsplit_once(OPENING)?;
    let mut numbers = label.split(' ').map(str::parse::<u32>);
    let mut next = || numbers.next()?.ok();
    Some(Mark {
        script: next()? as usize,
        function: Span {
            start: ByteOffset(next()?),
            end: ByteOffset(next()?),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Goal, Parser, Source, apply};

    #[test]
    fn a_function_is_known_after_its_script_has_been_wrapped() {
        let code = "x = 1/function a() {}; y = b => c => 0; class K { static d() {} }";
        let outline = |text: &str| {
            let source = Source::file(text.into(), encoding_rs::UTF_8);
            Parser::InProcess.outline(&source, Goal::Script).unwrap()
        };
        let marked = apply(code.as_bytes(), &marks(&outline(code), 7));
        let marked = String::from_utf8(marked).unwrap();
        let wrapped = format!("f(z => 1); {{ {} }}", marked.replace("0;", "g(w => 2);"));
        assert_eq!(outline(&wrapped).functions.len(), 6);
        for (start, expect) in [
            ("function a", Some("function a() {}")),
            ("b =>", Some("b => c => 0")),
            ("c =>", Some("c => 0")),
            ("d()", Some("static d() {}")),
            ("z =>", None),
            ("w =>", None),
        ] {
            let at = wrapped.find(start).unwrap();
            let found = mark_of(wrapped.as_bytes(), Span::of(at..at));
            let found = found.map(|mark| (mark.script, &code[mark.function.range()]));
            assert_eq!(found, expect.map(|text| (7, text)), "{start}");
        }
    }
}
