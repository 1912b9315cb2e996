//! The fields of `report.json`. `docs/report.md` describes them for users.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use leanwarc_crawler::StepFigures;
use leanwarc_filters::{ListSummary, Rule};
use leanwarc_js_prune::Split;
use serde::{Deserialize, Serialize};

use crate::actions::{Actions, LoginWall};
use crate::evaluation::Cost;
use crate::headline::Headline;
use crate::savings::summed;
use crate::{Evaluation, RuleSaving};

/// The version of the report's format. It changes when a field goes or changes its meaning.
pub const REPORT_VERSION: u32 = 1;

/// All that a run measured and decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// [`REPORT_VERSION`].
    pub version: u32,
    /// Our name and version.
    pub software: String,
    /// `crawl`, `reduce` or `eval`.
    pub command: String,
    /// The browser's name and version, if one was needed.
    pub browser: Option<String>,
    /// How the run was set up.
    pub settings: Settings,
    /// The filter lists.
    pub filter_lists: Vec<ListSummary>,
    /// The input files.
    pub inputs: Vec<Input>,
    /// Sizes before and after.
    pub storage: Storage,
    /// The pages.
    pub pages: Vec<Page>,
    /// Pages of the input that were not visited.
    pub unobserved: Vec<Unobserved>,
    /// The limit that ended a crawl before it had run out of pages.
    pub stopped_by: Option<Limit>,
    /// The pages that a crawl knew of and did not visit.
    pub left_out: Vec<Missing>,
    /// The pages that have lost parts or most of their text since the run that this one builds on.
    #[serde(default)]
    pub lost: Vec<Missing>,
    /// The responses of which the archive has only a part.
    pub truncated: Vec<Truncated>,
    /// Each distinct script file, and each inline script that was cut.
    pub scripts: Vec<Script>,
    /// The records that were left out.
    pub dropped: Vec<Dropped>,
    /// What only `eval` measures.
    #[serde(skip_deserializing)]
    pub evaluation: Option<Evaluation>,
    /// What this process has spent. A cluster has no such figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub costs: Option<Costs>,
    /// What a crawl has done on its pages, by the URLs of those that have anything to tell.
    #[serde(default)]
    pub actions: BTreeMap<String, Actions>,
    /// The main figures of an evaluation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headline: Option<Headline>,
    /// What has become of the bytes of each pruned script, by its digest.
    #[serde(default)]
    pub splits: BTreeMap<String, Split>,
}

/// What each stage of a run and each step of its exploring have cost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Costs {
    /// The stages, in order.
    pub stages: Vec<NamedCost>,
    /// The steps of exploring.
    pub plan: Vec<StepFigures>,
}

/// The cost of one stage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedCost {
    /// Its name.
    pub stage: String,
    /// Its time.
    #[serde(flatten)]
    pub cost: Cost,
}

/// A limit of a crawl.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    /// On the number of pages.
    Pages,
    /// On the bytes that are fetched.
    Bytes,
    /// On time.
    Time,
}

/// A response that is marked as cut short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Truncated {
    /// Its URL.
    pub url: String,
    /// Why.
    pub reason: String,
    /// How much of its body there is.
    pub bytes: u64,
    /// The page that a crawl fetched it for.
    pub page: Option<String>,
}

/// The choices that shape a run's result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// `gzip` or `zstd`.
    pub compression: String,
    /// Whether filters applied.
    pub filter: bool,
    /// The level of pruning, if there was any.
    pub prune: Option<String>,
    /// The way of exploring, if there was any.
    pub explore: Option<String>,
    /// Whether pages were verified.
    pub verify: bool,
    /// The folder of the earlier run that it builds on, as given.
    pub since: Option<String>,
    /// The client that pages were pinned to, if they were.
    pub pins: Option<serde_json::Value>,
}

/// One input file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    /// Its path, as given.
    pub path: String,
    /// How many records were read from it.
    pub records: usize,
    /// Its size. That of a pipe is not known.
    #[serde(default)]
    pub bytes: Option<u64>,
    /// How many of its revisits have their originals in no input.
    #[serde(default)]
    pub dangling_revisits: usize,
    /// What could not be read.
    pub errors: Vec<String>,
    /// What is worth knowing of it, and no failure.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// HAR entries that hold no response.
    pub skipped: Vec<Missing>,
}

/// The sizes of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Storage {
    /// The inputs as the user has them. A crawl has none.
    #[serde(default)]
    pub input_bytes: Option<u64>,
    /// What making repeats revisits has saved. [`Size::before`] is without those bytes already.
    #[serde(default)]
    pub removed_by_deduplication: Option<i64>,
    /// What a crawl has fetched after the first visits of its pages. [`Size::before`] has those bytes.
    #[serde(default)]
    pub added_by_exploring: Option<u64>,
    /// The runs that this one builds on.
    #[serde(default)]
    pub earlier_runs: Option<EarlierRuns>,
    /// The WARC files.
    pub total_bytes: Size,
    /// The distinct bodies that are served as JavaScript, each gzipped alone.
    pub js_bytes: Size,
    /// The remainder file, if one was written.
    pub remainder_bytes: Option<u64>,
    /// The WARC files, by the type of resource.
    pub by_type: BTreeMap<ResourceType, Change>,
    /// What each rule has dropped.
    pub by_rule: Vec<RuleSaving>,
    /// What each category of rules has dropped.
    pub by_category: Vec<RuleSaving>,
}

/// The runs that one builds on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EarlierRuns {
    /// How many there are.
    pub count: usize,
    /// The size of their folders.
    pub bytes: u64,
}

/// What a record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceType {
    /// A document, with its inline scripts.
    Html,
    /// JavaScript.
    Script,
    /// CSS.
    Style,
    /// A picture.
    Image,
    /// A font.
    Font,
    /// Audio or video.
    Media,
    /// JSON, XML or plain text.
    Data,
    /// Any other response.
    Other,
    /// A request, or a record about records.
    Metadata,
}

/// Compressed bytes of a part of the archive.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Change {
    /// With nothing dropped or altered.
    pub before: u64,
    /// As written.
    pub after: u64,
}

/// Compressed bytes. `before`, less what was removed, plus `added`, is `after`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Size {
    /// With nothing dropped or altered.
    pub before: u64,
    /// As written.
    pub after: u64,
    /// Unknown for a live crawl, which never fetches what it blocks.
    pub removed_by_filtering: Option<i64>,
    /// What cutting functions saved after that.
    pub removed_by_pruning: i64,
    /// What pins and provenance cost.
    pub added: i64,
    /// What is not stored because an earlier run holds it.
    pub removed_by_earlier_run: i64,
}

/// What a run saves, in bytes. A figure below zero is a cost.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Saving {
    /// How much smaller the WARC files are than they would be with nothing dropped or altered.
    pub gross: i64,
    /// That less the remainder, which is the saving of someone who keeps everything. It is not
    /// known without a remainder.
    pub net: Option<i64>,
}

impl Storage {
    /// The size that the run has started from, and each change that leads from there to its WARC files.
    /// It starts from its inputs, or else from the records of its first visits with no revisits.
    pub fn causes(&self) -> (u64, Vec<(&'static str, i64)>) {
        let total = self.total_bytes;
        let deduplication = self.removed_by_deduplication.unwrap_or(0);
        let exploring = self.added_by_exploring.map(|bytes| bytes as i64);
        let as_records = total.before as i64 + deduplication - exploring.unwrap_or(0);
        let start = self.input_bytes.unwrap_or(as_records.max(0) as u64);
        let unless_zero = |bytes: i64| (bytes != 0).then_some(bytes);
        let all = [
            (
                "deduplication",
                self.removed_by_deduplication.map(|bytes| -bytes),
            ),
            ("already stored", unless_zero(-total.removed_by_earlier_run)),
            ("filtering", total.removed_by_filtering.map(|bytes| -bytes)),
            ("pruning", Some(-total.removed_by_pruning)),
            ("exploring", exploring),
            ("pins and notes", Some(total.added)),
            (
                "compression and headers",
                unless_zero(as_records - start as i64),
            ),
        ];
        (
            start,
            all.into_iter()
                .filter_map(|(name, bytes)| Some((name, bytes?)))
                .collect(),
        )
    }

    /// Its gross and its net saving.
    pub fn saving(&self) -> Saving {
        let gross = self.total_bytes.before as i64 - self.total_bytes.after as i64;
        let net = self.remainder_bytes.map(|bytes| gross - bytes as i64);
        Saving { gross, net }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.before += other.before;
        self.after += other.after;
        self.removed_by_filtering = self
            .removed_by_filtering
            .zip(other.removed_by_filtering)
            .map(|(own, more)| own + more);
        self.removed_by_pruning += other.removed_by_pruning;
        self.added += other.added;
        self.removed_by_earlier_run += other.removed_by_earlier_run;
    }
}

impl AddAssign for Storage {
    fn add_assign(&mut self, other: Self) {
        fn sum<T: std::ops::Add<Output = T>>(own: Option<T>, more: Option<T>) -> Option<T> {
            Some(own? + more?)
        }
        self.input_bytes = sum(self.input_bytes, other.input_bytes);
        self.removed_by_deduplication = sum(
            self.removed_by_deduplication,
            other.removed_by_deduplication,
        );
        self.added_by_exploring = sum(self.added_by_exploring, other.added_by_exploring);
        self.total_bytes += other.total_bytes;
        self.js_bytes += other.js_bytes;
        self.remainder_bytes = sum(self.remainder_bytes, other.remainder_bytes);
        for (kind, more) in other.by_type {
            let own = self.by_type.entry(kind).or_default();
            *own = Change {
                before: own.before + more.before,
                after: own.after + more.after,
            };
        }
        self.by_rule = summed(self.by_rule.drain(..).chain(other.by_rule));
        self.by_category = summed(self.by_category.drain(..).chain(other.by_category));
    }
}

/// How a page fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It went through every stage.
    Ok,
    /// It is in the archive, but a check made some or all of its scripts stay whole.
    KeptWhole,
    /// It could not be loaded whole, or its server failed. What there is of it is in the archive.
    Failed,
}

/// One page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Page {
    /// Its URL.
    pub url: String,
    /// The host of that.
    pub site: String,
    /// When it was captured: `20240401120000`, in UTC.
    pub timestamp: String,
    /// How it fared.
    pub status: Status,
    /// Why it is not `ok`.
    pub reason: Option<String>,
    /// Its title.
    pub title: Option<String>,
    /// The HTTP status of its document, after redirects.
    pub http_status: Option<u16>,
    /// The file with its picture, in the output folder.
    pub screenshot: Option<String>,
    /// The file with its text.
    pub text: Option<String>,
    /// Its share of the WARC files.
    pub total_bytes: Change,
    /// Its share of the script bytes.
    pub js_bytes: Change,
    /// The places of its scripts among the report's, from 0.
    pub scripts: Vec<usize>,
    /// The places of its dropped records among the report's.
    pub dropped: Vec<usize>,
    /// The script bytes that stay whole on its account.
    pub held_back_bytes: u64,
    /// How it was explored.
    pub explored: Option<Explored>,
    /// How it was verified. There is nothing to verify if none of its scripts was cut.
    pub verified: Option<Verified>,
    /// Its requests that filters blocked.
    pub blocked: Vec<Filtered>,
    /// Scripts that filters match, but that it needs.
    pub spared: Vec<Filtered>,
    /// Its requests that had no answer.
    pub missing: Vec<Missing>,
    /// The requests that a crawl has kept from the site, each as its method and its URL.
    #[serde(default)]
    pub refused: Vec<String>,
    /// The limits that have ended something of which it had more.
    #[serde(default)]
    pub limits: Vec<String>,
    /// The styles, scripts and images of its own domain that had no answer, or an error for one.
    #[serde(default)]
    pub failed_parts: Vec<Missing>,
    /// How many of those it got.
    #[serde(default)]
    pub parts: Option<usize>,
    /// How many characters it showed, or its markup has if no browser was used.
    #[serde(default)]
    pub text_length: Option<usize>,
}

impl Page {
    /// Whether a limit has ended its exploring early.
    pub fn has_ended_early(&self) -> bool {
        self.explored.as_ref().is_some_and(|done| done.cut_short)
    }
}

/// How a page was explored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Explored {
    /// Gestures and random steps.
    pub actions: u32,
    /// Loads.
    pub loads: u32,
    /// Whether the budget ended while new code was still being found.
    pub cut_short: bool,
    /// How much of it was tried.
    pub extent: Extent,
}

/// How much of a page was explored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    /// All of it.
    Full,
    /// The elements that the explored pages of its template lack.
    Brief,
    /// Nothing, since all that it has was explored on other pages of its template.
    Shared,
}

/// How a page was verified.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verified {
    /// Rounds of checking.
    pub rounds: u32,
    /// Visits of the reduced page that were compared with the unpruned one.
    pub visits: u32,
    /// Of those, the ones in which the unpruned page also differed from itself.
    pub noisy_visits: u32,
    /// Of those, the ones that only loaded and scrolled it.
    pub loads_only: u32,
    /// Removed functions that were called, and so put back.
    pub put_back: Vec<PutBack>,
    /// The scripts that stay whole because this page failed its check.
    pub kept_whole: Vec<String>,
}

/// A function that was put back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PutBack {
    /// Its script.
    pub url: String,
    /// The byte at which its body starts.
    pub offset: u32,
}

/// A URL that a rule matches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Filtered {
    /// The URL.
    pub url: String,
    /// The rule. For a script that is spared, its reason says why.
    #[serde(flatten)]
    pub rule: Rule,
}

/// A request with no response.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Missing {
    /// Its URL.
    pub url: String,
    /// Why.
    pub reason: String,
}

/// A page of the input that was not visited.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unobserved {
    /// Its URL.
    pub url: String,
    /// When it was captured.
    pub timestamp: String,
    /// The script bytes that stay whole on its account.
    pub held_back_bytes: u64,
}

/// One distinct script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    /// One of its URLs, or its document's.
    pub url: String,
    /// The digest of its original bytes.
    pub digest: String,
    /// Whether it is part of a document.
    pub inline: bool,
    /// Its original size, gzipped.
    pub before: u64,
    /// Its stored size, gzipped.
    pub after: u64,
    /// How many function bodies were cut.
    pub cuts: usize,
    /// Why nothing could be cut.
    pub kept_whole: Option<String>,
}

/// A response that was left out, with its request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    /// Its URL and the rule behind the drop.
    #[serde(flatten)]
    pub filtered: Filtered,
    /// When it was captured.
    pub timestamp: String,
    /// Its `WARC-Record-ID`.
    pub record_id: String,
    /// The size of its body, gzipped.
    pub bytes: u64,
    /// What it and its request would take in the archive, which is little for a repeat.
    pub stored_bytes: u64,
    /// The blocked script that loads it, if the rule matches that and not this URL.
    pub loaded_by: Option<String>,
}

impl Report {
    /// All fields of `report.json`, which also has the `saving` that follows from the sizes.
    pub fn with_saving(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(flatten)]
            report: &'a Report,
            saving: Saving,
        }
        Fields {
            report: self,
            saving: self.storage.saving(),
        }
    }

    /// The URLs of the pages that have failed, or have ended at a login form in spite of credentials.
    pub fn pages_to_retry(&self) -> impl Iterator<Item = &String> {
        let wall_of = |url: &String| self.actions.get(url).and_then(|done| done.login_form);
        let failed = self.pages.iter().filter(move |page| {
            page.status == Status::Failed || wall_of(&page.url) == Some(LoginWall::Refused)
        });
        failed.map(|page| &page.url)
    }

    /// How many pages have `status`.
    pub fn count(&self, status: Status) -> usize {
        self.pages
            .iter()
            .filter(|page| page.status == status)
            .count()
    }

    /// How many `ok` pages have [failed parts](Page::failed_parts).
    pub fn lacking_parts(&self) -> usize {
        self.pages
            .iter()
            .filter(|page| page.status == Status::Ok && !page.failed_parts.is_empty())
            .count()
    }

    /// Whether a page, an input or a measure failed.
    pub fn has_failures(&self) -> bool {
        let mut unmeasured = self
            .evaluation
            .iter()
            .flat_map(|evaluation| &evaluation.unmeasured);
        unmeasured.any(|page| page.is_failure)
            || self.count(Status::Failed) > 0
            || self.inputs.iter().any(|input| !input.errors.is_empty())
    }
}
