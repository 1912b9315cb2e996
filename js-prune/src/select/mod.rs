//! Decides which functions stay.

pub(crate) mod kept;
pub(crate) mod margin;
pub(crate) mod signature;
