//! What a visit is given, and where it notes what it sees.

pub(crate) mod actions;
pub(crate) mod block_policy;
pub(crate) mod finds;
pub(crate) mod observation;
pub(crate) mod options;
pub(crate) mod shared;
pub(crate) mod sheets;
pub(crate) mod streams;
