//! The commands that work on a store: `pack`, and `audit` and `restore` of one.

pub(crate) mod adding;
pub(crate) mod auditing;
pub(crate) mod measuring;
pub(crate) mod restoring;
pub(crate) mod units;
