//! Writes the records that nothing can alter or drop, in a thread of its own, while pages are still
//! being visited.
//!
//! Once the file is synced, the staged copy of each body is deleted, and whoever needs that body reads
//! it from the WARC. Scripts, documents, data and unused records follow at the end of the run.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use leanwarc_archive::{MediaKind, Record, RecordType, essence};
use leanwarc_crawler::{CrawlContext, RecordId, Use, is_manifest};

use crate::context::run_context::Used;
use crate::write::draft::DraftItem;
use crate::write::sink::ArchiveSink;

/// How soon the thread notices that it is to stop.
const POLL: Duration = Duration::from_millis(100);

/// Which records a run can write before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finality {
    /// All of them, since it alters and drops nothing.
    Everything,
    /// The images, fonts, styles, media and downloads that a page has used.
    UsedParts,
}

impl Finality {
    /// Whether a response that no filter can drop will also not be altered, going by its type.
    pub fn is_unalterable(self, response: &Record) -> bool {
        // A redirect keeps its place among the documents of its URL, which tells replay in which
        // order they came.
        let may_be_code =
            response.media_kind() != MediaKind::Other || response.content_type().is_empty();
        let may_change = may_be_code || is_manifest(response);
        self == Self::Everything || (!may_change && matches!(response.status(), Some(200..300)))
    }

    /// Whether a response that a page has used for `purpose` can be written now.
    fn is_final(self, response: &Record, purpose: Use) -> bool {
        // Browsers refuse to run these. Other data waits, so that the answers to a poll stay in
        // their order.
        let is_media = ["image/", "audio/", "video/"]
            .iter()
            .any(|kind| essence(response.content_type()).starts_with(kind));
        self.is_unalterable(response) && (purpose == Use::Other || is_media)
    }
}

/// The thread. It stops when this is dropped.
pub(crate) struct Stream {
    thread: Option<JoinHandle<io::Result<ArchiveSink>>>,
    is_cancelled: Arc<AtomicBool>,
}

struct StreamWriter {
    crawl: Arc<CrawlContext>,
    sink: ArchiveSink,
    finality: Finality,
    is_cancelled: Arc<AtomicBool>,
    /// With [`Finality::Everything`], how many records have been looked at.
    passed: usize,
}

impl Stream {
    /// Gives `sink` to a new thread, which writes what is final among the responses that are sent
    /// to it.
    pub fn start(
        sink: ArchiveSink,
        crawl: &Arc<CrawlContext>,
        finality: Finality,
    ) -> io::Result<(Self, Sender<Used>)> {
        let (sender, receiver) = mpsc::channel();
        let is_cancelled = Arc::<AtomicBool>::default();
        let mut writer = StreamWriter {
            crawl: Arc::clone(crawl),
            sink,
            finality,
            is_cancelled: Arc::clone(&is_cancelled),
            passed: 0,
        };
        let thread =
            std::thread::Builder::new().spawn(move || match writer.write_all(&receiver) {
                Ok(()) => Ok(writer.sink),
                // The next step to be saved then stops the run.
                Err(fault) => Err(io::Error::other(writer.crawl.origin.note_disk_fault(fault))),
            })?;
        Ok((
            Self {
                thread: Some(thread),
                is_cancelled,
            },
            sender,
        ))
    }

    /// Waits until all that was sent is written, and gives the sink back. The sender must have been
    /// dropped.
    pub async fn finish(mut self) -> io::Result<ArchiveSink> {
        while self
            .thread
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
        {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        let outcome = self.thread.take().and_then(|thread| thread.join().ok());
        outcome.unwrap_or_else(|| {
            Err(io::Error::other(
                "the thread that writes the archive has failed",
            ))
        })
    }
}

impl Drop for Stream {
    /// The output's lock must outlast the thread, or a run that resumes might write beside it.
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl StreamWriter {
    fn write_all(&mut self, receiver: &Receiver<Used>) -> io::Result<()> {
        let crawl = Arc::clone(&self.crawl);
        let recording = &crawl.origin.recording;
        loop {
            let used = match receiver.recv_timeout(POLL) {
                Ok(used) => used,
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            let ids = self.final_among(used)?;
            let is_cancelled = || self.is_cancelled.load(Ordering::Relaxed);
            let ids = ids.into_iter().take_while(|_| !is_cancelled()).flatten();
            self.sink.write(
                ids.map(|id| DraftItem::new(recording.record(id)?, Some(id), recording)),
                || {},
            )?;
            if is_cancelled() {
                return Ok(());
            }
        }
    }

    /// The responses that can be written now, each with its request, in the order of the recording.
    fn final_among(&mut self, used: Used) -> io::Result<BTreeSet<Vec<RecordId>>> {
        let recording = &self.crawl.origin.recording;
        let mut ready = Vec::new();
        if self.finality == Finality::Everything {
            let count = recording.count();
            ready.extend(
                (self.passed..count)
                    .map(RecordId)
                    .filter(|id| !self.sink.has_written(*id)),
            );
            self.passed = count;
        } else {
            for (id, purpose) in used
                .into_iter()
                .filter(|(id, _)| !self.sink.has_written(*id))
            {
                let response = recording.record(id)?;
                // Whether a revisit of the inputs stays one is known only at the end.
                let was_revisit = response
                    .as_read
                    .as_ref()
                    .is_some_and(|exact| exact.is(RecordType::Revisit));
                if self.finality.is_final(&response, purpose)
                    && !was_revisit
                    && !links_to_others(&response, recording.request(id)?.as_ref())
                {
                    ready.push(id);
                }
            }
        }
        let with_partner = |id: RecordId| match recording.partner(id) {
            Some(partner) => vec![id.min(partner), id.max(partner)],
            None => vec![id],
        };
        Ok(ready.into_iter().map(with_partner).collect())
    }
}

/// Whether a response or its request names a third record, whose ID would change if that were
/// altered.
fn links_to_others(response: &Record, request: Option<&Record>) -> bool {
    let pair = || [response].into_iter().chain(request);
    let mut links = pair().flat_map(Record::linked_ids);
    links.any(|link| pair().all(|record| record.record_id() != link))
}

#[cfg(test)]
mod tests {
    use leanwarc_archive::Head;

    use super::*;

    #[test]
    fn only_what_cannot_be_code_is_written_early() {
        for (status, content_type, purpose, expect) in [
            (200, "image/png", Use::Other, true),
            (200, "font/woff2", Use::Other, true),
            (200, "application/pdf", Use::Other, true),
            (206, "Video/MP4", Use::Data, true),
            (200, "application/json", Use::Data, false),
            (200, "text/plain", Use::Script, false),
            (200, "text/javascript", Use::Other, false),
            (200, "text/html", Use::Other, false),
            (200, "", Use::Other, false),
            (302, "image/png", Use::Other, false),
        ] {
            let head = Head::status(status).with("Content-Type", content_type);
            let response = Record::response(
                "http://a.test/",
                Default::default(),
                head,
                Default::default(),
            );
            assert_eq!(
                Finality::UsedParts.is_final(&response, purpose),
                expect,
                "{status} {content_type}"
            );
        }
    }
}
