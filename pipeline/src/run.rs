//! One `crawl` or `reduce`, stage by stage.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use leanwarc_archive::{ListedPage, timestamp14, write_wacz};
use leanwarc_crawler::{Conditions, Origin, Page, Reach, RecordId, Recording, Screen, Setting, Strategy};
use leanwarc_determinism::ClientProfile;
use leanwarc_eval::{FilterList, Input, REPORT_VERSION, Report, Settings, Status, Storage, Unobserved};

use crate::drops::{Drops, find_drops};
use crate::explorations::Explorations;
use crate::held::Holdings;
use crate::inputs::read_inputs;
use crate::observing::Observer;
use crate::output::Output;
use crate::pages::{PageRun, find_pages};
use crate::pinning::Pinning;
use crate::pool::Pool;
use crate::remainder::write_remainder;
use crate::reporting::{Reporter, size};
use crate::rewriting::{Changes, rewrite};
use crate::verifying::Reduction;
use crate::writing::{Scale, Series, dedupe, write_new};
use crate::{Error, Options, Progress, SOFTWARE, Source};

struct Run<'a> {
    options: &'a Options,
    progress: &'a dyn Progress,
    setting: Arc<Setting>,
    browser: Option<String>,
    inputs: Vec<Input>,
    pages: Vec<PageRun>,
    unobserved: Vec<PageRun>,
    screen: Option<Arc<Screen>>,
    reduction: Option<Reduction>,
}

/// Archives the pages of `source`. If this fails or is dropped, the output folder is left as it was.
pub async fn run(source: &Source, options: &Options, progress: &dyn Progress) -> Result<Report, Error> {
    let mut output = Output::claim(&options.output)?;
    let remainder = options.remainder.as_ref().map(|path| output.claim_remainder(path)).transpose()?;
    let needs_browser =
        matches!(source, Source::Live { .. }) || options.filters.is_some() || options.prune.is_some() || options.pins;
    let pool = if needs_browser { Some(Pool::start(&options.workers).await?) } else { None };
    let browser = pool.as_ref().map(|pool| pool.product.clone());
    let profile = ClientProfile::for_browser(browser.as_deref().unwrap_or_default());
    let settings = format!("{}; {:?}; pins: {}", browser.as_deref().unwrap_or_default(), options.explore, options.pins);
    let saved = options.coverage.as_ref().map(|path| Explorations::open(path, settings)).transpose()?;

    let (origin, inputs, (pages, unobserved)) = match source {
        Source::Live { seeds, .. } => {
            let pages = seeds.iter().map(|url| PageRun::new(Page { url: url.clone(), date: Timestamp::now() }));
            (Origin::live(&profile, output.store.clone())?, Vec::new(), (pages.collect(), Vec::new()))
        }
        Source::Archives { files, pages } => {
            let inputs = read_inputs(files, &output.store, progress)?;
            let origin = Origin::archive(Recording::new(inputs.records, &output.store)?, output.store.clone());
            let pages = find_pages(&origin, &inputs.listed, pages)?;
            (origin, inputs.rows, pages)
        }
    };
    let setting = Setting::new(origin, profile);
    let mut run = Run { options, progress, setting, browser, inputs, pages, unobserved, screen: None, reduction: None };
    if let Some(pool) = pool {
        let reach = if matches!(source, Source::Live { allow_post: true, .. }) { Reach::Any } else { Reach::Safe };
        run.visit(pool, reach, saved).await?;
    }
    run.setting.origin.drain().await?;
    let report = run.write(&mut output, remainder)?;
    write_new(
        &output.path("report.json"),
        (serde_json::to_string_pretty(&report).map_err(io::Error::other)? + "\n").as_bytes(),
    )?;
    write_new(&output.path("report.html"), report.to_html()?.as_bytes())?;
    output.finish();
    Ok(report)
}

impl Run<'_> {
    async fn visit(&mut self, pool: Pool, reach: Reach, saved: Option<Explorations>) -> io::Result<()> {
        let Self { options, progress, pages, unobserved, .. } = self;
        let screen = options.filters.clone().map(|filters| Arc::new(Screen::new(filters)));
        let conditions = Conditions { screen, pinned: options.pins, reach, ..Conditions::default() };
        let mut observer = Observer { pool, setting: Arc::clone(&self.setting), conditions, progress: *progress };
        observer.screen(pages, unobserved, options.verify).await?;
        if let Some(strategy) = options.explore {
            observer.explore(pages, strategy, saved).await?;
        }
        if let Some(level) = options.prune {
            progress.stage("Pruning", 1);
            let reduction = self.reduction.insert(Reduction::new(level, options.parser.clone(), pages.len()));
            reduction.update(pages, unobserved, &self.setting.origin)?;
            progress.step();
            if options.verify {
                reduction.verify(&mut observer, pages, unobserved).await?;
            }
        }
        self.screen = observer.conditions.screen;
        Ok(())
    }

    /// The records that each page holds back: first the visited pages', then the others'.
    fn held(&self) -> io::Result<Vec<BTreeSet<RecordId>>> {
        let holdings = Holdings::new(&self.setting.origin, &self.pages);
        let visited = self.pages.iter().map(|run| if run.holds_back { holdings.of(run) } else { Ok(BTreeSet::new()) });
        visited.chain(self.unobserved.iter().map(|run| holdings.of(run))).collect()
    }

    fn write(&self, output: &mut Output, remainder: Option<File>) -> io::Result<Report> {
        let (origin, held) = (&self.setting.origin, self.held()?);
        let store = &origin.store;
        // A page that was loaded has had its filters checked, whatever went wrong later.
        let unscreened = self.pages.iter().chain(&self.unobserved).zip(&held).filter(|(run, _)| !run.is_shown);
        let unscreened: Vec<_> = unscreened.flat_map(|(_, ids)| ids).copied().collect();
        let drops =
            self.screen.as_ref().map(|screen| find_drops(origin, screen, &self.pages, &unscreened)).unwrap_or_default();
        let edits = self.reduction.as_ref().map(|Reduction { scripts, pruner, .. }| pruner.edits(scripts, store));
        let edits = edits.transpose()?.unwrap_or_default();
        let pinning = self.options.pins.then(|| Pinning::new(self.setting.profile.clone(), &self.pages, origin));

        let originals = origin.recording.records();
        let all = Changes { drops: &drops, edits: &edits, pinning: pinning.as_ref(), with_provenance: true };
        let pruning = Changes { pinning: None, with_provenance: false, ..all };
        let filtered = rewrite(&originals, Changes { edits: &HashMap::new(), ..pruning }, store)?.records;
        let (pruned, finished) = (rewrite(&originals, pruning, store)?.records, rewrite(&originals, all, store)?);
        let written = dedupe(finished.records.clone());

        self.progress.stage("Writing", written.len());
        let (folder, index) = (output.path("archive"), output.path("index.cdxj"));
        let mut series = Series::create(&folder, store)?;
        series.write(&written, &index, self.progress)?;
        let remainder_bytes =
            remainder.map(|file| write_remainder(file, &originals, &written, &finished.patches, store)).transpose()?;
        if self.options.wacz {
            write_wacz(&output.path("archive.wacz"), &series.files, &index, &self.listed_pages(), SOFTWARE)?;
        }

        let (reporter, scale) = (Reporter::new(origin), Scale::default());
        let (mut total, mut scripts) = ([0; 4], [0; 4]);
        for (stage, records) in [&originals, &filtered, &pruned].into_iter().enumerate() {
            total[stage] = series.overhead + scale.weigh(&dedupe(records.clone()), store)?;
            scripts[stage] = reporter.script_bytes(records)?;
        }
        total[3] = series.files.iter().map(|file| Ok(file.metadata()?.len())).sum::<io::Result<_>>()?;
        scripts[3] = reporter.script_bytes(&finished.records)?;
        let storage = Storage {
            total_bytes: size(total, origin.is_live()),
            js_bytes: size(scripts, origin.is_live()),
            remainder_bytes,
        };
        let scripts = reporter.scripts(&filtered, self.reduction.as_ref())?;
        Ok(Report { scripts, ..self.report(&reporter, storage, &held, &drops)? })
    }

    fn listed_pages(&self) -> Vec<ListedPage> {
        let listed = self.pages.iter().filter_map(|run| {
            let date = self.setting.origin.recording.get(run.document?).date();
            Some(ListedPage { url: run.page.url.to_string(), date, title: run.title.clone() })
        });
        listed.collect()
    }

    fn report(
        &self,
        reporter: &Reporter,
        storage: Storage,
        held: &[BTreeSet<RecordId>],
        drops: &Drops,
    ) -> io::Result<Report> {
        let options = self.options;
        let lists = options.filters.iter().flat_map(|filters| filters.lists());
        let unobserved = self.unobserved.iter().zip(&held[self.pages.len()..]).map(|(run, held)| {
            let held_back_bytes = reporter.held_back_bytes(held)?;
            Ok(Unobserved { url: run.page.url.to_string(), timestamp: timestamp14(run.page.date), held_back_bytes })
        });
        let explore = options.explore.filter(|_| self.browser.is_some());
        let pages: Vec<_> =
            self.pages.iter().zip(held).map(|(run, held)| reporter.page(run, held)).collect::<io::Result<_>>()?;
        for page in &pages {
            match (page.status, &page.reason, page.http_status) {
                (Status::Failed, Some(reason), _) => self.progress.warn(&format!("{} failed: {reason}", page.url)),
                (_, _, Some(code @ 400..)) => {
                    self.progress.warn(&format!("{} answers {code}; it is archived as that", page.url))
                }
                _ => {}
            }
        }
        Ok(Report {
            version: REPORT_VERSION,
            software: SOFTWARE.into(),
            command: if self.setting.origin.is_live() { "crawl" } else { "reduce" }.into(),
            browser: self.browser.clone(),
            settings: Settings {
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
            scripts: Vec::new(),
            dropped: reporter.dropped(drops)?,
        })
    }
}
