//! One page in one tab, and the probe in its frames.

mod actions;
pub(crate) mod answers;
mod consent;
pub(crate) mod features;
pub(crate) mod gesture;
pub(crate) mod layout;
pub(crate) mod loading;
pub(crate) mod probe;
pub(crate) mod visit;
