//! Tells which snapshot a request belongs to. A proxy is given no time with a URL, so it goes by
//! the document that the request comes from.

use std::collections::HashMap;

use jiff::Timestamp;
use url::{Position, Url};

#[derive(Default)]
pub(crate) struct Snapshots {
    /// The times that the reader chose in the list, by the page's URL.
    chosen: HashMap<String, Timestamp>,
    /// The time of each document that was served, by its URL; and of the last one of each origin.
    shown: HashMap<String, Timestamp>,
    last: Option<Timestamp>,
}

fn key(url: &Url) -> &str {
    &url[..Position::AfterQuery]
}

impl Snapshots {
    pub fn choose(&mut self, page: &Url, time: Timestamp) {
        self.chosen.insert(key(page).into(), time);
        self.last = Some(time);
    }

    pub fn show(&mut self, document: &Url, time: Timestamp) {
        // Other hosts are told only a page's origin.
        for name in [key(document), &document[..Position::BeforePath]] {
            self.shown.insert(name.into(), time);
        }
        self.last = Some(time);
    }

    pub fn of(&self, url: &Url, referrer: Option<&str>) -> Timestamp {
        let time = match referrer {
            Some(page) => {
                let is_cross_origin = !page.starts_with(&url[..Position::BeforePath]);
                let origin = page
                    .strip_suffix('/')
                    .filter(|_| is_cross_origin)
                    .and_then(|origin| self.shown.get(origin));
                origin.or_else(|| self.shown.get(page))
            }
            None => self.chosen.get(key(url)),
        };
        time.copied().or(self.last).unwrap_or_else(Timestamp::now)
    }
}
