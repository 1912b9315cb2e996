//! Which pages a crawl goes on to, and in which order.

mod frontier;
mod robots;
mod robots_txt;
mod scope;
mod seed;
mod seed_list;
mod seed_table;
mod sitemap;

pub use frontier::{Entry, Frontier, Onward};
pub use robots::Robots;
pub use scope::{Extent, Scope};
pub use seed::parse_seed;
pub use seed_list::SeedList;
pub use sitemap::{read_sitemaps, sitemap_urls};
use url::{Position, Url};

/// A URL's host and port, without `www.`. A site is the same under either scheme.
pub(crate) fn site_of(url: &Url) -> String {
    let site = &url[Position::BeforeHost..Position::AfterPort];
    site.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(site).into()
}
