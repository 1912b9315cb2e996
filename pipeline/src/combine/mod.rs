//! Makes one run of several finished ones: the shards of a cluster, or a crawl and its second try.

pub(crate) mod files;
pub(crate) mod folders;
mod rows;
