//! A request and its reply, apart from how they travel.

use std::io::{self, Cursor, Read, Seek};

use leanwarc_archive::{Blob, Head, Store};
use url::Url;

/// A browser's request.
#[derive(Clone, Debug)]
pub struct ClientRequest {
    /// Its URL.
    pub url: Url,
    /// Its method.
    pub method: String,
    /// Its headers.
    pub headers: Vec<(String, String)>,
    /// Its body.
    pub body: Vec<u8>,
}

impl ClientRequest {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<String> {
        self.url
            .query_pairs()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.into())
    }
}

pub(crate) trait Source: Read + Seek + Send + Sync {}
impl<T: Read + Seek + Send + Sync> Source for T {}

/// An answer. Reading it gives its body.
pub struct Reply {
    /// Its status.
    pub status: u16,
    /// Its headers, but for the length.
    pub head: Head,
    /// How much of its body is left to read.
    pub len: u64,
    pub(crate) source: Box<dyn Source>,
    /// Whether the connection is left open after the body.
    pub(crate) stays_open: bool,
}

impl Read for Reply {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.source.by_ref().take(self.len).read(out)?;
        self.len -= count as u64;
        Ok(count)
    }
}

impl Reply {
    pub(crate) fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::of_bytes(
            status,
            Head::default().with("Content-Type", content_type),
            body.into(),
        )
    }

    pub(crate) fn text(status: u16, line: impl std::fmt::Display) -> Self {
        Self::new(status, "text/plain; charset=utf-8", format!("{line}\n"))
            .with("X-Content-Type-Options", "nosniff")
    }

    pub(crate) fn redirect(to: impl ToString) -> Self {
        Self::text(302, "").with("Location", to)
    }

    pub(crate) fn of_bytes(status: u16, head: Head, body: Vec<u8>) -> Self {
        Self {
            status,
            head,
            len: body.len() as u64,
            stays_open: false,
            source: Box::new(Cursor::new(body)),
        }
    }

    pub(crate) fn of_blob(status: u16, head: Head, body: Blob, store: &Store) -> io::Result<Self> {
        Ok(Self {
            status,
            head,
            len: body.len,
            stays_open: false,
            source: Box::new(store.reader(body)?),
        })
    }

    pub(crate) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.head.set(name, value);
        self
    }
}
