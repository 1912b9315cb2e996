//! How a run tells of its progress.

use leanwarc_eval::Status;
use url::Url;

/// Hears of a run, and tells nobody.
pub struct Silent;

impl Progress for Silent {
    fn stage(&self, _: &str, _: usize, _: &str) {}
    fn step(&self) {}
    fn warn(&self, _: &str) {}
}

/// Hears how a run is going.
pub trait Progress: Sync {
    /// A stage begins. `unit` says what its `steps` are, such as `pages`.
    fn stage(&self, name: &str, steps: usize, unit: &str);
    /// One step is done.
    fn step(&self);
    /// The same for a step that was about the page at this URL.
    fn page_step(&self, _url: &str) {
        self.step();
    }
    /// The stage has found out that it has so many steps left.
    fn expect(&self, _steps: usize) {}
    /// A page has had its first visit.
    fn loaded(
        &self,
        _url: &Url,
        _status: Status,
        _http_status: Option<u16>,
        _reason: Option<&str>,
    ) {
    }
    /// Something went wrong that does not end the run.
    fn warn(&self, message: &str);
}
