//! Where responses come from: a recording, and the live web for what that lacks.

pub(crate) mod index;
pub(crate) mod live;
pub(crate) mod recording;
pub(crate) mod request;
pub(crate) mod simulated;
pub(crate) mod source;
pub(crate) mod start_state;
