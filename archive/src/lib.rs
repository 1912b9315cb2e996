//! Web archive formats: reads WARC, ARC, WACZ and HAR; writes WARC 1.1 in gzip or zstd, CDXJ and
//! WACZ.
//!
//! Reading is lenient and writing is strict. Bodies live in a [`Store`] on disk, so a [`Record`]
//! is small whatever it holds, and a list of [`Records`] lies there too.
//!
//! Each folder uses only those before it: `files`, `store`, `http`, `warc`, `import`, `index`, and
//! then `mirror`, `package`, `remainder`, `pack` and `source`.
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
//! let mut writer = WarcWriter::create(&path, Default::default())?;
//! writer.write(&record, &store)?;
//! writer.finish()?;
//!
//! let contents = leanwarc_archive::read(&path, &store)?;
//! assert_eq!(store.get(contents.records.read(0)?.payload)?, b"hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod files;
mod http;
mod import;
mod index;
mod mirror;
mod pack;
mod package;
mod remainder;
mod source;
mod store;
mod warc;

pub use error::{Error, RemainderFault};
pub use files::head::{Head, escaped_url, field_bytes};
pub use files::journal::{Journal, JournalFormat};
pub use files::layout::is_store;
pub use files::unpacking::unpacked;
pub use files::version::check_version;
pub use files::whole::write_whole;
pub use http::body::{Decoded, decode_body};

pub use http::content_range::ContentRange;
pub use http::media::{MediaKind, essence};
pub use http::text::{body_encoding, declared_encodings, html_text_length, html_title};
pub use import::contents::{Contents, ListedPage, Skipped};
pub use import::folder::{files_in, is_run_folder, passed_over};
pub use import::input::first_url;
pub use import::wacz::is_signed_package;
pub use index::capture::Capture;

pub use index::cdxj::{IndexEntry, index_entries, index_line};
pub use index::collection::{Collection, HeldResponse, stage_held_bodies};
pub use index::integrity::{SoundRecords, check_indexed_warcs};
pub use index::lineage::{
    BUILDS_ON_NAME, ResponseFinder, ancestors, earlier_originals, earlier_run, has_sound_note,
    note_builds_on,
};
pub use index::post_query::posted;
pub use index::sorting::Index;
pub use mirror::folder::Mirror;
pub use mirror::rebuild::mirror_redirect;
pub use pack::adding::Packer;
pub use pack::checking::{Flaw, LostRecord, StoreLosses};
pub use pack::encoding::Effort;
pub use pack::files::PackedFile;
pub use pack::intake::{PackInput, PackRole};
pub use pack::opening::PackStore;
pub use pack::sizes::{BodyKind, KindSizes, PackSizes};
pub use package::writer::{PackageLabel, write_wacz};
pub use remainder::file_rebuilding::RestoredFile;
pub use remainder::heads::can_be_base;
pub use remainder::read::{Restored, first_lacking, read_originals, read_unpruned};

pub use remainder::write::{ArchivedForm, ArchivedRecord, RemainderWriter};
pub use source::catalog::Catalog;
pub use source::reading::read;
pub use store::blob::Blob;
pub use store::bodies::{BlobWriter, MAX_UNPACKED, Store};
pub use store::digest::{Digest, fingerprint};
pub use store::reading::BodyReader;
pub use store::tables::{Lists, Saved, Table};
pub use warc::compression::{Codec, Compression};
pub use warc::dates::{parse_timestamp14, timestamp14};
pub use warc::fields::{RecordType, Truncation};
pub use warc::fixity::is_digest_of;
pub use warc::framing::Framing;
pub use warc::members::read_members;
pub use warc::pairs::Pairs;
pub use warc::ranges::Pieces;
pub use warc::reader::read_at;
pub use warc::record::{AsRead, Record, Seal};
pub use warc::records::{Records, Tag};
pub use warc::revisit::{make_revisit, own_names, sought_names};
pub use warc::scanning::{ScannedRecord, has_payload_digest, scan_warc};

pub use warc::segments::join_segments;

pub use warc::writer::{Placement, WarcWriter, gzip_len, quick_gzip_len};
