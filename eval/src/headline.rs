//! The headline of an evaluation: what each arm saves, breaks and costs, against the baseline.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::statistics::Bootstrap;
use crate::{
    Arm, Behaviour, Breakdown, Cost, Estimate, Evaluation, LayoutScore, PictureScore, Report,
    Status,
};

/// Resampling fewer pages than this gives intervals that are too narrow.
const MIN_PAGES: usize = 10;
/// With more of its CPU time taken by other programs, a machine counts as busy.
const MOST_OTHER_LOAD: f64 = 0.15;

/// The compressed script bytes that pruning has removed on account of one page.
#[derive(Clone, Copy, Debug, Default)]
pub struct Removed {
    /// By cutting functions, and the declarations that only those name.
    pub functions: f64,
    /// By then removing comments and white space.
    pub white_space: f64,
}

/// One reader's visit to an arm, against the same input to the baseline.
#[derive(Clone, Debug)]
pub struct ArmVisit {
    /// The place of its page in the report.
    pub page: usize,
    /// Its number, from 1.
    pub visit: u32,
    /// What went wrong in it.
    pub behaviour: Behaviour,
    /// How its elements differ.
    pub layout: LayoutScore,
}

/// All that was measured of one arm.
#[derive(Clone, Debug, Default)]
pub struct MeasuredArm {
    /// Its name.
    pub name: String,
    /// The folder of its WARC files, in the output folder.
    pub folder: String,
    /// Their bytes.
    pub stored: Breakdown,
    /// For each page, if it is pruned.
    pub removed: Vec<Removed>,
    /// What all its stages have cost, if it is pruned and that is known.
    pub cost: Option<Cost>,
    /// Its visits.
    pub visits: Vec<ArmVisit>,
    /// The score of its screenshot, for the place of each page.
    pub screenshots: Vec<(usize, PictureScore)>,
}

/// The headline figures of one arm. Shares run from 0 to 1, and are of the baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArmFigures {
    /// Its name.
    pub arm: String,
    /// The folder of its WARC files, in the output folder.
    pub folder: String,
    /// Their size.
    pub bytes: u64,
    /// The share of all bytes that it saves.
    pub saving: Option<Estimate>,
    /// The same less the remainder. Only the arm `pruned` has one.
    pub net_saving: Option<Estimate>,
    /// The share of the script bytes that it saves.
    pub js_saving: Option<Estimate>,
    /// The part of that which is removed functions.
    pub js_functions: Option<Estimate>,
    /// The part which is comments and white space.
    pub js_white_space: Option<Estimate>,
    /// How many visits it has had.
    pub visits: usize,
    /// Those that were intact.
    pub intact_visits: usize,
    /// Their share.
    pub intact: Option<Estimate>,
    /// The share of its visits whose layout never differed.
    #[serde(default)]
    pub same_layout: Option<Estimate>,
    /// The share of its pages whose screenshot does not differ.
    #[serde(default)]
    pub same_screenshot: Option<Estimate>,
    /// The mean structural similarity of those screenshots.
    #[serde(default)]
    pub ssim: Option<Estimate>,
    /// What it takes to make it: its capture, or all its stages if it is pruned.
    pub cpu_seconds_a_page: Option<Estimate>,
    /// The speed of the same.
    pub pages_a_minute: Option<Estimate>,
    /// That speed over the baseline's.
    pub relative_speed: Option<Estimate>,
}

/// The field `headline` of an evaluation's report.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Headline {
    /// The pages that did not fail.
    pub pages: usize,
    /// Why its intervals cannot be trusted, if they cannot.
    pub caveat: Option<String>,
    /// Says that the machine was busy while speeds were measured, if it was.
    #[serde(default)]
    pub busy: Option<String>,
    /// Each arm.
    pub arms: Vec<ArmFigures>,
}

struct Context<'a> {
    report: &'a Report,
    evaluation: &'a Evaluation,
    baseline: &'a Breakdown,
    bootstrap: Bootstrap,
    pages: usize,
}

impl Context<'_> {
    fn script_share(&self, removed: &[Removed], part: fn(&Removed) -> f64) -> Option<Estimate> {
        let before = self
            .baseline
            .by_page
            .iter()
            .map(|page| page.js_bytes as f64);
        self.bootstrap.ratio(removed.iter().map(part).zip(before))
    }

    /// Its CPU seconds a page, its pages a minute, and those over the baseline's.
    fn speeds(&self, arm: &MeasuredArm) -> [Option<Estimate>; 3] {
        let timed = |name: &str| {
            let mut all = self.evaluation.summary.throughput.iter();
            all.find(|timed| timed.arm.name() == name)
        };
        let pages = self.pages as f64;
        if let Some(timed) = timed(&arm.name) {
            let cpu = timed.cpu_seconds.map(|cpu| cpu.mean.map(|all| all / pages));
            let relative = timed.speedup.map(|speedup| speedup.mean);
            return [cpu, Some(timed.pages_a_minute.mean), relative];
        }
        // Its stages ran without the simulated network, so only their CPU time can stand beside the others'.
        let cpu = arm.cost.and_then(|cost| Some(cost.cpu_seconds? / pages));
        [
            cpu.filter(|it| it.is_finite()).map(Estimate::single),
            None,
            None,
        ]
    }

    fn figures(&self, arm: &MeasuredArm) -> ArmFigures {
        let pairs = || self.baseline.by_page.iter().zip(&arm.stored.by_page);
        let sizes = pairs().map(|(before, after)| (before.bytes, after.bytes));
        let scripts = pairs().map(|(before, after)| (before.js_bytes, after.js_bytes));
        let storage = &self.report.storage;
        let net = storage
            .saving()
            .net
            .filter(|_| arm.name == Arm::Pruned.name());
        let intact = arm.visits.iter().filter(|own| own.behaviour.is_intact());
        let intact_visits = intact.count();
        let [cpu_seconds_a_page, pages_a_minute, relative_speed] = self.speeds(arm);
        let same_layouts = arm
            .visits
            .iter()
            .filter(|own| own.layout.differing_moments == 0)
            .count();
        let same_shots = arm
            .screenshots
            .iter()
            .filter(|(_, own)| !own.differs())
            .count();
        let shots = HashMap::<_, _>::from_iter(arm.screenshots.iter().copied());
        let ssims = (0..self.report.pages.len()).map(|page| Some(shots.get(&page)?.ssim));
        ArmFigures {
            arm: arm.name.clone(),
            folder: arm.folder.clone(),
            bytes: arm.stored.total.bytes,
            saving: self.bootstrap.saving(sizes),
            net_saving: net
                .map(|net| Estimate::single(net as f64 / storage.total_bytes.before as f64)),
            js_saving: self.bootstrap.saving(scripts),
            js_functions: self.script_share(&arm.removed, |own| own.functions),
            js_white_space: self.script_share(&arm.removed, |own| own.white_space),
            visits: arm.visits.len(),
            intact_visits,
            intact: Estimate::share(intact_visits, arm.visits.len()),
            same_layout: Estimate::share(same_layouts, arm.visits.len()),
            same_screenshot: Estimate::share(same_shots, shots.len()),
            ssim: self.bootstrap.distribution(ssims).map(|all| all.mean),
            cpu_seconds_a_page,
            pages_a_minute,
            relative_speed,
        }
    }
}

impl Headline {
    /// `None` unless `report` is that of an evaluation, and the baseline is among `arms`.
    pub fn new(report: &Report, arms: &[MeasuredArm]) -> Option<Self> {
        let evaluation = report.evaluation.as_ref()?;
        let baseline = arms.iter().find(|arm| arm.name == Arm::Baseline.name())?;
        let sites = report.pages.iter().map(|page| page.site.as_str());
        let pages = report.pages.len() - report.count(Status::Failed);
        let context = Context {
            report,
            evaluation,
            baseline: &baseline.stored,
            bootstrap: Bootstrap::new(sites, evaluation.method.seed),
            pages,
        };
        let caveat = if pages < MIN_PAGES {
            Some(format!(
                "too few pages to trust the intervals: they need {MIN_PAGES}, and this run has {pages}"
            ))
        } else {
            let caveat = "too few sites to resample, so the intervals hold only for more pages of these sites";
            (!context.bootstrap.draws_sites).then(|| caveat.into())
        };
        let load = evaluation
            .trials
            .iter()
            .filter_map(|trial| trial.other_load)
            .fold(0.0, f64::max);
        let busy = (load > MOST_OTHER_LOAD).then(|| {
            format!(
                "other programs took up to {:.0}% of the machine while speeds were measured",
                load * 100.0
            )
        });
        Some(Self {
            pages,
            caveat,
            busy,
            arms: arms.iter().map(|arm| context.figures(arm)).collect(),
        })
    }
}
