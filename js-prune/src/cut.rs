//! Replaces the bodies of functions that do not stay, and checks the result.

use crate::outline::{Locator, Stub};
use crate::{ByteOffset, Kept, Outline, Parser, Refusal, Source, Span};

/// What a removed function says on the console when it is called.
pub const PRUNED_MESSAGE: &str = "leanwarc: pruned";

/// One replacement in a script's stored bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The bytes that go.
    pub span: Span,
    /// The bytes that take their place.
    pub stub: Vec<u8>,
}

/// Stubs carry no ID: they are all alike so that they compress to almost nothing, and the stack of
/// the console message says which one was called.
fn stub_text(stub: Stub) -> String {
    let directive = if stub.strict { "\"use strict\";" } else { "" };
    let console = if stub.console_hidden { "globalThis.console" } else { "console" };
    let construct = if stub.derived { ";super(...arguments)" } else { "" };
    format!("{{{directive}{console}.warn(\"{PRUNED_MESSAGE}\"){construct}}}")
}

/// The cuts that remove what `kept` leaves out, in order. The result has been decoded and parsed
/// again. A body that is no longer than its stub stays.
pub fn cut(source: &Source, outline: &Outline, kept: &Kept, parser: &Parser) -> Result<Vec<Cut>, Refusal> {
    let mut gone = vec![false; outline.functions.len()];
    let mut cuts = Vec::new();
    for (index, function) in outline.functions.iter().enumerate() {
        let Some(stub) = function.stub.filter(|_| !kept.0[index] && !gone[index]).map(stub_text) else { continue };
        if source.text_range(function.body).len() > stub.len() {
            // Functions among the parameters are not in the body, and are judged on their own.
            for inner in outline.with_inner(index).skip(1) {
                gone[inner] |= function.body.contains(outline.functions[inner].whole);
            }
            cuts.push((function.body, stub));
        }
    }
    if cuts.is_empty() {
        return Ok(Vec::new());
    }
    cuts.sort();
    let in_text =
        cuts.iter().map(|(span, stub)| Cut { span: Span::of(source.text_range(*span)), stub: stub.clone().into() });
    let expected_text = apply(source.text().as_bytes(), &in_text.collect::<Vec<_>>());
    let cuts: Vec<_> = cuts.into_iter().map(|(span, stub)| Cut { span, stub: source.encode(&stub) }).collect();

    let result = source.with_bytes(apply(source.bytes(), &cuts));
    if result.text().as_bytes() != expected_text {
        return Err(Refusal::Unsound("it decodes to other text".into()));
    }
    let reparsed = parser.outline(&result, outline.goal).map_err(|refusal| Refusal::Unsound(refusal.to_string()))?;
    if reparsed.functions.len() != gone.iter().filter(|gone| !**gone).count() {
        return Err(Refusal::Unsound("it has another number of functions".into()));
    }
    Ok(cuts)
}

/// `bytes` with `cuts` made. The cuts are in order and do not overlap.
pub fn apply(bytes: &[u8], cuts: &[Cut]) -> Vec<u8> {
    let (mut out, mut at) = (Vec::with_capacity(bytes.len()), 0);
    for cut in cuts {
        out.extend_from_slice(&bytes[at..cut.span.range().start]);
        out.extend_from_slice(&cut.stub);
        at = cut.span.range().end;
    }
    out.extend_from_slice(&bytes[at..]);
    out
}

/// Where a place in the pruned script, outside any stub, lies in the original.
pub fn original_offset(cuts: &[Cut], pruned: ByteOffset) -> ByteOffset {
    let mut offset = i64::from(pruned.0);
    for cut in cuts {
        if offset <= i64::from(cut.span.start.0) {
            break;
        }
        offset += cut.span.range().len() as i64 - cut.stub.len() as i64;
    }
    ByteOffset(offset as u32)
}

/// The bodies among `cuts` whose functions have their range in `ran`.
pub fn called_cuts<'a>(outline: &Outline, cuts: &[Cut], ran: impl IntoIterator<Item = &'a Span>) -> Vec<Span> {
    let locator = Locator::new(outline);
    let bodies = ran.into_iter().filter_map(|span| Some(outline.functions[locator.find(*span)?].body));
    bodies.filter(|body| cuts.binary_search_by_key(body, |cut| cut.span).is_ok()).collect()
}
