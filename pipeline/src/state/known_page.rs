//! What the verdicts keep of a page, so that a later run which finds it unchanged has less to do.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;

use leanwarc_archive::{Blob, Digest, Record};
use leanwarc_crawler::{Page, RecordId, Recording, Use};
use leanwarc_filters::Rule;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::pages::results::{PageKeys, Spared};

/// A response, in a form that a run with other records can look up.
#[derive(Serialize, Deserialize)]
pub(crate) struct KnownResponse {
    pub url: Url,
    /// Whether its request was no `GET`.
    pub is_sent: bool,
    purpose: Use,
    /// A hash of its status, its `Location` and its body. A picture or a style may change, and has none.
    content: Option<u64>,
    /// That of the likeliest capture of its URL, if that was another. A poll has several answers.
    rival: Option<u64>,
}

/// Responses, each with what a page wanted it for.
pub(crate) type Served = BTreeSet<(RecordId, Use)>;

fn content_of(record: &Record) -> u64 {
    let status = record.status().unwrap_or_default();
    let location = record.header("location").unwrap_or_default();
    Digest::of(format!("{status} {location} {}", record.payload.digest).as_bytes()).short()
}

impl KnownResponse {
    pub fn all(served: &Served, page: &Page, recording: &Recording) -> io::Result<Vec<Self>> {
        let mut all = Vec::new();
        for &(id, purpose) in served {
            let record = recording.record(id)?;
            let Some(url) = record.url() else { continue };
            let may_change = purpose == Use::Other && !record.is_script();
            let mut own = Self {
                is_sent: recording.find_sent(&url)?.contains(&id),
                content: (!may_change).then(|| content_of(&record)),
                rival: None,
                url,
                purpose,
            };
            if let Some(content) = own.content {
                let likeliest = own.captures(page, recording)?.first().map(|first| first.1);
                own.rival = likeliest.filter(|other| *other != content);
            }
            all.push(own);
        }
        Ok(all)
    }

    /// The captures that may answer its request on `page`, each with its content, the likeliest first.
    fn captures(&self, page: &Page, recording: &Recording) -> io::Result<Vec<(RecordId, u64)>> {
        let (chosen, others) = if self.is_sent {
            (None, recording.find_sent(&self.url)?)
        } else {
            let chosen = recording.find(&self.url, page)?;
            (chosen, recording.find_exact(&self.url)?)
        };
        let mut ranked = Vec::new();
        for id in chosen.into_iter().chain(others) {
            let record = recording.record(id)?;
            let apart = record.date().unwrap_or_default().duration_since(page.date);
            ranked.push(((Some(id) != chosen, apart.abs()), id, content_of(&record)));
        }
        ranked.sort();
        Ok(Vec::from_iter(
            ranked.into_iter().map(|(_, id, content)| (id, content)),
        ))
    }

    /// The responses of `recording` that are the same as the `known` ones. `None` if one is not there, or
    /// if `page` would get other code or data in its place.
    pub fn find_all(
        known: &[Self],
        page: &Page,
        recording: &Recording,
    ) -> io::Result<Option<Served>> {
        let mut served = Served::new();
        for own in known {
            let captures = own.captures(page, recording)?;
            let expected = own.rival.or(own.content);
            let is_known = |first: &(RecordId, u64)| expected.is_none_or(|own| own == first.1);
            let mut same = captures
                .iter()
                .filter(|(_, content)| own.content.is_none_or(|own| own == *content));
            match same.next() {
                Some((id, _)) if captures.first().is_some_and(is_known) => {
                    served.insert((*id, own.purpose))
                }
                _ => {
                    tracing::debug!("{}: {} has changed", page.url, own.url);
                    return Ok(None);
                }
            };
        }
        Ok(Some(served))
    }
}

/// Whether each of the records at `ids` has the content of a `known` response.
pub(crate) fn are_among<'a>(
    ids: impl IntoIterator<Item = RecordId>,
    known: impl IntoIterator<Item = &'a KnownResponse>,
    recording: &Recording,
) -> io::Result<bool> {
    let contents: HashSet<_> = known.into_iter().flat_map(|own| own.content).collect();
    for id in ids {
        let record = recording.record(id)?;
        if !contents.contains(&content_of(&record)) {
            tracing::debug!("{:?} is new to its page", record.target_uri());
            return Ok(false);
        }
    }
    Ok(true)
}

/// How the exploring of a page has ended.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Finished,
    /// It had more controls than exploring may try.
    CutShort,
    /// It had too little to gain.
    PassedOver,
}

/// What the first visit of a recorded page and the check of its filters have come to.
#[derive(Serialize, Deserialize)]
pub(crate) struct Screening {
    /// The digest of the settings and the filter lists.
    pub settings: Digest,
    /// What its first load was served.
    pub served: Vec<KnownResponse>,
    pub spared: Vec<Spared>,
    /// The blocked requests that had an answer in the recording.
    pub blocked: BTreeMap<Url, Rule>,
    /// Those answers, and what they have loaded.
    pub unused: Vec<KnownResponse>,
    /// For each URL that only blocked scripts have asked for, the URLs that led to it.
    pub initiators: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct KnownPage {
    /// See [`name_of`](Self::name_of).
    pub name: String,
    /// `None` if its first visit has not listed its controls.
    pub keys: Option<PageKeys>,
    pub document: Blob,
    pub ending: Ending,
    /// The scripts that ran on it.
    pub scripts: Vec<Blob>,
    /// What it loaded beyond its first load.
    pub loaded: Vec<KnownResponse>,
    /// What it asked for in vain beyond its first load, and why.
    pub missed: BTreeMap<Url, String>,
    /// `None` in a crawl.
    pub screening: Option<Screening>,
}

impl KnownPage {
    /// What tells a page from all others, and from its own versions.
    pub fn name_of(url: &Url, document: Blob) -> String {
        format!("{url} {:x}", document.digest.short())
    }

    /// What it has loaded beyond its first load, as `page` has that in `recording`. `None` if any code
    /// or data is other than it was, or is there and was not.
    pub fn find_loaded(&self, page: &Page, recording: &Recording) -> io::Result<Option<Served>> {
        for url in self.missed.keys() {
            if recording.find_near(url, page)?.is_some() {
                return Ok(None);
            }
        }
        KnownResponse::find_all(&self.loaded, page, recording)
    }
}
