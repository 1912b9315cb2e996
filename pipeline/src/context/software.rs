//! How the files of a run name their writer and their time.

use jiff::Timestamp;

/// Our name and version, as archives and reports give it.
pub(crate) const SOFTWARE: &str = concat!("leanwarc ", env!("CARGO_PKG_VERSION"));

/// The time to the second, as most tools write it.
pub(crate) fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}
