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

mod arc;
mod body;
mod catalog;
mod cdxj;
mod compression;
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
mod record;
mod records;
mod revisit;
mod salvage;
mod shelf;
mod store;
mod surt;
mod tape;
mod unpacking;
mod wacz;
mod wacz_writer;
mod warc_reader;
mod warc_writer;

pub use body::{chunk_framing, decode_response, decode_response_within};
pub use catalog::{Capture, Catalog};
pub use cdxj::{copied_index_line, index_line, parse_timestamp14, timestamp14};
pub use compression::{Codec, Compression};
pub use digest::{Digest, fingerprint};
pub use error::Error;
pub use files::write_whole;
pub use folder::{files_in, is_run_folder, passed_over};
pub use head::{Head, field_bytes};
pub use indexing::Index;
pub use input::{Contents, ListedPage, Skipped, read};
pub use journal::Journal;
pub use limits::allow_unpacking;
pub use lineage::{BUILDS_ON_NAME, ancestors, note_builds_on, read_responses};
pub use media::{MediaKind, declared_charset, essence, meta_charset};
pub use post_query::posted;
pub use record::{AsRead, Record, request_of};
pub use records::Records;
pub use revisit::{own_names, resolve_revisits, sought_names};
pub use shelf::Shelved;
pub use store::{Blob, BlobWriter, Store};
pub use wacz_writer::write_wacz;
pub use warc_writer::{Placement, WarcWriter, compressed_len, gzip_len, serialized_heads};
