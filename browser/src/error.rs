//! What can go wrong with the browser.

use std::path::PathBuf;

/// A fault of the browser or of a page in it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// No browser is installed under a name that we know.
    #[error(
        "no Chromium or Chrome was found on PATH. Install one (on Debian: apt-get install \
         chromium-headless-shell), or name it with --browser"
    )]
    NotFound,
    /// Only a headless browser is installed, if any.
    #[error(
        "no Chromium or Chrome with a window was found on PATH. Install one (on Debian: apt-get \
         install chromium), or name it with --browser"
    )]
    NoWindow,
    /// The program could not be started, or is no browser.
    #[error(
        "cannot start the browser {path}: {cause}. Name a working Chromium or Chrome with --browser"
    )]
    Launch {
        /// The program.
        path: PathBuf,
        /// What the system or the program said.
        cause: String,
    },
    /// The browser or the page's process died.
    #[error("the browser crashed")]
    Crashed,
    /// A command got no answer, most often because a script never ends.
    #[error("the page stopped answering ({0} timed out)")]
    Hung(&'static str),
    /// The browser turned a command down, or its frame or worker is gone.
    #[error("the browser refused {0}: {1}")]
    Refused(&'static str, String),
    /// The page's own document could not be shown.
    #[error("the browser could not load it: {0}")]
    Navigation(String),
}
