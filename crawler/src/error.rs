//! Why a visit ended early.

/// Why a page could not be visited.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VisitError {
    /// The page's own document could not be had. The text names the cause and a remedy.
    #[error("{0}")]
    Unavailable(String),
    /// The URL leads to a file that is no page. It has been recorded.
    #[error("it is not an HTML page")]
    NotAPage,
    /// The browser or the page's code failed.
    #[error(transparent)]
    Browser(#[from] leanwarc_browser::Error),
}
