//! What all measures of an evaluation share.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::Digest;
use leanwarc_crawler::Effort;
use leanwarc_eval::{Input, Method, Report, Status, Unmeasured};
use leanwarc_filters::Filters;
use parking_lot::Mutex;

use crate::context::config::Config;
use crate::context::run_context::RunContext;
use crate::context::software::now;
use crate::evaluate::forms::digest_of;
use crate::evaluate::machine;
use crate::evaluate::measures::Measures;
use crate::filter_check::policy::FilterPolicy;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::prune::outlines::Outlines;
use crate::prune::table::ScriptTable;
use crate::state::checkpoint::InputDigests;
use crate::write::archive::WrittenArchive;

/// What an evaluation measures, beyond what a run does.
#[derive(Clone)]
pub struct Plan {
    /// The filters of the arm `own-lists`.
    pub own_filters: Arc<Filters>,
    /// How often each arm's capture is timed.
    pub repeats: u32,
    /// The simulated time of a round trip.
    pub latency: Duration,
    /// The simulated bandwidth, unless it has no limit.
    pub bytes_a_second: Option<u64>,
    /// How many reader visits each comparison of a page has. With none, there are no screenshots
    /// either.
    pub visits: u32,
    /// The seed of those visits, and of the resampling.
    pub seed: u64,
    /// Whether there is also an arm for each other level of pruning, and one that fires each handler once.
    pub compares_levels: bool,
    /// The commit that the program was built from, if that is known.
    pub commit: Option<&'static str>,
}

/// The pages of a run as they were before its own pruning and verifying.
pub(crate) struct EarlierPages {
    pub loaded: PageTable,
    pub explored: PageTable,
}

/// A run whose archive is written.
pub(crate) struct Subject<'a> {
    pub config: &'a Config,
    pub run: &'a RunContext<'a>,
    pub pages: &'a PageTable,
    pub policy: &'a FilterPolicy,
    pub written: &'a WrittenArchive,
    pub scripts: Option<&'a ScriptTable>,
    pub outlines: &'a Outlines,
    /// Only if other levels are to be compared.
    pub earlier_pages: Option<EarlierPages>,
    /// The seeds of its recording, if it has made that itself.
    pub seeds: Vec<String>,
}

/// The measures of one evaluation.
pub(super) struct Evaluator<'a> {
    pub plan: &'a Plan,
    pub config: &'a Config,
    pub run: &'a RunContext<'a>,
    pub subject: &'a Subject<'a>,
    pub measures: &'a Measures,
    /// Hashes the archive's bodies and the browser's version. What was measured with others is not
    /// taken up.
    pub digest: Digest,
    unmeasured: Mutex<Vec<Unmeasured>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        plan: &'a Plan,
        measures: &'a Measures,
    ) -> io::Result<Self> {
        let browser = format!("{:?}", subject.run.browsers.product);
        let digest = digest_of(&subject.written.sink.draft.records, &browser)?;
        Ok(Self {
            plan,
            config: subject.config,
            run: subject.run,
            subject,
            measures,
            digest,
            unmeasured: Mutex::default(),
        })
    }

    /// The pages that a browser shows, with their places.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &PageRow)> {
        self.subject.pages.shown()
    }

    pub fn note_unmeasured(&self, page: usize, measure: &str, reason: String) {
        let row = &self.subject.pages.rows()[page];
        if row.facts.is_shown {
            self.run.progress.warn(&format!(
                "{} lacks the measure {measure:?}: {reason}",
                row.url()
            ));
        }
        let is_failure = row.facts.is_shown || row.outcome().0 == Status::Failed;
        self.unmeasured.lock().push(Unmeasured {
            page,
            url: row.url().to_string(),
            measure: measure.into(),
            reason,
            is_failure,
        });
    }

    /// In the order of their pages.
    pub fn into_unmeasured(self) -> Vec<Unmeasured> {
        let mut rows = self.unmeasured.into_inner();
        rows.sort_by_key(|row| row.page);
        rows
    }

    pub fn method(&self, report: &Report) -> io::Result<Method> {
        let files = report
            .inputs
            .iter()
            .filter(|input| Path::new(&input.path).is_file());
        let digest = |input: &Input| {
            Ok((
                input.path.clone(),
                Digest::of_stream(fs_err::File::open(&input.path)?)?.to_string(),
            ))
        };
        let plan = self.plan;
        let exploring = &self.config.exploring;
        let has_limit = exploring
            .effort
            .is_some_and(|effort| effort != Effort::Once);
        let explore_seconds = has_limit.then_some(exploring.time.as_secs());
        Ok(Method {
            command: self.config.folder.command.clone(),
            commit: plan.commit.map(Into::into),
            inputs: files.map(digest).collect::<io::Result<_>>()?,
            date: now().to_string(),
            seed: plan.seed,
            seeds: self.subject.seeds.clone(),
            recording: InputDigests::of(&self.run.recording().records())?
                .decoded
                .to_string(),
            repeats: plan.repeats,
            visits: plan.visits,
            latency_ms: plan.latency.as_secs_f64() * 1000.0,
            bytes_a_second: plan.bytes_a_second,
            workers: self.run.browsers.size,
            explore_seconds,
            machine: machine::this_one(),
        })
    }
}
