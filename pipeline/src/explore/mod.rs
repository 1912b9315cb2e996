//! The stage that triggers the handlers of each page, for what is untried in its template.

pub(crate) mod coverage_file;
pub(crate) mod stakes;
pub(crate) mod templates;
pub(crate) mod waves;
