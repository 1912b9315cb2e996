//! One page in one tab, and the probe in its frames.

mod actions;
pub(crate) mod answers;
mod consent;
mod coverage;
mod features;
pub(crate) mod gesture;
pub(crate) mod layout;
mod loading;
pub(crate) mod probe;
mod scrolling;
mod tab_setup;
pub(crate) mod visit;
