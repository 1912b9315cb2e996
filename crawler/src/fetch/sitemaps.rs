//! Fetches sitemaps, gzipped or not, and those that they list.

use std::collections::{HashSet, VecDeque};
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use url::Url;

use crate::context::shared::CrawlContext;
use crate::discover::sitemap::parse;
use crate::fetch::fetcher::Fetcher;

/// The protocol allows 50 MiB.
const MAX_BYTES: u64 = 64 << 20;
/// The protocol allows no index within an index, but sites have them.
const MAX_NESTING: u32 = 4;

fn text_of(mut body: impl BufRead) -> io::Result<String> {
    let mut bytes = Vec::new();
    if body.fill_buf()?.starts_with(b"\x1f\x8b") {
        MultiGzDecoder::new(body)
            .take(MAX_BYTES)
            .read_to_end(&mut bytes)?;
    } else {
        body.take(MAX_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Gives `add` each page that `sitemaps` list, and says what went wrong with them. Each URL comes
/// with whether it may have a private address.
pub async fn read_sitemaps(
    context: &Arc<CrawlContext>,
    sitemaps: Vec<(Url, bool)>,
    mut add: impl FnMut(Url, bool),
) -> Vec<String> {
    let origin = &context.origin;
    let mut known = HashSet::new();
    let mut faults = Vec::new();
    let mut open: VecDeque<_> = sitemaps
        .into_iter()
        .map(|(url, is_trusted)| (url, is_trusted, 0))
        .collect();
    while let Some((url, is_trusted, depth)) = open.pop_front() {
        if !known.insert(url.clone()) {
            continue;
        }
        let read = async {
            if depth > MAX_NESTING {
                return Err("it lies too deep among indexes".into());
            }
            let fetcher = Fetcher::of_file(context, &url);
            let arrived = fetcher
                .file(is_trusted)
                .await
                .map_err(|fault| fault.to_string())?;
            let record = origin
                .recording
                .record(arrived.id)
                .map_err(|fault| origin.note_disk_fault(fault))?;
            if let Some(status @ 300..) = record.status() {
                return Err(format!("the server answers {status}"));
            }
            let listing = parse(
                &origin
                    .store
                    .reader(record.payload)
                    .and_then(text_of)
                    .map_err(|fault| fault.to_string())?,
            );
            let urls = |names: &[String]| -> Vec<_> {
                let urls = names.iter().filter_map(|name| arrived.url.join(name).ok());
                urls.filter(|url| matches!(url.scheme(), "http" | "https"))
                    .collect()
            };
            urls(&listing.pages)
                .into_iter()
                .for_each(|page| add(page, arrived.is_trusted));
            open.extend(
                urls(&listing.sitemaps)
                    .into_iter()
                    .map(|inner| (inner, arrived.is_trusted, depth + 1)),
            );
            let is_empty = listing.pages.is_empty() && listing.sitemaps.is_empty();
            listing
                .fault
                .or(is_empty.then(|| "it lists no page".into()))
                .map_or(Ok(()), Err)
        };
        faults.extend(
            read.await
                .err()
                .map(|cause| format!("cannot read all of the sitemap {url}: {cause}")),
        );
        origin.finish(&url).await;
    }
    faults
}
