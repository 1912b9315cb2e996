//! The three forms in which an evaluation shows each page.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use leanwarc_archive::{Digest, RecordType, Records};
use leanwarc_crawler::{CrawlContext, Origin, Recording, VisitOptions};
use leanwarc_eval::{Arm, Report};
use url::Url;

use crate::compare::state::place;
use crate::error::Error;
use crate::read::finished_archive::read_resolved;

/// The folder of the output that holds the archives of the other arms.
pub(super) const ARMS_FOLDER: &str = "arms";
/// How many further loads of a reference may be made to explain a difference.
pub(super) const FURTHER_LOADS: i64 = 2;

/// An archive, and how it is shown.
#[derive(Clone)]
pub(super) struct Form {
    pub context: Arc<CrawlContext>,
    pub options: VisitOptions,
}

/// Hashes `terms`, and the body of each of `records` but for those about their files.
pub(super) fn digest_of(records: &Records, terms: &str) -> io::Result<Digest> {
    let mut digest = Digest::of(terms.as_bytes());
    for found in records.scan() {
        let (_, record) = found?;
        if !record.is(RecordType::Warcinfo) {
            digest = Digest::of(format!("{digest} {}", record.payload.digest).as_bytes());
        }
    }
    Ok(digest)
}

impl Form {
    /// The archive in `dir`, read back from its files, with the pins that those hold.
    pub fn stored(recording: &CrawlContext, dir: &Path) -> Result<Self, Error> {
        let store = recording.origin.store.clone();
        let records = read_resolved(dir, &store)?;
        let origin = Origin::archive(Recording::new(&records)?, store);
        Ok(Self {
            context: CrawlContext::new(origin, recording.profile.clone()),
            options: VisitOptions::default(),
        })
    }

    pub fn with(&self, change: impl FnOnce(VisitOptions) -> VisitOptions) -> Self {
        Self {
            context: Arc::clone(&self.context),
            options: change(self.options.clone()),
        }
    }
}

pub(super) struct Forms {
    /// The recording, with pins added as it is served.
    pub baseline: Form,
    /// The two others are read back from their files, and have the pins that those hold.
    pub filtered: Form,
    pub pruned: Form,
    /// The places of the requests that are meant to fail.
    pub dropped: HashSet<String>,
}

impl Forms {
    pub fn open(recording: &Arc<CrawlContext>, dir: &Path, report: &Report) -> Result<Self, Error> {
        let stored = |dir: &Path| Form::stored(recording, dir);
        let rules = report
            .dropped
            .iter()
            .map(|record| &record.filtered)
            .chain(report.pages.iter().flat_map(|page| &page.blocked));
        Ok(Self {
            baseline: Form {
                context: Arc::clone(recording),
                options: VisitOptions {
                    pinned: true,
                    ..VisitOptions::default()
                },
            },
            filtered: stored(&dir.join(ARMS_FOLDER).join(Arm::AllLists.name()))?,
            pruned: stored(dir)?,
            dropped: rules
                .filter_map(|rule| Some(place(&Url::parse(&rule.url).ok()?).into()))
                .collect(),
        })
    }

    /// A visit that could not read a body has seen less than there is.
    pub fn check_disk(&self) -> io::Result<()> {
        [&self.baseline, &self.filtered, &self.pruned]
            .iter()
            .try_for_each(|form| form.context.origin.check_disk())
    }
}
