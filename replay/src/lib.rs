//! Serves an archive on loopback. Pages keep their own URLs, since the server is the browser's HTTP
//! and HTTPS proxy, and so no script has to be rewritten. The server has no client, so nothing can
//! pass through it to the live web.
//!
//! [`Server`] does that for a [`Replay`], which answers one request at a time:
//!
//! ```
//! use leanwarc_archive::{Head, Record, Store, WarcWriter};
//! use leanwarc_replay::{ClientRequest, Library, Replay, Settings};
//!
//! let dir = tempfile::tempdir()?;
//! let (store, path) = (Store::create(dir.path().join("bodies"))?, dir.path().join("a.warc.gz"));
//! let date = "2024-04-01T12:00:00Z".parse()?;
//! let mut writer = WarcWriter::create(&path, Default::default())?;
//! writer.write(&Record::response("http://a.example/", date, Head::status(200), store.put(b"hello")?), &store)?;
//! writer.finish()?;
//!
//! let replay = Replay::new(Library::open(&path, store)?, Settings::default());
//! let asked = ClientRequest { url: "https://a.example/".parse()?, method: "GET".into(), headers: vec![], body: vec![] };
//! assert_eq!(std::io::read_to_string(replay.answer(&asked, None))?, "hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod authority;
mod front;
mod library;
mod message;
mod pages;
mod recorded;
mod server;
mod sizes;
mod snapshots;
mod turns;
mod warcs;
mod wayback;

pub use answer::{Replay, Settings};
pub use authority::{Authority, CertificateError};
pub use front::{DOOR, Thumbnailer};
pub use library::Library;
pub use message::{ClientRequest, Reply};
pub use pages::{ReportError, reported_pages};
pub use recorded::can_answer;
pub use server::Server;

/// The `Server` header of the list and of the Wayback routes, by which a client can tell this
/// server.
pub const SERVER_NAME: &str = "leanwarc";
