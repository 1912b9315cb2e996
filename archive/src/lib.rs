//! Web archive formats: reads WARC, ARC, WACZ and HAR; writes WARC 1.1 in gzip or zstd, CDXJ and WACZ.
//!
//! Reading is lenient and writing is strict. Bodies live in a [`Store`] on disk, so a [`Record`]
//! is small whatever it holds, and a list of [`Records`] lies there too.
//!
//! ```
//! use leanwarc_archive::{Head, Record, Store, WarcWriter};
//!
//! let dir = tempfile::tempdir()?;
//! let store = Store::create(dir.path().join("bodies"))?;
//! let date = "2024-04-01T12:00:00Z".parse()?;
//! let body = store.put(b"hello")?;
//! let record = Record::response("https://example.org/", date, Head::status(200), body);
//!
//! let path = dir.path().join("hello.warc.gz");
//! let mut writer = WarcWriter::create(&path)?;
//! writer.write(&record, &store)?;
//! writer.finish()?;
//!
//! let contents = leanwarc_archive::read(&path, &store)?;
//! assert_eq!(store.get(contents.records.get(0).payload)?, b"hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aliases;
mod arc;
mod body;
mod capture;
mod catalog;
mod cdxj;
mod chunks;
mod codings;
mod compression;
mod dates;
mod digest;
mod error;
mod files;
mod fixity;
mod folder;
mod har;
mod har_entry;
mod head;
mod indexing;
mod input;
mod journal;
mod limits;
mod lineage;
mod media;
mod post_query;
mod ranges;
mod record;
mod records;
mod revisit;
mod salvage;
mod segments;
mod shelf;
mod store;
mod surt;
mod tape;
mod unpacking;
mod wacz;
mod wacz_writer;
mod warc_reader;
mod warc_writer;

pub use body::{Decoded, decode_body, decode_response, decode_response_within};
pub use capture::Capture;
pub use catalog::Catalog;
pub use cdxj::{copied_index_line, index_line, parse_timestamp14, timestamp14};
pub use chunks::chunk_framing;
pub use compression::{Codec, Compression};
pub use digest::{Digest, fingerprint};
pub use error::Error;
pub use files::write_whole;
pub use fixity::{StatedDigest, payload_digest};
pub use folder::{files_in, is_run_folder, passed_over};
pub use head::{Head, escaped_url, field_bytes};
pub use indexing::Index;
pub use input::{Contents, ListedPage, Skipped, read};
pub use journal::Journal;
pub use limits::allow_unpacking;
pub use lineage::{BUILDS_ON_NAME, ancestors, earlier_originals, note_builds_on, read_responses};
pub use media::{MediaKind, declared_charset, essence, meta_charset};
pub use post_query::posted;
pub use ranges::{ContentRange, Pieces};
pub use record::{AsRead, Record, request_of};
pub use records::Records;
pub use revisit::{make_revisit, own_names, resolve_revisits, sought_names};
pub use segments::{is_joined, join_segments};
pub use shelf::Shelved;
pub use store::{Blob, BlobWriter, Store};
pub use wacz_writer::write_wacz;
pub use warc_writer::{Placement, WarcWriter, compressed_len, gzip_len, serialized_heads};
