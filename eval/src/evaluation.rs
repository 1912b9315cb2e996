//! What `leanwarc eval` measures, as it stands in `report.json`. `docs/evaluation.md` has the
//! methods.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ResourceType, Summary};

/// So many changed pixels beyond the noise are a difference; fewer are a blinking caret.
const MIN_DIFFERENT_PIXELS: u64 = 100;

/// All that an evaluation adds to the report of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// What it takes to repeat it.
    pub method: Method,
    /// Totals, medians and confidence intervals of all that follows.
    pub summary: Summary,
    /// What each arm stores.
    pub storage: Vec<ArmStorage>,
    /// The same as snapshots are added, if pages were captured more than once.
    pub storage_by_snapshots: Vec<SnapshotStorage>,
    /// Each timed capture, in the order in which they ran.
    pub trials: Vec<Trial>,
    /// What the stages beyond capture cost.
    pub stages: Vec<StageCost>,
    /// The scores of each page of the report, in its order.
    pub pages: Vec<PageScores>,
    /// Each page that a measure lacks.
    pub unmeasured: Vec<Unmeasured>,
}

/// How an evaluation was made.
#[derive(Clone, Debug, Serialize)]
pub struct Method {
    /// Its command line, without secrets.
    pub command: Vec<String>,
    /// The commit that the program was built from, if that is known.
    pub commit: Option<String>,
    /// The digest of each input file, by its path.
    pub inputs: BTreeMap<String, String>,
    /// When it ended.
    pub date: String,
    /// The seed of the visits and of the resampling.
    pub seed: u64,
    /// The URLs that were recorded, if it began with a seed list.
    pub seeds: Vec<String>,
    /// The digest of the recording's URLs, dates and bodies.
    pub recording: String,
    /// How often each arm was timed.
    pub repeats: u32,
    /// How often each page was visited for each comparison.
    pub visits: u32,
    /// The simulated time of a round trip.
    pub latency_ms: f64,
    /// The simulated bandwidth, if it had a limit.
    pub bytes_a_second: Option<u64>,
    /// How many pages were open at once.
    pub workers: usize,
    /// The most time for exploring a page.
    pub explore_seconds: Option<u64>,
    /// Where it ran.
    pub machine: Machine,
}

/// A computer. What its system does not tell is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct Machine {
    /// Its system and architecture.
    pub system: String,
    /// Its kernel's release.
    pub kernel: Option<String>,
    /// Its processor's name.
    pub processor: Option<String>,
    /// The cores that the run could use.
    pub cores: usize,
    /// Its memory.
    pub memory_bytes: Option<u64>,
}

/// A way to archive the pages. From the baseline on, each adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arm {
    /// Documents, and what their markup and style sheets name.
    NoBrowser,
    /// A browser, with everything kept.
    Baseline,
    /// With the built-in rules.
    OwnLists,
    /// With all the lists of the run.
    AllLists,
    /// With pruning too.
    Pruned,
}

impl Arm {
    /// Its name in reports, and that of its folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoBrowser => "no-browser",
            Self::Baseline => "baseline",
            Self::OwnLists => "own-lists",
            Self::AllLists => "all-lists",
            Self::Pruned => "pruned",
        }
    }
}

/// Bytes of an archive, or of a part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stored {
    /// On disk.
    pub bytes: u64,
    /// If no repeat were a revisit.
    pub undeduped_bytes: u64,
    /// Its distinct scripts, each gzipped alone.
    pub js_bytes: u64,
}

impl std::ops::AddAssign for Stored {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.undeduped_bytes += other.undeduped_bytes;
        self.js_bytes += other.js_bytes;
    }
}

/// The bytes of an archive. Each breakdown adds up to the total.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Breakdown {
    /// All of it.
    #[serde(flatten)]
    pub total: Stored,
    /// By the type of resource.
    pub by_type: BTreeMap<ResourceType, Stored>,
    /// By the host of the pages.
    pub by_site: BTreeMap<String, Stored>,
    /// For each page of the report, in its order.
    pub by_page: Vec<Stored>,
}

/// The archive of one arm.
#[derive(Clone, Debug, Serialize)]
pub struct ArmStorage {
    /// The arm.
    pub arm: Arm,
    /// The folder of its WARC files, in the output folder.
    pub folder: String,
    /// The size of a store of them.
    pub packed_bytes: u64,
    /// Their bytes.
    #[serde(flatten)]
    pub stored: Breakdown,
}

/// What an arm stores of the first few captures of each page.
#[derive(Clone, Debug, Serialize)]
pub struct SnapshotStorage {
    /// The arm.
    pub arm: String,
    /// How many captures of each page.
    pub snapshots: usize,
    /// The size of its WARC files if no repeat were a revisit.
    pub undeduped_bytes: u64,
    /// Their size.
    pub bytes: u64,
    /// The size of a store of them.
    pub packed_bytes: u64,
}

/// Time that some work took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    /// By the clock.
    pub seconds: f64,
    /// Of leanwarc, its browsers and its parsers together, if the system tells.
    pub cpu_seconds: Option<f64>,
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let cpu_times = self.cpu_seconds.zip(other.cpu_seconds);
        Self {
            seconds: self.seconds + other.seconds,
            cpu_seconds: cpu_times.map(|(own, more)| own + more),
        }
    }
}

/// One timed capture of all pages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// The arm. The trial of `pruned` has all its stages.
    pub arm: Arm,
    /// The round, from 1.
    pub repeat: u32,
    /// The pages that loaded.
    pub pages: usize,
    /// The others.
    pub failed_pages: usize,
    /// Its time.
    #[serde(flatten)]
    pub cost: Cost,
    /// The share of the machine's CPU time that other programs took meanwhile, if the system tells.
    #[serde(default)]
    pub other_load: Option<f64>,
    /// The requests that went out, answered or not.
    pub requests: u64,
    /// The bodies that came back, compressed.
    pub fetched_bytes: u64,
}

/// A stage of the pruned arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Loading each page, and checking its filters.
    Screening,
    /// Using each page.
    Exploring,
    /// Parsing and cutting.
    Pruning,
    /// Checking and healing.
    Verifying,
}

/// What a stage cost.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StageCost {
    /// The stage.
    pub stage: Stage,
    /// `None` if a coverage file spared it some of its work.
    pub cost: Option<Cost>,
}

/// Which two forms of a page are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    /// The baseline with itself.
    Noise,
    /// `all-lists` with the baseline.
    Filtering,
    /// `pruned` with `all-lists`.
    Pruning,
}

impl Comparison {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Noise, Self::Filtering, Self::Pruning];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Noise => "noise",
            Self::Filtering => "filtering",
            Self::Pruning => "pruning",
        }
    }
}

/// How two screenshots differ.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PictureScore {
    /// The share of pixels that have changed.
    pub changed: f64,
    /// Their structural similarity; 1 if they are equal.
    pub ssim: f64,
    /// The changed pixels in the places where the reference does not differ from itself.
    pub pixels_beyond_noise: u64,
}

impl PictureScore {
    /// Whether it raises an alarm.
    pub fn differs(&self) -> bool {
        self.pixels_beyond_noise >= MIN_DIFFERENT_PIXELS
    }
}

/// Elements of one name that differ.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedElement {
    /// The nearest ID, the tag and the label, as in `#menu a "Home"`.
    pub name: String,
    /// The action after which they first differed; 0 is the load.
    pub step: usize,
    /// How many.
    pub count: usize,
}

/// How the elements of a visit differ from those of its references. An element counts once, however
/// long it differs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LayoutScore {
    /// The visible elements of the reference after its load.
    pub elements: usize,
    /// The most that differed between the references at one moment.
    pub set_aside: usize,
    /// How often the layouts were compared.
    pub moments: usize,
    /// How often they differed.
    pub differing_moments: usize,
    /// The elements that were not visible after the load.
    pub missing_at_load: usize,
    /// Those that had another place or size then.
    pub moved_at_load: usize,
    /// The elements that were not visible at some moment.
    pub missing: usize,
    /// Those that had another place or size.
    pub moved: usize,
    /// Those that the references do not have.
    pub added: usize,
    /// The first 30 names of those that are missing.
    pub missing_elements: Vec<NamedElement>,
    /// The same for those that have moved.
    pub moved_elements: Vec<NamedElement>,
}

/// What went wrong in a visit, and not in its references.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Behaviour {
    /// Whether it called a removed function.
    pub reached_removed: bool,
    /// Its new uncaught errors.
    pub new_errors: Vec<String>,
    /// How its text differs, if it does.
    pub text_difference: Option<String>,
    /// Why it did not come to its end, if it did not.
    pub broke_off: Option<String>,
    /// How many URLs it asked for in vain, dropped ones too.
    pub failed_requests: usize,
    /// Those of them that no rule blocks, and whose place did not fail in the references.
    pub new_failed_requests: Vec<String>,
}

impl Behaviour {
    /// Whether a reader got what the references give.
    pub fn is_intact(&self) -> bool {
        !self.reached_removed
            && self.new_errors.is_empty()
            && self.text_difference.is_none()
            && self.broke_off.is_none()
            && self.new_failed_requests.is_empty()
    }
}

/// One reader's visit to one form of a page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VisitScore {
    /// What it is compared with.
    pub comparison: Comparison,
    /// Its number, from 1.
    pub visit: u32,
    /// `desktop` or `phone`.
    pub device: String,
    /// Its elements.
    pub layout: LayoutScore,
    /// Its behaviour.
    pub behaviour: Behaviour,
}

/// The first visit to the pruned page, in one setting of a replay tool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SwitchScore {
    /// Whether the pins were on.
    pub pins: bool,
    /// The loosest kind of URL matching that was on.
    pub matching: String,
    /// Its behaviour.
    pub behaviour: Behaviour,
}

/// The files of a page's pictures, in the output folder.
#[derive(Clone, Debug, Serialize)]
pub struct Pictures {
    /// The baseline.
    pub before: String,
    /// The pruned page.
    pub after: String,
    /// Where they differ.
    pub difference: String,
}

/// One comparison of screenshots.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScreenshotScore {
    /// Of what.
    pub comparison: Comparison,
    /// How they differ.
    #[serde(flatten)]
    pub score: PictureScore,
}

/// The scores of one page.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PageScores {
    /// Each score that raises an alarm, such as `pruning: layout`.
    pub alarms: Vec<String>,
    /// Its screenshots.
    pub screenshots: Vec<ScreenshotScore>,
    /// Their files.
    pub pictures: Option<Pictures>,
    /// Its visits.
    pub visits: Vec<VisitScore>,
    /// Its first visit with pins and URL matching on and off.
    pub switches: Vec<SwitchScore>,
}

impl PageScores {
    /// Sets `alarms` from the scores.
    pub fn raise_alarms(&mut self) {
        for comparison in [Comparison::Pruning, Comparison::Filtering] {
            let visits = || {
                self.visits
                    .iter()
                    .filter(|visit| visit.comparison == comparison)
            };
            let raised = [
                (
                    "behaviour",
                    visits().any(|visit| !visit.behaviour.is_intact()),
                ),
                (
                    "layout",
                    visits().any(|visit| visit.layout.differing_moments > 0),
                ),
                (
                    "screenshot",
                    self.screenshots
                        .iter()
                        .any(|shot| shot.comparison == comparison && shot.score.differs()),
                ),
            ];
            self.alarms.extend(
                raised
                    .iter()
                    .filter(|(_, is_raised)| *is_raised)
                    .map(|(score, _)| format!("{}: {score}", comparison.name())),
            );
        }
    }
}

/// A page that a measure lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unmeasured {
    /// Its place among the report's pages, from 0.
    pub page: usize,
    /// Its URL.
    pub url: String,
    /// What it lacks.
    pub measure: String,
    /// Why.
    pub reason: String,
    /// False for a download, which has nothing to measure.
    pub is_failure: bool,
}
