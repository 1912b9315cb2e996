//! Serves an archive on loopback. Pages keep their own URLs, since the server is the browser's HTTP and
//! HTTPS proxy; it has no client, so nothing can pass through it to the live web.
//!
//! ```no_run
//! use leanwarc_archive::Store;
//! use leanwarc_replay::{Authority, Library, Replay, Server, Settings};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let library = Library::open("out".as_ref(), Store::create("scratch")?)?;
//! let replay = Replay::new(library, Settings::default()).into();
//! let server = Server::bind(8080, replay, Authority::temporary()?, None).await?;
//! server.run().await;
//! # Ok(())
//! # }
//! ```

mod answer;
mod authority;
mod front;
mod library;
mod message;
mod moments;
mod pages;
mod server;
mod sizes;
mod wayback;

pub use answer::{Replay, Settings};
pub use authority::Authority;
pub use front::{DOOR, Thumbnailer};
pub use library::Library;
pub use message::{Asked, Reply};
pub use server::Server;

/// The `Server` header of the list and of the Wayback routes, by which a client can tell this server.
pub const SERVER_NAME: &str = "leanwarc";
