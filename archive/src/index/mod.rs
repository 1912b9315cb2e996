//! CDXJ indexes, and reading single records through them.

pub(crate) mod capture;

pub(crate) mod cdxj;
pub(crate) mod collection;
pub(crate) mod integrity;
pub(crate) mod lineage;
pub(crate) mod post_query;
pub(crate) mod sorting;
pub(crate) mod surt;
