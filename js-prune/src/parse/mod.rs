//! Turns a script into its outline: all that pruning needs to know of it.

pub(crate) mod gaps;
pub(crate) mod outline;
pub(crate) mod outliner;
pub(crate) mod parser;
pub(crate) mod positions;
pub(crate) mod scopes;
