//! Writes the archive and the report of a run whose visits are over.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Compression, Digest, ListedPage, Record, timestamp14, write_wacz};
use leanwarc_crawler::{RecordId, Screen, Setting, Strategy};
use leanwarc_eval::{
    Breakdown, FilterList, Input, REPORT_VERSION, Report, Settings, Status, Storage, Unobserved, savings_by_category,
    savings_by_rule,
};

use crate::crawling::Ending;
use crate::drops::{Drops, find_drops};
use crate::held::Holdings;
use crate::ledger::Ledger;
use crate::output::Output;
use crate::pages::PageRun;
use crate::pinning::Pinning;
use crate::portraits::{self, write_portraits};
use crate::remainder::write_remainder;
use crate::reporting::{Reporter, link_pages, set_shares, size};
use crate::rewriting::{Changes, rewrite};
use crate::run::Purpose;
use crate::verifying::Reduction;
use crate::writing::{Series, dedupe, write_new};
use crate::{Options, Progress, SOFTWARE};

/// All that the visits of a run have found.
pub(crate) struct Run<'a> {
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
    pub purpose: Purpose<'a>,
    pub setting: &'a Arc<Setting>,
    pub browser: Option<String>,
    pub inputs: Vec<Input>,
    pub pages: Vec<PageRun>,
    pub unobserved: Vec<PageRun>,
    pub screen: Option<Arc<Screen>>,
    pub reduction: Option<Reduction>,
    pub ending: Ending,
}

/// What went into the archive, for an evaluation to make its other arms from.
pub(crate) struct Written {
    pub originals: Vec<Record>,
    pub drops: Drops,
    pub pinning: Option<Pinning>,
    pub ledger: Ledger,
    pub stored: Breakdown,
    /// The digest of all its bodies.
    pub bodies: Digest,
}

/// Writes the report, which ends a run.
pub(crate) fn finish(report: &Report, mut output: Output) -> io::Result<()> {
    write_new(&output.path("report.html")?, report.to_html()?.as_bytes())?;
    write_new(&output.path("report.json")?, (serde_json::to_string_pretty(report)? + "\n").as_bytes())?;
    output.finish()
}

impl Run<'_> {
    /// The records that each page holds back: first the visited pages', then the others'.
    pub fn held(&self) -> io::Result<Vec<BTreeSet<RecordId>>> {
        let holdings = Holdings::new(&self.setting.origin, &self.pages);
        let visited = self.pages.iter().map(|run| if run.holds_back { holdings.of(run) } else { Ok(BTreeSet::new()) });
        visited.chain(self.unobserved.iter().map(|run| holdings.of(run))).collect()
    }

    /// Writes the archive, and gives its report.
    pub fn write(&self, output: &mut Output, remainder: Option<File>) -> io::Result<(Report, Written)> {
        let (origin, held) = (&self.setting.origin, self.held()?);
        let store = &origin.store;
        // A page that was loaded has had its filters checked, whatever went wrong later.
        let unscreened = self.pages.iter().chain(&self.unobserved).zip(&held).filter(|(run, _)| !run.is_shown);
        let unscreened: Vec<_> = unscreened.flat_map(|(_, ids)| ids).copied().collect();
        let drops =
            self.screen.as_ref().map(|screen| find_drops(origin, screen, &self.pages, &unscreened)).unwrap_or_default();
        let edits = self.reduction.as_ref().map(|Reduction { scripts, pruner, .. }| pruner.edits(scripts, store));
        let edits = edits.transpose()?.unwrap_or_default();
        let stores_pins = self.options.pins && !matches!(self.purpose, Purpose::Record);
        let pinning = stores_pins.then(|| Pinning::new(self.setting.profile.clone(), &self.pages, origin));

        let mut originals = origin.recording.records();
        output.path(portraits::FOLDER)?;
        originals.extend(write_portraits(&self.pages, &output.dir, store)?);
        let all = Changes { drops: &drops, edits: &edits, pinning: pinning.as_ref(), with_provenance: true };
        let pruning = Changes { pinning: None, with_provenance: false, ..all };
        let filtered = rewrite(&originals, Changes { edits: &HashMap::new(), ..pruning }, store)?.records;
        let (pruned, finished) = (rewrite(&originals, pruning, store)?.records, rewrite(&originals, all, store)?);
        let written = dedupe(finished.records.clone());

        self.progress.stage("Writing", written.len());
        let (folder, index, package) =
            (output.path("archive")?, output.path("index.cdxj")?, output.path("archive.wacz")?);
        let compression = Compression::new(self.options.codec, &written, store)?;
        let mut series = Series::create(&folder, self.options.rollover, compression, store)?;
        series.write(&written, &index, self.progress)?;
        let remainder_bytes =
            remainder.map(|file| write_remainder(file, &originals, &written, &finished.patches, store)).transpose()?;
        if self.options.wacz {
            write_wacz(&package, &series.files, &index, &self.listed_pages(), SOFTWARE)?;
        }

        let (reporter, ledger) =
            (Reporter::new(origin), Ledger::new(origin, &originals, &self.pages, &self.unobserved));
        let weigh = |records: &Vec<Record>| series.weigh_each(&dedupe(records.clone()));
        let sizes = [weigh(&originals)?, weigh(&filtered)?, weigh(&pruned)?];
        let (mut total, mut scripts) = ([0; 4], [0; 4]);
        for (stage, records) in [&originals, &filtered, &pruned].into_iter().enumerate() {
            total[stage] = series.overhead + sizes[stage].iter().sum::<u64>();
            scripts[stage] = reporter.script_bytes(records)?;
        }
        total[3] = series.files.iter().map(|file| Ok(file.metadata()?.len())).sum::<io::Result<_>>()?;
        scripts[3] = reporter.script_bytes(&finished.records)?;
        let dropped = reporter.dropped(&drops, &originals, &sizes[0])?;
        let storage = Storage {
            total_bytes: size(total, origin.is_live()),
            js_bytes: size(scripts, origin.is_live()),
            remainder_bytes,
            by_type: Default::default(),
            by_rule: savings_by_rule(&dropped),
            by_category: savings_by_category(&dropped),
        };
        let scripts = reporter.scripts(&filtered, self.reduction.as_ref())?;
        let mut report = Report { scripts, dropped, ..self.report(&reporter, storage, &held)? };
        let before = ledger.tally(if origin.is_live() { &filtered } else { &originals }, &series, &reporter, false)?;
        let stored =
            ledger.tally(&finished.records, &series, &reporter, matches!(self.purpose, Purpose::Evaluate(_)))?;
        set_shares(&mut report, &before, &stored);
        link_pages(&mut report, &ledger, &originals, &drops, self.reduction.as_ref());
        let bodies =
            Digest::of(written.iter().map(|record| record.payload.digest.hex()).collect::<String>().as_bytes());
        Ok((report, Written { originals, drops, pinning, ledger, stored, bodies }))
    }

    fn listed_pages(&self) -> Vec<ListedPage> {
        let listed = self.pages.iter().filter_map(|run| {
            let date = self.setting.origin.recording.get(run.document?).date();
            Some(ListedPage { url: run.page.url.to_string(), date, title: run.title.clone() })
        });
        listed.collect()
    }

    fn report(&self, reporter: &Reporter, storage: Storage, held: &[BTreeSet<RecordId>]) -> io::Result<Report> {
        let options = self.options;
        let lists = options.filters.iter().flat_map(|filters| filters.lists());
        let unobserved = self.unobserved.iter().zip(&held[self.pages.len()..]).map(|(run, held)| {
            let held_back_bytes = reporter.held_back_bytes(held)?;
            Ok(Unobserved { url: run.page.url.to_string(), timestamp: timestamp14(run.page.date), held_back_bytes })
        });
        let explore = options.explore.filter(|_| self.browser.is_some());
        let pages: Vec<_> = self
            .pages
            .iter()
            .zip(held)
            .enumerate()
            .map(|(at, (run, held))| reporter.page(at, run, held))
            .collect::<io::Result<_>>()?;
        for page in &pages {
            match (page.status, &page.reason, page.http_status) {
                (Status::Failed, Some(reason), _) => self.progress.warn(&format!("{} failed: {reason}", page.url)),
                (_, _, Some(code @ 400..)) => {
                    self.progress.warn(&format!("{} answers {code}; it is archived as that", page.url))
                }
                _ => {}
            }
        }
        let truncated = reporter.truncated();
        for part in truncated.iter().filter(|part| part.page.as_ref().is_some_and(|page| *page != part.url)) {
            self.progress.warn(&format!("only a part of {} is archived: {}", part.url, part.reason));
        }
        Ok(Report {
            version: REPORT_VERSION,
            software: SOFTWARE.into(),
            command: self.purpose.command(self.setting.origin.is_live()).into(),
            browser: self.browser.clone(),
            settings: Settings {
                compression: options.codec.name().into(),
                filter: options.filters.is_some(),
                prune: options.prune.map(|level| level.to_string()),
                explore: explore.map(|strategy| if strategy == Strategy::Once { "once" } else { "full" }.into()),
                verify: options.verify && self.browser.is_some(),
                pins: serde_json::to_value(&self.setting.profile).ok().filter(|_| options.pins),
            },
            filter_lists: lists
                .map(|list| FilterList { name: list.name, digest: list.digest, rules: list.rules })
                .collect(),
            inputs: self.inputs.clone(),
            storage,
            pages,
            unobserved: unobserved.collect::<io::Result<_>>()?,
            stopped_by: self.ending.stopped_by,
            left_out: self.ending.left_out.clone(),
            truncated,
            scripts: Vec::new(),
            dropped: Vec::new(),
            evaluation: None,
        })
    }
}
