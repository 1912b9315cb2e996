//! The table of pages, and the results that stages hand to it.

pub(crate) mod held;
pub(crate) mod results;
pub(crate) mod row;
pub(crate) mod table;
pub(crate) mod unseen;
