//! Why a visit or a request has failed.

use std::io;

/// Why a page could not be visited.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VisitError {
    /// The page's own document could not be had. The text names the cause and a remedy.
    #[error("{0}")]
    Unavailable(String),
    /// A body or a record could not be written or read back. The text names the file.
    #[error("{0}")]
    Disk(String),
    /// The URL leads to a file that is no page. It has been recorded.
    #[error("it is not an HTML page")]
    NotAPage,
    /// The browser or the page's code failed.
    #[error(transparent)]
    Browser(#[from] leanwarc_browser::Error),
}

/// Why a request of a [`Fetcher`](crate::Fetcher) has led nowhere. Each text is a clause about the
/// URL that was asked for.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FetchError {
    /// It failed, for this cause.
    #[error("{0}")]
    Failed(String),
    /// It was not to go on, for this reason.
    #[error("{0}")]
    Refused(String),
}

/// Why our HTTP client could not be set up, or could not make a single download.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// Its proxy or its certificates cannot be used.
    #[error(transparent)]
    Settings(#[from] reqwest::Error),
    /// The server gave no usable answer. The text is a clause about the URL that was asked for.
    #[error("{0}")]
    Download(String),
    /// The store has failed.
    #[error(transparent)]
    Disk(#[from] io::Error),
}
