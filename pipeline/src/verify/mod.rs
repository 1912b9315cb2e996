//! The stage that compares each reduced page with its unpruned form, and heals what differs.

pub(crate) mod checks;

pub(crate) mod heal;
pub(crate) mod page_check;
pub(crate) mod round;
