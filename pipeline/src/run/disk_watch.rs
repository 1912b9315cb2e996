//! Tells the user when a crawl waits for disk space.

use std::time::Duration;

use leanwarc_eval::Bytes;

use crate::context::progress::Progress;
use crate::context::source::Source;

const PERIOD: Duration = Duration::from_millis(500);

/// Does `work`, and meanwhile says when the downloads from `source` wait for disk space, and when
/// they go on.
pub(crate) async fn watching_disk<T>(
    source: &Source,
    progress: &dyn Progress,
    work: impl Future<Output = T>,
) -> T {
    let mut work = Box::pin(work);
    let Some(crawl) = source.crawl() else {
        return work.await;
    };
    let mut was_short = false;
    loop {
        if let Ok(outcome) = tokio::time::timeout(PERIOD, &mut work).await {
            return outcome;
        }
        let shortage = crawl.network.room.shortage();
        match shortage {
            Some((free, needed)) if !was_short => progress.warn(&format!(
                "paused: the disk has {} free, and the crawl goes on when it has {}. Free some space, or lower --min-free-space",
                Bytes(free),
                Bytes(needed)
            )),
            None if was_short => progress.warn("the disk has room again, and the crawl goes on"),
            _ => {}
        }
        was_short = shortage.is_some();
    }
}
