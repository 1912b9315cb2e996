//! Knows the secrets of a crawl, and swaps them for stand-ins.
//!
//! A secret exists only on the wire. All that arrives is masked before anything else sees it, and a
//! request is unmasked as it leaves. So the browser, the archive, the report and the logs have only
//! stand-ins, and a page runs at capture as it will at replay.

pub(crate) mod finder;
pub(crate) mod judging;
pub(crate) mod registry;
pub(crate) mod spelling;
