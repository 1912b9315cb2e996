//! The remainder: all that an archive lacks of the records that it was made from.
//!
//! It is one zstd stream of JSON lines, some followed by raw bytes. The remainder of a cluster is
//! those of its shards, one after the other.

pub(crate) mod format;
pub(crate) mod read;
pub(crate) mod write;
