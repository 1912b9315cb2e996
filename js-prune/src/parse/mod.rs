//! Turns a script into its outline: all that pruning needs to know of it.

pub(crate) mod declarations;
pub(crate) mod findings;
pub(crate) mod gaps;
pub(crate) mod modules;
pub(crate) mod outline;
pub(crate) mod outliner;
pub(crate) mod parser;
pub(crate) mod positions;
pub(crate) mod references;
pub(crate) mod roles;
pub(crate) mod scopes;
pub(crate) mod walk;
