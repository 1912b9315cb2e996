//! The stage that finds which scripts can be stored under marked URLs, for an archive that shares a
//! collection. The others stay whole.

pub(crate) mod unmarkable;
