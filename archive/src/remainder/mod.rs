//! The remainder: all that an archive lacks of the records and the files that it was made from.
//!
//! It is one zstd stream of JSON lines, some followed by raw bytes. The remainder of a cluster is
//! those of its shards, one after the other.

pub(crate) mod bundle;
pub(crate) mod deflate;
pub(crate) mod file_contents;
pub(crate) mod file_packing;
pub(crate) mod file_rebuilding;
pub(crate) mod format;
pub(crate) mod heads;
pub(crate) mod json_strings;
pub(crate) mod read;
pub(crate) mod sent_bodies;
pub(crate) mod write;
