//! Records live pages once, with nothing blocked or cut, so that all arms can run against the same responses.

use std::path::PathBuf;

use leanwarc_archive::parse_timestamp14;
use leanwarc_crawler::{Origin, Page};
use leanwarc_eval::{Limit, Missing, Status};
use serde::Deserialize;
use url::Url;

use crate::output::{finished_with_failures, read_report, warcs_of};
use crate::pages::PageRun;
use crate::run::{Purpose, run_for};
use crate::{Error, Options, Progress, Source};

/// What the report of the recording says.
#[derive(Deserialize)]
pub(crate) struct Recorded {
    pages: Vec<RecordedPage>,
    pub stopped_by: Option<Limit>,
    pub left_out: Vec<Missing>,
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct RecordedPage {
    url: Url,
    timestamp: String,
    status: Status,
    reason: Option<String>,
}

/// Crawls `source` into a folder of the output, unless that is done.
pub(crate) async fn record(source: &Source, options: &Options, progress: &dyn Progress) -> Result<Recorded, Error> {
    let dir = options.output.join("recording");
    if finished_with_failures(&dir).is_none() {
        let options = Options {
            output: dir.clone(),
            resume: true,
            filters: None,
            coverage: None,
            prune: None,
            verify: false,
            wacz: false,
            remainder: None,
            ..options.clone()
        };
        Box::pin(run_for(Purpose::Record, source, &options, progress)).await?;
    }
    Ok(Recorded { files: warcs_of(&dir)?, ..read_report(&dir)? })
}

impl Recorded {
    /// Its pages, those that failed too.
    pub fn pages(&self, origin: &Origin) -> Vec<PageRun> {
        let run = |row: &RecordedPage| {
            let page = Page { url: row.url.clone(), date: parse_timestamp14(&row.timestamp).unwrap_or_default() };
            let fault = row.reason.clone().filter(|_| row.status == Status::Failed);
            let document = origin.recording.lookup(&page.url, &page);
            PageRun { fault, ..PageRun::at(page, document) }
        };
        self.pages.iter().map(run).collect()
    }
}
