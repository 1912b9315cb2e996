//! Reads the recording that an evaluation has made of live pages.

use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::parse_timestamp14;
use leanwarc_crawler::{Page, Recording};
use leanwarc_eval::{Limit, Missing, Status};
use serde::Deserialize;
use url::Url;

use crate::error::Error;
use crate::pages::results::PageFacts;
use crate::read::pages::FoundPages;
use crate::state::finished::{read_report, warcs_of};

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

impl Recorded {
    /// Reads the finished crawl in `dir`.
    pub fn read(dir: &Path) -> Result<Self, Error> {
        Ok(Self {
            files: warcs_of(dir)?,
            ..read_report(dir)?
        })
    }

    /// Its pages, those that failed too.
    pub fn pages(&self, recording: &Recording) -> io::Result<FoundPages> {
        let mut found = FoundPages::default();
        for row in &self.pages {
            let page = Page {
                url: row.url.clone(),
                date: parse_timestamp14(&row.timestamp).unwrap_or_default(),
            };
            let fault = if row.status == Status::Failed {
                row.reason.clone()
            } else {
                None
            };
            let document = recording.find(&page.url, &page)?;
            found.to_visit.push(PageFacts {
                fault,
                ..PageFacts::new(page, document)
            });
        }
        Ok(found)
    }
}
