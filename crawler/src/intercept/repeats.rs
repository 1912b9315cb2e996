//! Stops a page that repeats a failing request without end. Such a page asks again as soon as it has
//! the answer, so the request is left without one.

use std::collections::HashMap;

use leanwarc_determinism::canonical;
use url::{Position, Url};

/// How often one request may fail in a visit.
const MOST_FAILURES: u32 = 100;
/// How often one path may, with any queries. These may name many things, or only count the tries.
const MOST_FAILURES_OF_PATH: u32 = 1000;
/// A page that does not wait for answers would use up the requests that the browser lets it have open.
const MOST_HELD: u32 = 50;

#[derive(Default)]
pub(crate) struct Repeats {
    failures: HashMap<String, u32>,
    held: u32,
}

impl Repeats {
    /// Counts a failure for `url`. True if it should get no answer.
    pub fn is_endless(&mut self, url: &Url) -> bool {
        let mut count = |key: String| {
            let count = self.failures.entry(key).or_default();
            *count += 1;
            *count
        };
        let of_request = count(canonical(url));
        let of_path = count(url[..Position::AfterPath].into());
        let is_endless = of_request > MOST_FAILURES || of_path > MOST_FAILURES_OF_PATH;
        let holds = is_endless && self.held < MOST_HELD;
        self.held += u32::from(holds);
        holds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_for_different_things_may_fail_more_often_than_one() {
        for (query, answered) in [("_=171200000", 100), ("id=", 1000)] {
            let mut repeats = Repeats::default();
            let mut urls = (1000..3000).map(|at| format!("http://a.test/api?{query}{at}"));
            let first = urls.position(|url| repeats.is_endless(&url.parse().unwrap()));
            assert_eq!(first, Some(answered), "{query}");
        }
    }
}
