//! What counts as one site.

use url::{Position, Url};

/// A URL's host and port, without `www.`. A site is the same under either scheme.
pub(crate) fn site_of(url: &Url) -> String {
    let site = &url[Position::BeforeHost..Position::AfterPort];
    site.strip_prefix("www.")
        .filter(|rest| rest.contains('.'))
        .unwrap_or(site)
        .into()
}
