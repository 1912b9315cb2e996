//! WARC records: what they mean, and reading and writing them.

pub(crate) mod compression;
pub(crate) mod dates;
pub(crate) mod fields;
pub(crate) mod fixity;
pub(crate) mod framing;
pub(crate) mod members;
pub(crate) mod pairs;
pub(crate) mod ranges;
pub(crate) mod reader;
pub(crate) mod record;
pub(crate) mod records;
pub(crate) mod revisit;
pub(crate) mod scanning;
pub(crate) mod seal;
pub(crate) mod segments;
pub(crate) mod serializing;
pub(crate) mod writer;
