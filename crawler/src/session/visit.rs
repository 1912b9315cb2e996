//! One tab with one page in it: loading, acting, waiting and taking coverage.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use leanwarc_archive::Digest;
use leanwarc_browser::{Browser, Error, Tab, TabOptions, TabReuseKey};
use leanwarc_determinism::{PINS_URL, pins_script};
use parking_lot::Mutex;

use crate::context::finds::{Finder, FunctionKey};
use crate::context::observation::ObservationSink;
use crate::context::options::{NetworkAccess, Order, VisitOptions};
use crate::context::shared::CrawlContext;
use crate::intercept::gate::ResponseGate;
use crate::intercept::server::Server;
use crate::origin::request::Page;
use crate::session::answers::View;
use crate::session::gesture::Step;
use crate::session::probe::{MAX_FRAMES, Probe, SAMPLED, frame_script, worker_script};

pub(crate) const LOAD_LIMIT: Duration = Duration::from_secs(30);
/// A request that is open for longer than this, such as a long poll, is no longer waited for.
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);
const MAX_SCREENS: usize = 40;
/// For a page that is long but does not grow without end.
const MAX_STEPS: usize = 500;
/// How often a page may reload itself in one visit.
pub(crate) const MAX_RELOADS: u32 = 3;

/// What makes code run now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Load,
    Reader,
    MadeUpEvents,
}

/// What the visits of one exploring have in common, and others lack.
#[derive(Clone, Copy)]
pub(crate) struct Exploring {
    /// Visits with the same number follow each other in one tab, where they share pictures, fonts
    /// and styles.
    pub tab: u64,
    /// The step of the plan that gets the credit for what runs.
    pub finder: Finder,
}

pub(crate) struct Visit {
    pub tab: Tab,
    pub(super) server: Arc<Server>,
    pub(super) cause: Cause,
    pub(super) reloads_left: u32,
    finder: Finder,
    /// How many functions have run that are new to the run.
    finds: AtomicUsize,
    settles: AtomicU32,
    /// Whether to scroll a page in which nothing reacts to that.
    pub always_scrolls: bool,
}

fn reuse_key(
    context: &CrawlContext,
    page: &Page,
    options: &VisitOptions,
    exploring: Option<Exploring>,
) -> Option<TabReuseKey> {
    match (options.series, exploring) {
        // Going to a URL with a fragment might only scroll the last page.
        (Some(series), _) => page.url.fragment().is_none().then(|| TabReuseKey {
            name: format!("{series} {}", page.url.origin().ascii_serialization()),
            // In an archive, the time of a page chooses among the recordings of a URL.
            shares_cache: context.origin.is_live(),
        }),
        (None, Some(exploring)) => Some(TabReuseKey {
            name: format!("exploring {}", exploring.tab),
            // In this order, pictures have to come last.
            shares_cache: options.order != Order::LastToFirst,
        }),
        (None, None) => None,
    }
}

impl Visit {
    /// Opens a tab with no cookies or storage. [`load`](Self::load) comes next.
    ///
    /// Time passes by itself only while a page loads for `exploring`. Otherwise it passes in
    /// [`settle`](Self::settle), so that equal pages end up equal.
    pub async fn open(
        browser: &mut Browser,
        context: &Arc<CrawlContext>,
        page: &Page,
        options: VisitOptions,
        exploring: Option<Exploring>,
        sink: &ObservationSink,
    ) -> Result<Self, Error> {
        let profile = &context.profile;
        let epoch = page.date.as_second() + options.time_shift;
        let pins = if options.pinned {
            pins_script(profile, epoch)
        } else if options.is_sampled {
            SAMPLED.into()
        } else {
            String::new()
        };
        let is_bare_phone = options.device.touch && !options.pinned;
        let tab_options = TabOptions {
            reuse_key: reuse_key(context, page, &options, exploring),
            skips_coverage: options.skips_coverage,
            device: options.device,
            user_agent: if is_bare_phone {
                profile.phone_user_agent()
            } else {
                profile.user_agent.clone()
            },
            frame_script: frame_script(
                exploring.is_none(),
                &context.origin.restrictions.never_clicked,
                &pins,
            ),
            worker_script: worker_script(&pins),
        };
        let context = Arc::clone(context);
        let sink = sink.clone();
        let page = page.clone();
        let state = Mutex::default();
        let gate = ResponseGate::new(options.order);
        let server = Arc::new(Server {
            context,
            page,
            caches_parts: exploring.is_some() && options.series.is_none(),
            options,
            sink,
            state,
            gate,
        });
        let serving = Arc::clone(&server);
        let count = AtomicUsize::new(0);
        let on_request = move |request| {
            let server = Arc::clone(&serving);
            let number = count.fetch_add(1, Ordering::Relaxed);
            tokio::spawn(async move { server.serve(request, number).await });
        };
        Ok(Self {
            tab: browser.open(tab_options, on_request).await?,
            server,
            cause: Cause::Load,
            reloads_left: MAX_RELOADS,
            finder: exploring.map_or(Finder::OTHER, |exploring| exploring.finder),
            finds: AtomicUsize::new(0),
            settles: AtomicU32::new(0),
            always_scrolls: false,
        })
    }

    pub fn options(&self) -> &VisitOptions {
        &self.server.options
    }

    /// How many functions it has run that no visit before it had, up to the last take of coverage.
    pub fn finds(&self) -> usize {
        self.finds.load(Ordering::Relaxed)
    }

    /// How often time has been let pass. This measures work alike on a fast and on a slow machine.
    pub fn settles(&self) -> u32 {
        self.settles.load(Ordering::Relaxed)
    }

    /// Whether its requests can reach a live site.
    pub(super) fn may_fetch(&self) -> bool {
        self.server.context.origin.is_live()
            && self.options().access > NetworkAccess::Recorded
            && !self.is_offline()
    }

    /// Such a page cannot simply make way for the next in its tab, since it might get a last request
    /// out as that arrives.
    pub(super) fn is_offline(&self) -> bool {
        self.server.state.lock().is_offline
    }

    /// From now on, the page gets only what has been recorded.
    pub fn go_offline(&self) {
        self.server.state.lock().is_offline = true;
    }

    /// To be called before any input, real or made up.
    pub fn before_input(&self) {
        if self.server.context.origin.restrictions.keeps_input_offline {
            self.go_offline();
        }
    }

    /// True if there was a request to wait for.
    pub async fn requests_done(&self) -> bool {
        let had_open = self.tab.requests_done(REQUEST_PATIENCE).await;
        if !self.server.unstalled().await {
            return had_open;
        }
        self.tab.renew_patience();
        self.tab.requests_done(REQUEST_PATIENCE).await;
        true
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe(&self.tab)
    }

    /// Lets `duration` virtual milliseconds pass and waits for the requests that this starts.
    /// True if a document changed.
    pub async fn settle(&self, mut duration: u32) -> Result<bool, Error> {
        self.settles.fetch_add(1, Ordering::Relaxed);
        let mut changed = false;
        for _ in 0..6 {
            changed |= self.probe().settle(duration).await?;
            if !self.requests_done().await {
                break;
            }
            duration = duration.min(100);
        }
        Ok(changed)
    }

    /// True if a document changed.
    pub async fn act(&self, steps: &[Step]) -> Result<bool, Error> {
        self.before_input();
        let mut changed = false;
        for step in steps {
            self.tab.perform(&step.inputs).await?;
            // The page's timers then start at the same virtual time in each visit.
            if self.options().notes_layout {
                self.calm().await?;
            }
            changed |= self.settle(step.pause).await?;
        }
        Ok(changed)
    }

    /// Waits until the page is at rest, while no virtual time passes.
    pub async fn calm(&self) -> Result<(), Error> {
        for _ in 0..4 {
            self.probe().calm().await?;
            if !self.requests_done().await {
                break;
            }
        }
        Ok(())
    }

    /// A long page takes a hundred frames to scroll, which is most of its visit.
    async fn heeds_scrolling(&self) -> Result<bool, Error> {
        let has_frames = self.tab.frames().len() > 1;
        Ok(self.always_scrolls || has_frames || self.probe().heeds_scrolling().await?)
    }

    /// Scrolls to the end, a window at a time, and back.
    pub async fn scroll(&self) -> Result<(), Error> {
        self.skim(MAX_SCREENS).await
    }

    /// Scrolls down by so many `screens`, from there to the end at once, and back.
    pub async fn skim(&self, screens: usize) -> Result<(), Error> {
        if !self.heeds_scrolling().await? {
            return Ok(());
        }
        for screen in 1..=screens {
            if !self.probe().scroll_on().await? {
                break;
            }
            if screen == screens {
                self.probe().scroll_to_end().await?;
            }
            self.settle(300).await?;
        }
        self.probe().scroll_top_back().await?;
        self.settle(500).await.map(drop)
    }

    /// Scrolls through all frames and the panes in them, and back, noting what they name on the
    /// way.
    pub async fn scroll_through(&self) -> Result<(), Error> {
        let mut growths = 0;
        self.gather().await?;
        if !self.heeds_scrolling().await? {
            return Ok(());
        }
        for _ in 0..MAX_STEPS {
            let steps = self.probe().scroll_through().await?;
            growths += usize::from(steps.iter().any(|step| step.grew));
            if growths > MAX_SCREENS || !steps.iter().any(|step| step.moved) {
                break;
            }
            // A long list may hold only the rows that are in view.
            if self.settle(300).await? {
                self.gather().await?;
            }
        }
        self.probe().scroll_all_back().await?;
        self.settle(500).await?;
        self.gather().await
    }

    /// Notes what the documents of a live page name now, if that may be fetched.
    pub async fn gather(&self) -> Result<(), Error> {
        if !self.may_fetch() {
            return Ok(());
        }
        for (at, document) in self.probe().references().await? {
            let is_trusted = self
                .server
                .state
                .lock()
                .trust
                .covers((at > 0).then_some(""));
            self.server
                .sink
                .observation
                .lock()
                .references
                .extend(document.references(is_trusted));
        }
        Ok(())
    }

    /// Fires a made-up event at every handler. The page is of no use afterwards.
    pub async fn fire_handlers(&mut self, broadly: bool) -> Result<(), Error> {
        self.take_coverage().await?;
        self.before_input();
        self.cause = Cause::MadeUpEvents;
        for frame in self.tab.frames().iter().take(MAX_FRAMES) {
            let started = Instant::now();
            while self.probe().fire(frame, broadly).await? && started.elapsed() < LOAD_LIMIT {
                self.settle(200).await?;
            }
        }
        self.settle(2000).await.map(drop)
    }

    pub async fn view(&self) -> Result<View, Error> {
        Ok(View::of(&self.probe().snapshots().await?))
    }

    /// Notes what has run, and says how many functions of files and documents are new to the run.
    pub async fn take_coverage(&self) -> Result<usize, Error> {
        let texts = &self.server.context.texts;
        let mut new = 0;
        for run in self.tab.take_coverage().await? {
            let script = run.script;
            let has_source = script.url.starts_with("http") && script.url != PINS_URL;
            let mut text = texts.lock().get(&script.hash).copied();
            if has_source && text.is_none() {
                text = self
                    .tab
                    .source(&script)
                    .await
                    .map(|source| Digest::of(source.as_bytes()));
                texts
                    .lock()
                    .extend(text.map(|text| (script.hash.clone(), text)));
            }
            // A page may evaluate the text of one of its scripts again, and that counts too.
            if !has_source && text.is_none() {
                continue;
            }
            let mut observation = self.server.sink.observation.lock();
            let used = observation.scripts.entry(script.hash).or_default();
            used.text = text;
            used.urls.insert(script.url);
            used.is_module |= script.is_module;
            used.is_incomplete |= !run.is_complete;
            if let Some(text) = text {
                let mut finds = self.server.context.finds.lock();
                let is_real = self.cause != Cause::MadeUpEvents;
                for (function, length) in run.functions.iter().zip(run.lengths) {
                    let key = FunctionKey::new(text, *function);
                    let is_new = finds.note(key, length, self.finder, is_real);
                    new += usize::from(is_new);
                }
            }
            if self.cause == Cause::Reader {
                used.active.extend(&run.functions);
            }
            if self.cause == Cause::MadeUpEvents {
                &mut used.forced
            } else {
                &mut used.ran
            }
            .extend(run.functions);
        }
        self.take_log();
        self.finds.fetch_add(new, Ordering::Relaxed);
        Ok(new)
    }

    /// Notes what the page has said and asked for.
    pub fn take_log(&self) {
        let log = self.tab.take_log();
        if let Err(fault) = self.server.note_reused(&log.reused) {
            self.server.context.origin.note_disk_fault(fault);
        }
        let queries = log
            .notes
            .iter()
            .filter_map(|note| note.strip_prefix("media "));
        self.server
            .sink
            .media_queries
            .lock()
            .extend(queries.map(String::from));
        self.server.sink.observation.lock().add_log(log);
    }

    /// Runs the handlers of the page for being left.
    pub async fn depart(&self) -> Result<(), Error> {
        self.gather().await?;
        self.probe().depart().await?;
        self.settle(100).await.map(drop)
    }

    /// Leaves the tab to the next page of its series, if that is safe.
    pub async fn retire(self) -> Result<(), Error> {
        if self.options().series.is_some()
            && !self.is_offline()
            && self.tab.frames().len() == 1
            && self.probe().retire().await?
        {
            self.tab.offer();
        }
        Ok(())
    }

    /// Notes all that is left to note.
    pub async fn finish(&self) -> Result<(), Error> {
        self.probe().end().await?;
        self.take_coverage().await.map(drop)
    }
}
