//! What pages did with a script, in offsets that do not depend on how it was decoded.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A place in a script's bytes as they are stored.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ByteOffset(pub u32);

/// A place in a script's decoded text, as V8 counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Utf16Offset(pub u32);

/// A run of a script's stored bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Span {
    /// The first byte.
    pub start: ByteOffset,
    /// The byte after the last.
    pub end: ByteOffset,
}

impl Span {
    /// The span over `range`.
    pub fn of(range: std::ops::Range<usize>) -> Self {
        Self {
            start: ByteOffset(range.start as u32),
            end: ByteOffset(range.end as u32),
        }
    }

    /// The span as an index into the bytes.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start.0 as usize..self.end.0 as usize
    }

    /// Whether all of `other` lies within this span.
    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// The use made of one script, by one page or by many.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// Functions that were called, at load or on real input.
    pub ran: BTreeSet<Span>,
    /// Those of them that were first called after the load. Their branches depend on what a reader
    /// does.
    pub active: BTreeSet<Span>,
    /// Functions that were called on made-up events. They stay, but may have given up early.
    pub forced: BTreeSet<Span>,
    /// Text that a page read with `toString`. No function in it may change.
    pub read: BTreeSet<Span>,
    /// Functions that wait for an event or a timer. If one never ran, it stays with what it names.
    pub registered: BTreeSet<Span>,
}

impl Coverage {
    /// Adds `other`. The order of additions does not matter.
    pub fn unite(&mut self, other: &Self) {
        self.ran.extend(&other.ran);
        self.active.extend(&other.active);
        self.forced.extend(&other.forced);
        self.read.extend(&other.read);
        self.registered.extend(&other.registered);
    }
}
