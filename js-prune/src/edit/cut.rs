//! Replaces the bodies of functions that do not stay, removes what only those name, shortens the
//! gaps between tokens, and checks the result.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::coverage::{ByteOffset, Span};
use crate::edit::unused::{IdleBodies, around, find_unused};
use crate::parse::outline::{Locator, Outline, Stub};
use crate::parse::parser::{Parser, Refusal};
use crate::select::kept::Kept;
use crate::source::Source;

/// What a removed function says on the console when it is called.
pub const PRUNED_MESSAGE: &str = "leanwarc: pruned";

/// Gaps are left alone unless they are one in so many of the bytes that stay.
const MIN_GAP_SHARE: usize = 200;
/// Less than this does not pay for the provenance of a script that is otherwise unaltered.
const MIN_BYTES: usize = 2048;

/// One replacement in a script's stored bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cut {
    /// The bytes that go.
    pub span: Span,
    /// The bytes that take their place.
    pub stub: Vec<u8>,
}

/// Stubs carry no ID: they are all alike so that they compress to almost nothing, and the stack of
/// the console message says which one was called.
pub(crate) fn stub_text(stub: Stub) -> String {
    let directive = if stub.strict { "\"use strict\";" } else { "" };
    let console = if stub.console_hidden {
        "globalThis.console"
    } else {
        "console"
    };
    let construct = if stub.derived {
        ";super(...arguments)"
    } else {
        ""
    };
    format!("{{{directive}{console}.warn(\"{PRUNED_MESSAGE}\"){construct}}}")
}

/// The bodies that `kept` lets go, in order and none in another, each with its stub.
fn stubs(outline: &Outline, kept: &Kept) -> BTreeMap<Span, String> {
    let idle = outline
        .functions
        .iter()
        .filter(|function| kept.lets_go(function.body));
    let mut all: BTreeMap<_, _> = idle
        .filter_map(|function| Some((function.body, stub_text(function.stub?))))
        .collect();
    // Functions among the parameters are not in the body, and are judged on their own.
    let outermost = outermost(all.keys().copied().collect());
    all.retain(|body, _| outermost.binary_search(body).is_ok());
    all
}

/// Those of `spans` that lie in no other, in order.
fn outermost(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    spans.dedup_by(|next, last| last.contains(*next));
    spans
}

/// The cuts of code, in order: of idle functions, and of what nothing can name without those.
pub(crate) fn cuts_of_code(source: &Source, outline: &Outline, kept: &Kept) -> Vec<(Span, String)> {
    let stubs = stubs(outline, kept);
    let is_long = |body: &Span| body.range().len() > source.encode(&stubs[body]).len();
    let (long, short) = stubs.keys().copied().partition(is_long);
    let idle = IdleBodies { long, short };
    let unused = find_unused(source, outline, &idle, kept.is_verbatim());
    let freed: usize = unused
        .declarations
        .iter()
        .map(|(span, _)| span.range().len())
        .sum();
    if idle.long.is_empty() && freed < MIN_BYTES {
        return Vec::new();
    }
    let bodies = idle.long.iter().chain(&unused.bodies);
    let mut all: BTreeMap<_, _> = bodies.map(|body| (*body, stubs[body].as_str())).collect();
    all.extend(unused.declarations);
    let spans = outermost(all.keys().copied().collect());
    spans
        .into_iter()
        .map(|span| (span, all[&span].into()))
        .collect()
}

/// The cuts that remove what `kept` leaves out, in order. The result has been decoded and parsed
/// again. A body that is no longer than its stub stays, unless that would keep a large value too.
pub fn cut(
    source: &Source,
    outline: &Outline,
    kept: &Kept,
    parser: &Parser,
) -> Result<Vec<Cut>, Refusal> {
    let mut cuts = cuts_of_code(source, outline, kept);
    let spans: Vec<_> = cuts.iter().map(|(span, _)| *span).collect();
    let is_cut = |part: Span| around(&spans, part.start).is_some_and(|cut| cut.contains(part));
    let (bodies, shape) = if cuts.is_empty() {
        (Vec::new(), outline.shape)
    } else {
        let (bodies, reparsed) = checked(source, outline, &cuts, parser)?;
        let left = outline
            .functions
            .iter()
            .filter(|function| !is_cut(function.whole));
        if reparsed.functions.len() != left.count() {
            return Err(Refusal::Unsound(
                "it has another number of functions".into(),
            ));
        }
        (bodies, reparsed.shape)
    };

    let is_verbatim = kept.is_verbatim();
    let gaps = outline
        .gaps
        .iter()
        .filter(|gap| !is_cut(gap.span) && !is_verbatim(gap.span));
    let gaps: Vec<_> = gaps
        .map(|gap| (gap.span, String::from_iter(gap.filler)))
        .collect();
    let saving = |cuts: &[(Span, String)]| {
        cuts.iter()
            .map(|(span, stub)| span.range().len().saturating_sub(stub.len()))
            .sum::<usize>()
    };
    let least = ((source.bytes().len() - saving(&cuts)) / MIN_GAP_SHARE).max(if cuts.is_empty() {
        MIN_BYTES
    } else {
        0
    });
    if saving(&gaps) <= least {
        return Ok(bodies);
    }
    cuts.extend(gaps);
    cuts.sort();
    let trimmed = checked(source, outline, &cuts, parser)
        .ok()
        .filter(|(_, reparsed)| reparsed.shape == shape);
    Ok(trimmed.map_or(bodies, |(all, _)| all))
}

/// The cuts in the script's encoding, and the outline of what they leave.
fn checked(
    source: &Source,
    outline: &Outline,
    cuts: &[(Span, String)],
    parser: &Parser,
) -> Result<(Vec<Cut>, Outline), Refusal> {
    let in_text = cuts.iter().map(|(span, stub)| Cut {
        span: Span::of(source.text_range(*span)),
        stub: stub.clone().into(),
    });
    let expected_text = apply(source.text().as_bytes(), &in_text.collect::<Vec<_>>());
    let cuts: Vec<_> = cuts
        .iter()
        .map(|(span, stub)| Cut {
            span: *span,
            stub: source.encode(stub),
        })
        .collect();
    let result = source.with_bytes(apply(source.bytes(), &cuts));
    if result.text().as_bytes() != expected_text {
        return Err(Refusal::Unsound("it decodes to other text".into()));
    }
    Ok((
        cuts,
        parser
            .outline(&result, outline.goal)
            .map_err(|refusal| Refusal::Unsound(refusal.to_string()))?,
    ))
}

/// `bytes` with `cuts` made. The cuts are in order and do not overlap.
pub fn apply(bytes: &[u8], cuts: &[Cut]) -> Vec<u8> {
    let mut out = Vec::with_capacity(bytes.len());
    let mut at = 0;
    for cut in cuts {
        out.extend_from_slice(&bytes[at..cut.span.range().start]);
        out.extend_from_slice(&cut.stub);
        at = cut.span.range().end;
    }
    out.extend_from_slice(&bytes[at..]);
    out
}

/// Gives a function from the range of a function in the pruned script to its range in the original.
pub fn original_spans(cuts: &[Cut]) -> impl Fn(Span) -> Span {
    let mut removed = 0;
    let stub_ends = cuts.iter().map(|cut| {
        removed += cut.span.range().len() as i64 - cut.stub.len() as i64;
        (
            i64::from(cut.span.end.0) - removed,
            removed,
            cut.stub.is_empty(),
        )
    });
    let stub_ends: Vec<_> = stub_ends.collect();
    // Where a gap has left nothing, a function starts after it and ends before it.
    let back = move |offset: ByteOffset, is_end: bool| {
        let offset = i64::from(offset.0);
        let passed = stub_ends.partition_point(|&(end, _, is_empty)| {
            end < offset || (end == offset && !(is_end && is_empty))
        });
        ByteOffset(
            (offset
                + stub_ends[..passed]
                    .last()
                    .map_or(0, |(_, removed, _)| *removed)) as u32,
        )
    };
    move |span| Span {
        start: back(span.start, false),
        end: back(span.end, true),
    }
}

/// The bodies among `cuts` whose functions have their range in `ran`.
pub fn called_cuts<'a>(
    outline: &Outline,
    cuts: &[Cut],
    ran: impl IntoIterator<Item = &'a Span>,
) -> Vec<Span> {
    let locator = Locator::new(outline);
    let bodies = ran
        .into_iter()
        .filter_map(|span| Some(outline.functions[locator.find(*span)?].body));
    bodies
        .filter(|body| cuts.binary_search_by_key(body, |cut| cut.span).is_ok())
        .collect()
}
