//! Which captures the open pages have had. A page that repeats a request, as a poll does, gets the
//! next answer.

use std::collections::HashMap;

use url::{Position, Url};

/// The `Referer` that each capture was last served for. A document counts as served for itself.
#[derive(Default)]
pub(crate) struct Turns(HashMap<usize, String>);

impl Turns {
    /// A page that a reader opens starts from its first answers. One that reloads itself goes on.
    pub fn open_page(&mut self, page: &Url, referrer: Option<&str>) {
        let own = &page[..Position::AfterQuery];
        if referrer != Some(own) {
            // Other hosts are told only a page's origin.
            let origin = format!("{}/", &page[..Position::BeforePath]);
            self.0
                .retain(|_, referrer| referrer != own && *referrer != origin);
        }
    }

    pub fn note(&mut self, capture: usize, page: &str) {
        self.0.insert(capture, page.into());
    }

    pub fn has_had(&self, capture: usize, referrer: Option<&str>) -> bool {
        self.0
            .get(&capture)
            .is_some_and(|page| Some(page.as_str()) == referrer)
    }
}
