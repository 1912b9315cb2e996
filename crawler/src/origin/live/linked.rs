//! Follows a link with the cookies of the page that has it, where that matters.
//!
//! A page is fetched without them, since a reader of the archive comes to it with none, and it has
//! to set its own. A download gets no such chance, and many are given only within the session of
//! the page that links to them.

use std::io;

use leanwarc_archive::{MediaKind, Record, Store};
use url::Url;

use crate::origin::live::client::{Client, Download};

const PAGE_ENDINGS: [&str; 12] = [
    "action", "asp", "aspx", "cfm", "cgi", "do", "htm", "html", "jsp", "php", "shtml", "xhtml",
];
const DOWNLOAD_WORDS: [&str; 4] = ["attachment", "download", "export", "getfile"];

type Outcome = Result<[Record; 2], String>;

fn looks_like_download(url: &Url) -> bool {
    let target = url[url::Position::BeforePath..].to_ascii_lowercase();
    let file = url
        .path()
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    file.rsplit_once('.')
        .is_some_and(|(_, ending)| !PAGE_ENDINGS.contains(&ending))
        || DOWNLOAD_WORDS.iter().any(|word| target.contains(word))
}

fn is_page(response: &Record) -> bool {
    matches!(response.status(), Some(200..300)) && response.media_kind() == MediaKind::Html
}

/// Whether the answer `with` cookies gives what the one without, which is a redirect or a refusal,
/// withholds.
fn is_better(with: &Record, without: &Record) -> bool {
    match (with.status(), without.status()) {
        (Some(200..400), Some(400..)) => true,
        (Some(200..300), _) => !is_page(with),
        (Some(300..400), _) => with.header("location") != without.header("location"),
        _ => false,
    }
}

/// Fetches for `download`, which has no cookies. `linked` are the headers that a click on the link
/// would send. Only one answer is recorded, so that replay cannot choose the refusal.
pub(super) async fn fetch_linked(
    client: &Client,
    download: Download<'_>,
    linked: &[(String, String)],
    store: &Store,
) -> io::Result<Outcome> {
    let head = client.head(download.url, "GET", linked);
    let as_linked = Download {
        head: &head,
        ..download
    };
    if looks_like_download(download.url) {
        let with = client.fetch(as_linked, store).await?;
        if !with.as_ref().is_ok_and(|[response, _]| is_page(response)) {
            return Ok(with);
        }
        let without = client.fetch(download, store).await?;
        return Ok(
            if without
                .as_ref()
                .is_ok_and(|[response, _]| response.status() < Some(400))
            {
                without
            } else {
                with
            },
        );
    }
    let without = match client.fetch(download, store).await? {
        Ok(records) if matches!(records[0].status(), Some(300..=303 | 307 | 308 | 400..=419)) => {
            records
        }
        outcome => return Ok(outcome),
    };
    let with = client.fetch(as_linked, store).await?.ok();
    Ok(Ok(with
        .filter(|[with, _]| is_better(with, &without[0]))
        .unwrap_or(without)))
}
