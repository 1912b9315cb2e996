//! swc's positions, as offsets in the text.

use crate::coverage::Span;
use swc_common::BytePos;

/// Where the text starts for swc, to which position 0 means "nowhere".
pub(crate) const START: BytePos = BytePos(1);

pub(crate) fn span(lo: BytePos, hi: BytePos) -> Span {
    Span::of((lo.0 - START.0) as usize..(hi.0 - START.0) as usize)
}
