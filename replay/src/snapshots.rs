//! Tells which snapshot a request belongs to. A proxy is given no time with a URL, so it goes by
//! the document that the request comes from.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use jiff::Timestamp;
use leanwarc_archive::Head;
use url::{Origin, Position, Url};

use crate::message::ClientRequest;

#[derive(Default)]
pub(crate) struct Snapshots {
    /// The times that the reader chose in the list, by the page's URL.
    chosen: HashMap<String, Timestamp>,
    /// The time of each document that was served, by its URL; and of the last one of each origin.
    shown: HashMap<String, Timestamp>,
    last: Option<Timestamp>,
    /// The time that the reader chose last.
    choice: Option<Timestamp>,
    /// The choice under which each origin has last run, and so has made its cookies and its storage.
    owners: HashMap<Origin, Option<Timestamp>>,
}

fn key(url: &Url) -> &str {
    &url[..Position::AfterQuery]
}

impl Snapshots {
    pub fn choose(&mut self, page: &Url, time: Timestamp) {
        self.chosen.insert(key(page).into(), time);
        self.choice = Some(time);
        self.last = Some(time);
    }

    /// Notes that a document is about to run. True if another snapshot has left its state in that origin.
    pub fn takes_over(&mut self, document: &Url) -> bool {
        self.owners
            .insert(document.origin(), self.choice)
            .is_some_and(|owner| owner != self.choice)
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

/// Makes the response with `head` end the cookies that came with the request, before it sets its own. On a
/// secure origin it also clears IndexedDB and the caches of service workers.
pub(crate) fn clear_site_data(asked: &ClientRequest, head: &mut Head) {
    /// A browser takes no response with more than 256 kB of headers.
    const MOST: usize = 1000;
    let (host, path) = (asked.url.host_str().unwrap_or_default(), asked.url.path());
    let parents = host.match_indices('.').map(|(at, _)| &host[at + 1..]);
    let domains = ["", host].into_iter().chain(parents);
    let folders = path
        .match_indices('/')
        .flat_map(|(at, _)| [&path[..at.max(1)], &path[..=at]]);
    let paths = folders.chain([path]).unique();
    let cookies = asked.header("cookie").unwrap_or_default().split("; ");
    let names = cookies.filter_map(|cookie| Some(cookie.split_once('=')?.0));
    let secure = if asked.url.scheme() == "https" {
        "; Secure; SameSite=None"
    } else {
        ""
    };
    let ends = iproduct!(Vec::from_iter(paths), domains, names).map(|(path, domain, name)| {
        let domain = if domain.is_empty() {
            String::new()
        } else {
            format!("; Domain={domain}")
        };
        (
            "Set-Cookie".into(),
            format!("{name}=; Max-Age=0; Path={path}{domain}{secure}"),
        )
    });
    head.fields.splice(..0, ends.take(MOST));
    head.set("Clear-Site-Data", "\"storage\"");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_another_choice_resets_an_origin_and_only_once() {
        let mut snapshots = Snapshots::default();
        let url = Url::parse("http://a.test/").unwrap();
        let resets = [1, 1, 2, 2, 1].map(|second| {
            snapshots.choose(&url, Timestamp::from_second(second).unwrap());
            snapshots.takes_over(&url)
        });
        assert_eq!(resets, [false, false, true, false, true]);
    }
}
