//! Writes the archive and the report of a run whose visits are over.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use leanwarc_archive::{
    BUILDS_ON_NAME, Compression, Digest, ListedPage, Records, note_builds_on, timestamp14, write_wacz,
};
use leanwarc_crawler::{RecordId, Screen, Setting, Strategy};
use leanwarc_eval::{
    Breakdown, FilterList, Input, REPORT_VERSION, Report, Settings, Status, Storage, Unobserved, savings_by_category,
    savings_by_rule,
};

use crate::cluster::Phase;
use crate::crawling::Ending;
use crate::deduping::{AS_SCRIPT, Elsewhere, dedupe, in_earlier_runs, lost_originals};
use crate::drafts::{Drafts, FINISHED};
use crate::drops::{Drops, find_drops};
use crate::earlier::Earlier;
use crate::held::Holdings;
use crate::ledger::Ledger;
use crate::output::Output;
use crate::pages::PageRun;
use crate::pinning::{Pinning, first_date};
use crate::portraits::{self, write_portraits};
use crate::reduction::Reduction;
use crate::remainder::write_remainder;
use crate::reporting::{Reporter, link_pages, set_shares, size};
use crate::run::Purpose;
use crate::verdicts::VERDICTS_NAME;
use crate::writing::{Series, write_new};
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
    pub earlier: Option<Earlier>,
    /// The time of the first page of all shards.
    pub first_date: Option<Timestamp>,
}

/// What went into the archive, for an evaluation to make its other arms from.
pub(crate) struct Written {
    pub originals: Records,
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

    /// `held` is what [`held`](Self::held) gave.
    pub fn drops(&self, held: &[BTreeSet<RecordId>]) -> Drops {
        // A page that was loaded has had its filters checked, whatever went wrong later.
        let unscreened = self.pages.iter().chain(&self.unobserved).zip(held).filter(|(run, _)| !run.is_shown);
        let unscreened: Vec<_> = unscreened.flat_map(|(_, ids)| ids).copied().collect();
        self.screen
            .as_ref()
            .map(|screen| find_drops(&self.setting.origin, screen, &self.pages, &unscreened))
            .unwrap_or_default()
    }

    pub fn drafts(&self, drops: &Drops, output: &mut Output) -> io::Result<(Drafts, Option<Pinning>)> {
        let origin = &self.setting.origin;
        let edits = self.reduction.as_ref().map(|Reduction { scripts, pruner, .. }| pruner.edits(scripts));
        let stores_pins = self.options.pins && !matches!(self.purpose, Purpose::Record);
        let first_date = self.first_date.or_else(|| first_date(&self.pages));
        let pinning = stores_pins.then(|| Pinning::new(self.setting.profile.clone(), first_date, &self.pages, origin));
        let mut originals = origin.recording.records();
        output.path(portraits::FOLDER)?;
        originals.extend(write_portraits(&self.pages, &output.dir, &origin.store)?);
        Ok((Drafts::new(originals, drops, &edits.transpose()?.unwrap_or_default(), pinning.as_ref())?, pinning))
    }

    /// What other shards store of each draft; and what they or earlier runs store of the last.
    fn elsewhere(&self, drafts: &Drafts) -> io::Result<([Elsewhere; 4], Elsewhere)> {
        let shard = self.purpose.shard().map(|shard| drafts.elsewhere(shard.index, &shard.merged(Phase::List)));
        let peers = shard.transpose()?.unwrap_or_default();
        let dirs = self.earlier.as_ref().map_or(&[][..], |earlier| &earlier.dirs);
        let earlier = in_earlier_runs(dirs, &drafts.finished.records, |message| self.progress.warn(message))
            .map_err(io::Error::other)?;
        let mut all = peers[FINISHED].clone();
        all.extend(earlier.keys().map(|(body, _)| ((*body, AS_SCRIPT), None)));
        all.extend(earlier);
        Ok((peers, all))
    }

    /// Writes the archive, and gives its report.
    pub fn write(&self, output: &mut Output, remainder: Option<File>) -> io::Result<(Report, Written)> {
        let (origin, held) = (&self.setting.origin, self.held()?);
        let drops = self.drops(&held);
        let (mut drafts, pinning) = self.drafts(&drops, output)?;
        let (peers, elsewhere) = self.elsewhere(&drafts)?;
        drafts.finished.drop_notes(&elsewhere);
        let Drafts { originals, finished, .. } = &drafts;
        let written = dedupe(&finished.records, &elsewhere)?;

        self.progress.stage("Writing", written.len());
        let (folder, index, package) =
            (output.path("archive")?, output.path("index.cdxj")?, output.path("archive.wacz")?);
        let mut series = Series::create(
            &folder,
            self.options.rollover,
            Compression::new(self.options.codec, &written)?,
            &origin.store,
        )?;
        series.stamp.extend(self.purpose.shard().map(|shard| format!("-s{:04}", shard.index)));
        series.write(&written, &index, self.progress)?;
        let remainder_bytes = remainder.map(|file| write_remainder(file, originals, finished, &written)).transpose()?;
        if self.options.wacz {
            write_wacz(&package, &series.files, &index, &self.listed_pages(), SOFTWARE)?;
        }
        self.write_verdicts(
            &output.path(VERDICTS_NAME)?,
            &drops,
            self.earlier.as_ref().map(Earlier::verdicts).as_deref(),
        )?;
        output.path(BUILDS_ON_NAME)?;
        self.earlier.iter().try_for_each(|earlier| note_builds_on(&output.dir, &earlier.dirs[0]))?;

        let (reporter, ledger) = (Reporter::new(origin), Ledger::new(origin, originals, &self.pages, &self.unobserved));
        let (mut total, mut scripts, mut dropped) = ([0; 5], [0; 5], Vec::new());
        for (draft, records) in drafts.all().into_iter().enumerate() {
            let sizes = series.weigh_each(&dedupe(records, &peers[draft])?)?;
            total[draft] = series.overhead + sizes.iter().sum::<u64>();
            scripts[draft] = reporter.script_bytes(records.iter(), &peers[draft])?;
            if draft == 0 {
                dropped = reporter.dropped(&drops, originals, &sizes)?;
            }
        }
        total[4] = series.files.iter().map(|file| Ok(file.metadata()?.len())).sum::<io::Result<_>>()?;
        scripts[4] = reporter.script_bytes(finished.records.iter(), &elsewhere)?;
        let storage = Storage {
            total_bytes: size(total, origin.is_live()),
            js_bytes: size(scripts, origin.is_live()),
            remainder_bytes,
            by_type: Default::default(),
            by_rule: savings_by_rule(&dropped),
            by_category: savings_by_category(&dropped),
        };
        let scripts = reporter.scripts(&drafts.filtered, self.reduction.as_ref())?;
        let mut report = Report { scripts, dropped, ..self.report(&reporter, storage, &held)? };
        if let Some(input) = report.inputs.first_mut()
            && let Some(warning) = lost_originals(originals, &written, &elsewhere)?
        {
            self.progress.warn(&warning);
            input.warnings.push(warning);
        }
        let first = usize::from(origin.is_live());
        let before = ledger.tally((drafts.all()[first], &peers[first]), &series, &reporter, false)?;
        let stored = ledger.tally(
            (&finished.records, &elsewhere),
            &series,
            &reporter,
            matches!(self.purpose, Purpose::Evaluate(_)),
        )?;
        set_shares(&mut report, &before, &stored);
        link_pages(&mut report, &ledger, originals, &drops, self.reduction.as_ref());
        let bodies = written.iter().fold(Digest::of(b""), |before, record| {
            Digest::of(format!("{before} {}", record.payload.digest).as_bytes())
        });
        Ok((report, Written { originals: drafts.originals, drops, pinning, ledger, stored, bodies }))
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
                explore: explore.map(|strategy| match strategy {
                    Strategy::Once => "once".into(),
                    _ if options.shares_exploring => "full".into(),
                    _ => "every-page".into(),
                }),
                verify: options.verify && self.browser.is_some(),
                since: options.since.as_ref().map(|dir| dir.display().to_string()),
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
