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

/// The registered domain, such as `example.org` for `app.example.org`.
pub fn domain_of(url: &Url) -> &str {
    let domain = url.domain().and_then(psl::domain_str);
    domain.or(url.host_str()).unwrap_or_default()
}
