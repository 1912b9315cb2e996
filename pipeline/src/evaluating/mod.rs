//! `eval`: a run that goes on to measure its archive against other ways of keeping the same recording.

mod arms;
mod forms;
mod machine;
mod measures;
mod recording;
mod screenshots;
mod throughput;
mod visits;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_archive::Digest;
use leanwarc_crawler::Strategy;
use leanwarc_eval::{Evaluation, Method, PageScores, Report, Status, Summary, Unmeasured};
use leanwarc_filters::Filters;
use parking_lot::Mutex;

use self::forms::Forms;
pub(crate) use self::measures::{Measures, timed};
pub(crate) use self::recording::{Recorded, record};
use crate::finishing::{Run, Written};
use crate::observing::Observer;
use crate::output::Output;
use crate::pages::PageRun;
use crate::rewriting::now;
use crate::run::digest_of;
use crate::writing::write_new;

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
    /// How many reader visits each comparison of a page has. With none, there are no screenshots either.
    pub visits: u32,
    /// The seed of those visits, and of the resampling.
    pub seed: u64,
}

/// The measures of one evaluation.
struct Evaluator<'a> {
    plan: &'a Plan,
    run: &'a Run<'a>,
    observer: &'a Observer<'a>,
    measures: &'a Measures,
    /// Stands for the archive and the browser. What was measured with others is not taken up.
    subject: Digest,
    unmeasured: Mutex<Vec<Unmeasured>>,
}

impl Evaluator<'_> {
    /// The pages that a browser shows, with their places.
    fn shown(&self) -> impl Iterator<Item = (usize, &PageRun)> {
        self.run.pages.iter().enumerate().filter(|(_, run)| run.is_shown)
    }

    fn note_unmeasured(&self, page: usize, measure: &str, reason: String) {
        let run = &self.run.pages[page];
        if run.is_shown {
            self.run.progress.warn(&format!("{} lacks the measure {measure:?}: {reason}", run.page.url));
        }
        let is_failure = run.is_shown || run.outcome().0 == Status::Failed;
        let row = Unmeasured { page, url: run.page.url.to_string(), measure: measure.into(), reason, is_failure };
        self.unmeasured.lock().push(row);
    }

    fn method(&self, seeds: Vec<String>) -> Method {
        let (plan, options) = (self.plan, self.run.options);
        Method {
            command: options.command.clone(),
            date: now().to_string(),
            seed: plan.seed,
            seeds,
            recording: digest_of(&self.run.setting.origin.recording.records()).to_string(),
            repeats: plan.repeats,
            visits: plan.visits,
            latency_ms: plan.latency.as_secs_f64() * 1000.0,
            bytes_a_second: plan.bytes_a_second,
            workers: self.observer.pool.size,
            explore_seconds: if let Some(Strategy::Full(budget)) = options.explore {
                Some(budget.as_secs())
            } else {
                None
            },
            machine: machine::this_one(),
        }
    }
}

/// Measures a run whose archive is written, and writes the other arms, the pictures and the tables.
pub(crate) async fn evaluate(
    (plan, measures): (&Plan, &Measures),
    seeds: Vec<String>,
    run: &Run<'_>,
    observer: &Observer<'_>,
    (report, written): (&mut Report, Written),
    output: &mut Output,
) -> io::Result<()> {
    let subject = Digest::of(format!("{} {:?}", written.bodies, run.browser).as_bytes());
    let evaluator = Evaluator { plan, run, observer, measures, subject, unmeasured: Mutex::default() };
    for (at, page) in run.pages.iter().enumerate().filter(|(_, page)| !page.is_shown) {
        let reason = page.outcome().1.unwrap_or("it is a download, which no browser shows");
        evaluator.note_unmeasured(at, "all but storage", reason.into());
    }
    let (storage, own_screen) = evaluator.write_arms(report, written, output).await?;
    let trials = evaluator.time_captures(own_screen).await?;
    let (folder, mut pages) = (output.path(screenshots::FOLDER)?, vec![PageScores::default(); run.pages.len()]);
    if plan.visits > 0 {
        let forms = Forms::open(run.setting, &output.dir, report)?;
        evaluator.score_visits(&forms, &mut pages).await?;
        evaluator.score_screenshots(&forms, &mut pages, &folder).await?;
    }
    pages.iter_mut().for_each(PageScores::raise_alarms);

    let (method, stages) = (evaluator.method(seeds), measures.stage_costs(run.options));
    let mut unmeasured = evaluator.unmeasured.into_inner();
    unmeasured.sort_by_key(|row| row.page);
    let mut evaluation = Evaluation { method, summary: Summary::default(), storage, trials, stages, pages, unmeasured };
    evaluation.summarise(&report.pages);
    report.evaluation = Some(evaluation);
    let folder = output.path("csv")?;
    std::fs::create_dir(&folder)?;
    report.to_csv()?.into_iter().try_for_each(|(name, table)| write_new(&folder.join(format!("{name}.csv")), &table))
}
