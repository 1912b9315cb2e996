//! Ties a run to an earlier one and to the other shards of a cluster, through files of verdicts.

pub(crate) mod body_lists;
pub(crate) mod earlier;
pub(crate) mod follow;
pub(crate) mod known_pages;
pub(crate) mod phase;
pub(crate) mod publish;
pub(crate) mod script_urls;
pub(crate) mod unchanged;
