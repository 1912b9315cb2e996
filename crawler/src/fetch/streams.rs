//! Stores one whole rendition of each HLS and DASH stream.
//!
//! A player chooses its rendition by the reader's network and screen. So a manifest is trimmed to
//! what is stored, both for our own browser and in the archive.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use leanwarc_archive::{Blob, Record};
use url::Url;

use crate::context::shared::CrawlContext;
use crate::context::streams::{StoredStream, StreamCut};
use crate::fetch::fetcher::Fetcher;
use crate::fetch::player::Player;
use crate::fetch::stream_plan::StreamPlan;
use crate::manifest::kind::is_manifest;
use crate::manifest::rendition::Segment;
use crate::origin::live::network::Network;
use crate::origin::request::{Page, RecordId};

const SEGMENTS_AT_ONCE: u64 = 6;
/// After so many segments in a row have failed, the others are not tried.
const MAX_FAILURES: usize = 24;

/// The fetching of one stream.
struct StreamFetcher<'a> {
    id: RecordId,
    url: Url,
    network: &'a Network,
    fetcher: Fetcher<'a>,
}

/// The body that a page's player gets for a response, if that is a manifest which has to be trimmed.
pub(crate) async fn shown_manifest(
    context: &Arc<CrawlContext>,
    page: &Page,
    id: RecordId,
    record: &Record,
    may_fetch: bool,
) -> io::Result<Option<Blob>> {
    if let Some(stream) = StreamFetcher::new(context, page, id, record, &[], may_fetch)?
        && !context.streams.trimmed.lock().contains_key(&id)
        && let Ok(plan) = stream.plan().await?
    {
        plan.trim(f64::INFINITY, None, &stream.fetcher)?;
    }
    Ok(context.streams.trimmed(id).map(|trimmed| trimmed.body))
}

/// Stores the stream of each manifest among the responses that a live `page` has got, and gives the
/// segments. Unless it `may_fetch`, it only finds out what is stored already. Only a crawl has
/// streams.
pub async fn store_streams(
    context: &Arc<CrawlContext>,
    page: &Page,
    mut got: Vec<RecordId>,
    may_fetch: bool,
) -> io::Result<Vec<RecordId>> {
    let mut segments = Vec::new();
    if context.origin.crawl_network().is_none() {
        return Ok(segments);
    }
    // A master playlist then comes before those that it names.
    got.sort_unstable();
    for &id in &got {
        let record = context.origin.recording.record(id)?;
        if let Some(stream) = StreamFetcher::new(context, page, id, &record, &got, may_fetch)?
            && !context.streams.members.lock().contains(&id)
        {
            let once = Arc::clone(context.streams.stored.lock().entry(id).or_default());
            once.get_or_try_init(|| stream.store(&mut segments)).await?;
        }
    }
    Ok(segments)
}

impl<'a> StreamFetcher<'a> {
    /// `None` unless `record` is a manifest of a live crawl. The page has `got` those responses.
    fn new(
        context: &'a Arc<CrawlContext>,
        page: &Page,
        id: RecordId,
        record: &Record,
        got: &[RecordId],
        may_fetch: bool,
    ) -> io::Result<Option<Self>> {
        let network = context.origin.crawl_network();
        let network = network.filter(|_| is_manifest(record));
        let Some((network, url)) = network.and_then(|own| Some((own, record.url()?))) else {
            return Ok(None);
        };

        let mut fetcher = Fetcher::new(context, page.clone());
        fetcher.player = Some(Player::new(
            id,
            &url,
            got,
            may_fetch,
            &context.origin.recording,
        )?);
        fetcher.add_cookies_of([id])?;
        Ok(Some(Self {
            id,
            url,
            network,
            fetcher,
        }))
    }

    async fn plan(&self) -> io::Result<Result<StreamPlan, String>> {
        StreamPlan::read(self.id, &self.url, &self.fetcher, self.network.max_body).await
    }

    /// Adds the responses for its segments to `got`.
    async fn store(&self, got: &mut Vec<RecordId>) -> io::Result<StoredStream> {
        let mut stream = StoredStream {
            url: self.url.clone(),
            rendition: None,
            seconds: 0.0,
            segments: 0,
            bytes: 0,
            cut: None,
            fault: None,
        };
        match self.plan().await? {
            Ok(plan) => {
                self.fetcher
                    .learn_from_player(plan.segments.iter().map(|segment| &segment.url))?;
                stream.cut = plan.is_live.then_some(StreamCut::Live);
                let end = self.fetch_all(&plan.segments, &mut stream, got).await?;
                let untrimmed = plan.trim(end, stream.cut, &self.fetcher)?;
                stream.seconds = (plan.seconds.min(end) * 1000.0).round() / 1000.0;
                stream.rendition = plan.rendition;
                stream.fault = plan.fault.or(stream.fault).or(untrimmed);
            }
            Err(cause) => stream.fault = Some(cause),
        }
        Ok(stream)
    }

    /// Fetches `segments` in their order, up to a limit. Gives the second at which the stream ends.
    async fn fetch_all(
        &self,
        segments: &[Segment],
        stream: &mut StoredStream,
        got: &mut Vec<RecordId>,
    ) -> io::Result<f64> {
        let mut rest = segments;
        let mut largest = 1;
        let mut failures_in_a_row = 0;
        let mut first_fault = None;
        let mut end = f64::INFINITY;
        while let Some(next) = rest.first() {
            let room = self.network.max_body.saturating_sub(stream.bytes) / largest;
            let is_late = self.network.time_left() == Some(Duration::ZERO);
            // Without the first segment of each track, nothing would play.
            let firsts = rest.partition_point(|segment| segment.start <= 0.0);
            if firsts == 0 && (room == 0 || is_late) {
                stream.cut = Some(if is_late {
                    StreamCut::Time
                } else {
                    StreamCut::Length
                });
                end = next.start;
                break;
            }
            if failures_in_a_row >= MAX_FAILURES {
                break;
            }
            let count = if firsts > 0 { firsts as u64 } else { room };
            let batch;
            (batch, rest) = rest.split_at(rest.len().min(count.min(SEGMENTS_AT_ONCE) as usize));
            for outcome in join_all(batch.iter().map(|segment| self.fetch(segment))).await {
                match outcome? {
                    Ok((id, len)) => {
                        got.push(id);
                        (stream.segments, stream.bytes) = (stream.segments + 1, stream.bytes + len);
                        (largest, failures_in_a_row) = (largest.max(len), 0);
                    }
                    Err(cause) => {
                        first_fault.get_or_insert(cause);
                        failures_in_a_row += 1;
                    }
                }
            }
        }
        let due = segments.len() - if end.is_finite() { rest.len() } else { 0 };
        let lacking = due - stream.segments;
        stream.fault =
            first_fault.map(|cause| format!("it lacks {lacking} of {due} segments, first {cause}"));
        Ok(end)
    }

    /// The response for a segment and its size, or else its URL and what is wrong.
    async fn fetch(&self, segment: &Segment) -> io::Result<Result<(RecordId, u64), String>> {
        let failed = |cause: String| Ok(Err(format!("{}: {cause}", segment.url)));
        let id = match self.fetcher.segment(&segment.url).await {
            Ok(arrived) => arrived.id,
            Err(stop) => return failed(stop.to_string()),
        };
        let record = self.fetcher.context.origin.recording.record(id)?;
        match record.status().unwrap_or_default() {
            _ if record.is_truncated() => failed("only a part of it is stored".into()),
            200 => Ok(Ok((id, record.payload.len))),
            status => failed(format!("the server answers {status}")),
        }
    }
}
