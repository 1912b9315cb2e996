//! What a crawl must not do to a live site.

use std::sync::Arc;

use parking_lot::Mutex;
use regex::Regex;
use url::Url;

type RouteTest = Arc<dyn Fn(&Url) -> bool + Send + Sync>;

/// The requests that never go out, and the elements that get no input.
#[derive(Clone, Default)]
pub(crate) struct Restrictions {
    pub never_requested: Vec<Regex>,
    /// These stop only what a page asks for. The crawl checks its own links, and its seeds are
    /// exempt.
    pub excluded_parts: Vec<Regex>,
    /// CSS selectors.
    pub never_clicked: Vec<String>,
    /// Whether a visit is cut off from the site at its first input, and goes on with what has been
    /// recorded. A click in a member's name may end a session or a subscription, and nothing tells
    /// such a button from a harmless one.
    pub keeps_input_offline: bool,
    /// The routes of a single-page app that may use the network. `None` allows all.
    pub routes: Option<RouteTest>,
    /// Those of them that the crawl's limits leave, once its pages are known.
    pub routes_in_limits: Arc<Mutex<Option<RouteTest>>>,
}

fn first_match<'a>(patterns: &'a [Regex], url: &Url) -> Option<&'a Regex> {
    patterns
        .iter()
        .find(|pattern| pattern.is_match(url.as_str()))
}

impl Restrictions {
    pub fn has_route(&self, url: &Url) -> bool {
        let in_limits = self.routes_in_limits.lock();
        let mut tests = self.routes.iter().chain(&*in_limits);
        tests.all(|contains| contains(url))
    }

    /// Why `url` is never requested, if it is not.
    pub fn refusal(&self, url: &Url) -> Option<String> {
        first_match(&self.never_requested, url)
            .map(|pattern| format!("--never-request {pattern} matches it"))
    }

    /// The same for a part of a page.
    pub fn refusal_of_part(&self, url: &Url) -> Option<String> {
        self.refusal(url).or_else(|| {
            first_match(&self.excluded_parts, url).map(|_| "--exclude matches it".into())
        })
    }
}
