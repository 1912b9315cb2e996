//! Stops a page that repeats a failing request without end. Such a page asks again as soon as it has
//! the answer, so the request is left without one.

use std::collections::HashMap;

/// How often one request may fail in a visit.
const MOST_FAILURES: u32 = 100;
/// A page that does not wait for answers would use up the requests that the browser lets it have open.
const MOST_HELD: u32 = 50;

#[derive(Default)]
pub(crate) struct Repeats {
    failures: HashMap<String, u32>,
    held: u32,
}

impl Repeats {
    /// Counts a failure for `url`, which has no query. True if it should get no answer.
    pub fn is_endless(&mut self, url: &str) -> bool {
        let count = self.failures.entry(url.into()).or_default();
        *count += 1;
        let holds = *count > MOST_FAILURES && self.held < MOST_HELD;
        self.held += u32::from(holds);
        holds
    }
}
