//! The last stage: it weighs the archive, and writes the report.

pub(crate) mod action_rows;
pub(crate) mod build;
pub(crate) mod costs;
pub(crate) mod earlier;
pub(crate) mod files;
pub(crate) mod ledger;
pub(crate) mod page_rows;
pub(crate) mod parts;
pub(crate) mod record_rows;
pub(crate) mod resource_type;
pub(crate) mod script_sizer;
pub(crate) mod storage;
