//! One page in one tab, and the probe in its frames.

pub(crate) mod answers;
pub(crate) mod features;
pub(crate) mod gesture;
pub(crate) mod layout;
pub(crate) mod loading;
pub(crate) mod probe;
pub(crate) mod visit;
