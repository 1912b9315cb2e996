//! Tells whether a page has changed: by filtering, by pruning, or in a replay tool.

pub(crate) mod differences;
pub(crate) mod reference;
pub(crate) mod state;
