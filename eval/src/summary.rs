//! The totals, medians and confidence intervals of an evaluation.

use serde::Serialize;

use crate::statistics::{Bootstrap, saving};
use crate::{
    Arm, ArmStorage, Behaviour, Comparison, Distribution, Estimate, Evaluation, Page, Spread,
    Status, Stored, Trial,
};

/// An evaluation in short. Shares run from 0 to 1.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// `sites` or `pages`: what was drawn for the intervals.
    pub resampled: &'static str,
    /// For each arm.
    pub storage: Vec<StorageSummary>,
    /// For each arm that was timed.
    pub throughput: Vec<ThroughputSummary>,
    /// The pages that did not fail, over the time of all stages of the pruned arm.
    pub pruning_pages_a_minute: Option<f64>,
    /// For each comparison.
    pub screenshots: Vec<ScreenshotSummary>,
    /// For each comparison.
    pub layout: Vec<LayoutSummary>,
    /// For each comparison.
    pub behaviour: Vec<ComparedBehaviour>,
    /// For each setting of pins and URL matching.
    pub switches: Vec<SwitchedBehaviour>,
}

/// What an arm saves against the baseline.
#[derive(Clone, Debug, Serialize)]
pub struct StorageSummary {
    /// The arm.
    pub arm: Arm,
    /// Its bytes.
    #[serde(flatten)]
    pub stored: Stored,
    /// Of all bytes on disk.
    pub saving: Option<Estimate>,
    /// The same with no dedupe in either.
    pub undeduped_saving: Option<Estimate>,
    /// Of the script bytes.
    pub js_saving: Option<Estimate>,
    /// Of each page's bytes.
    pub page_saving: Option<Distribution>,
    /// Of each page's script bytes, if it has any.
    pub page_js_saving: Option<Distribution>,
}

/// How fast an arm captures.
#[derive(Clone, Debug, Serialize)]
pub struct ThroughputSummary {
    /// The arm.
    pub arm: Arm,
    /// Pages that loaded.
    pub pages_a_minute: Spread,
    /// That, over the baseline's in the same round.
    pub speedup: Option<Spread>,
    /// For all pages.
    pub cpu_seconds: Option<Spread>,
    /// For all pages.
    pub requests: Spread,
    /// For all pages.
    pub fetched_bytes: Spread,
}

/// How the screenshots of one comparison differ.
#[derive(Clone, Debug, Serialize)]
pub struct ScreenshotSummary {
    /// The comparison.
    pub comparison: Comparison,
    /// The pages that have it.
    pub pages: usize,
    /// Those that differ beyond their noise.
    pub differing_pages: usize,
    /// The share of the others.
    pub alike: Estimate,
    /// Each page's share of changed pixels.
    pub changed: Distribution,
    /// Each page's structural similarity.
    pub ssim: Distribution,
}

/// How the layouts of one comparison differ.
#[derive(Clone, Debug, Serialize)]
pub struct LayoutSummary {
    /// The comparison.
    pub comparison: Comparison,
    /// The visits.
    pub visits: usize,
    /// Those in which the layout differed at any moment.
    pub differing_visits: usize,
    /// The share of the others.
    pub alike: Estimate,
    /// The visible elements after the load, in all visits.
    pub elements: usize,
    /// Those that were missing then.
    pub missing_at_load: usize,
    /// Those that were missing at any moment.
    pub missing: usize,
    /// Those that had moved at any moment.
    pub moved: usize,
    /// Each page's share of elements that were missing after the load.
    pub page_missing_at_load: Option<Distribution>,
}

/// How some visits behaved. Each count is one of visits.
#[derive(Clone, Debug, Serialize)]
pub struct BehaviourSummary {
    /// All.
    pub visits: usize,
    /// The intact ones.
    pub intact_visits: usize,
    /// Their share.
    pub intact: Estimate,
    /// Those that called a removed function.
    pub reached_removed: usize,
    /// Those with a new error.
    pub new_errors: usize,
    /// Those with other text.
    pub other_text: usize,
    /// Those that did not come to their end.
    pub broke_off: usize,
    /// Those with a new failed request.
    pub new_failed_requests: usize,
    /// The number of failed requests in all of them, new or not.
    pub all_failed_requests: usize,
}

/// The behaviour of one comparison.
#[derive(Clone, Debug, Serialize)]
pub struct ComparedBehaviour {
    /// The comparison.
    pub comparison: Comparison,
    /// Its visits.
    #[serde(flatten)]
    pub summary: BehaviourSummary,
}

/// The behaviour of the pruned pages in one setting.
#[derive(Clone, Debug, Serialize)]
pub struct SwitchedBehaviour {
    /// Whether the pins were on.
    pub pins: bool,
    /// The loosest kind of URL matching that was on.
    pub matching: String,
    /// Its visits.
    #[serde(flatten)]
    pub summary: BehaviourSummary,
}

impl Trial {
    pub(crate) fn pages_a_minute(&self) -> f64 {
        self.pages as f64 * 60.0 / self.cost.seconds
    }
}

fn behaviour(visits: &[&Behaviour]) -> Option<BehaviourSummary> {
    let count = |is_so: fn(&Behaviour) -> bool| visits.iter().filter(|visit| is_so(visit)).count();
    Some(BehaviourSummary {
        visits: visits.len(),
        intact_visits: count(Behaviour::is_intact),
        intact: Estimate::share(count(Behaviour::is_intact), visits.len())?,
        reached_removed: count(|visit| visit.reached_removed),
        new_errors: count(|visit| !visit.new_errors.is_empty()),
        other_text: count(|visit| visit.text_difference.is_some()),
        broke_off: count(|visit| visit.broke_off.is_some()),
        new_failed_requests: count(|visit| !visit.new_failed_requests.is_empty()),
        all_failed_requests: visits.iter().map(|visit| visit.failed_requests).sum(),
    })
}

fn storage(arm: &ArmStorage, baseline: &ArmStorage, bootstrap: &Bootstrap) -> StorageSummary {
    let sizes = |part: fn(&Stored) -> u64| {
        baseline
            .stored
            .by_page
            .iter()
            .map(part)
            .zip(arm.stored.by_page.iter().map(part))
    };
    StorageSummary {
        arm: arm.arm,
        stored: arm.stored.total,
        saving: bootstrap.saving(sizes(|page| page.bytes)),
        undeduped_saving: bootstrap.saving(sizes(|page| page.undeduped_bytes)),
        js_saving: bootstrap.saving(sizes(|page| page.js_bytes)),
        page_saving: bootstrap
            .distribution(sizes(|page| page.bytes).map(|(before, after)| saving(before, after))),
        page_js_saving: bootstrap
            .distribution(sizes(|page| page.js_bytes).map(|(before, after)| saving(before, after))),
    }
}

impl Evaluation {
    /// Sets `summary` from the rest. `pages` are those of the report.
    pub fn summarise(&mut self, pages: &[Page]) {
        let bootstrap = Bootstrap::new(
            pages.iter().map(|page| page.site.as_str()),
            self.method.seed,
        );
        let baseline = self.storage.iter().find(|arm| arm.arm == Arm::Baseline);
        let compared = |comparison| {
            let visits = self
                .pages
                .iter()
                .flat_map(|page| &page.visits)
                .filter(|visit| visit.comparison == comparison);
            let summary = behaviour(&visits.map(|visit| &visit.behaviour).collect::<Vec<_>>())?;
            Some(ComparedBehaviour {
                comparison,
                summary,
            })
        };
        let all_switches = || self.pages.iter().flat_map(|page| &page.switches);
        let settings = self
            .pages
            .iter()
            .map(|page| &page.switches)
            .max_by_key(|switches| switches.len());
        let switches = settings.into_iter().flatten().filter_map(|setting| {
            let same = all_switches()
                .filter(|other| (other.pins, &other.matching) == (setting.pins, &setting.matching));
            let summary = behaviour(&same.map(|switch| &switch.behaviour).collect::<Vec<_>>())?;
            Some(SwitchedBehaviour {
                pins: setting.pins,
                matching: setting.matching.clone(),
                summary,
            })
        });
        let seconds = self
            .stages
            .iter()
            .map(|stage| Some(stage.cost?.seconds))
            .sum::<Option<f64>>();
        let done = pages
            .iter()
            .filter(|page| page.status != Status::Failed)
            .count();
        self.summary = Summary {
            pruning_pages_a_minute: seconds
                .filter(|_| done > 0)
                .map(|seconds| done as f64 * 60.0 / seconds),
            resampled: if bootstrap.draws_sites {
                "sites"
            } else {
                "pages"
            },
            storage: self
                .storage
                .iter()
                .filter_map(|arm| Some(storage(arm, baseline?, &bootstrap)))
                .collect(),
            throughput: self
                .storage
                .iter()
                .filter_map(|arm| self.throughput(arm.arm))
                .collect(),
            screenshots: Comparison::ALL
                .into_iter()
                .filter_map(|of| self.screenshots(of, &bootstrap))
                .collect(),
            layout: Comparison::ALL
                .into_iter()
                .filter_map(|of| self.layout(of, &bootstrap))
                .collect(),
            behaviour: Comparison::ALL.into_iter().filter_map(compared).collect(),
            switches: switches.collect(),
        };
    }

    fn throughput(&self, arm: Arm) -> Option<ThroughputSummary> {
        let trials = || self.trials.iter().filter(|trial| trial.arm == arm);
        let speedup = |trial: &Trial| {
            let baseline = self
                .trials
                .iter()
                .find(|other| (other.arm, other.repeat) == (Arm::Baseline, trial.repeat))?;
            (baseline.pages > 0).then(|| trial.pages_a_minute() / baseline.pages_a_minute())
        };
        Some(ThroughputSummary {
            arm,
            pages_a_minute: Spread::of_speeds(trials().map(Trial::pages_a_minute))?,
            speedup: Spread::of_speeds(trials().filter_map(speedup)),
            cpu_seconds: Spread::of(trials().filter_map(|trial| trial.cost.cpu_seconds)),
            requests: Spread::of(trials().map(|trial| trial.requests as f64))?,
            fetched_bytes: Spread::of(trials().map(|trial| trial.fetched_bytes as f64))?,
        })
    }

    fn screenshots(
        &self,
        comparison: Comparison,
        bootstrap: &Bootstrap,
    ) -> Option<ScreenshotSummary> {
        let scores = || {
            self.pages.iter().map(|page| {
                Some(
                    page.screenshots
                        .iter()
                        .find(|shot| shot.comparison == comparison)?
                        .score,
                )
            })
        };
        let pages = scores().flatten().count();
        let differing_pages = scores().flatten().filter(|score| score.differs()).count();
        Some(ScreenshotSummary {
            comparison,
            pages,
            differing_pages,
            alike: Estimate::share(pages - differing_pages, pages)?,
            changed: bootstrap.distribution(scores().map(|score| Some(score?.changed)))?,
            ssim: bootstrap.distribution(scores().map(|score| Some(score?.ssim)))?,
        })
    }

    fn layout(&self, comparison: Comparison, bootstrap: &Bootstrap) -> Option<LayoutSummary> {
        let by_page = self.pages.iter().map(|page| {
            page.visits
                .iter()
                .filter(move |visit| visit.comparison == comparison)
                .map(|visit| &visit.layout)
        });
        let all = by_page.clone().flatten();
        let visits = all.clone().count();
        let differing_visits = all
            .clone()
            .filter(|score| score.differing_moments > 0)
            .count();
        let shares = by_page.map(|scores| {
            let (missing, of) = scores.fold((0, 0), |all, score| {
                (all.0 + score.missing_at_load, all.1 + score.elements)
            });
            (of > 0).then(|| missing as f64 / of as f64)
        });
        Some(LayoutSummary {
            comparison,
            visits,
            differing_visits,
            alike: Estimate::share(visits - differing_visits, visits)?,
            elements: all.clone().map(|score| score.elements).sum(),
            missing_at_load: all.clone().map(|score| score.missing_at_load).sum(),
            missing: all.clone().map(|score| score.missing).sum(),
            moved: all.map(|score| score.moved).sum(),
            page_missing_at_load: bootstrap.distribution(shares),
        })
    }
}
