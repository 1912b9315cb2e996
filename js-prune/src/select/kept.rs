//! What stays of a script. It is told by places in the script's bytes, so it means the same to any
//! parser.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::coverage::Span;
use crate::parse::outline::Outline;

/// The start and the end of some bytes.
type Range = (u32, u32);

fn range(span: Span) -> Range {
    (span.start.0, span.end.0)
}

/// What stays of one script. By default that is every function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kept {
    /// The bodies that may go, in order. None lies in another.
    removable: Vec<Range>,
    /// Text that keeps its comments and its white space.
    verbatim: BTreeSet<Range>,
}

/// Whether `inner` lies in one of `all`, which are in order and apart.
fn covers(all: &[Range], inner: Range) -> bool {
    all[..all.partition_point(|outer| outer.0 <= inner.0)]
        .last()
        .is_some_and(|outer| inner.1 <= outer.1)
}

/// The ranges in order, those that overlap as one.
fn joined(ranges: impl IntoIterator<Item = Range>) -> Vec<Range> {
    let mut all = Vec::<Range>::new();
    for next in BTreeSet::from_iter(ranges) {
        match all.last_mut() {
            Some(last) if next.0 < last.1 => last.1 = last.1.max(next.1),
            _ => all.push(next),
        }
    }
    all
}

impl Kept {
    /// `stays` marks functions of `outline`, each with those around it.
    pub(crate) fn new(outline: &Outline, stays: &[bool], read: &BTreeSet<Span>) -> Self {
        let idle = outline
            .functions
            .iter()
            .zip(stays)
            .filter(|(function, stays)| !**stays && function.stub.is_some());
        let removable = joined(idle.map(|(function, _)| range(function.body)));
        Self {
            removable,
            verbatim: read.iter().copied().map(range).collect(),
        }
    }

    /// Also keeps what `other`, a choice for the same script, keeps. The order of choices does not
    /// matter.
    pub fn unite(&mut self, other: &Self) {
        let own = self
            .removable
            .iter()
            .filter(|body| covers(&other.removable, **body));
        self.removable = joined(
            own.chain(
                other
                    .removable
                    .iter()
                    .filter(|body| covers(&self.removable, **body)),
            )
            .copied(),
        );
        self.verbatim.extend(&other.verbatim);
    }

    pub(crate) fn removable_len(&self) -> u64 {
        let lengths = self.removable.iter().map(|(start, end)| end - start);
        lengths.map(u64::from).sum()
    }

    pub(crate) fn lets_go(&self, body: Span) -> bool {
        covers(&self.removable, range(body))
    }

    /// Gives a test of whether a gap has to stay as it is.
    pub(crate) fn is_verbatim(&self) -> impl Fn(Span) -> bool {
        let all = joined(self.verbatim.iter().copied());
        move |gap| covers(&all, range(gap))
    }
}
