//! One tab with one page in it: opening it, acting on the page and waiting for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use leanwarc_browser::{Browser, Device, Error, Tab};

use crate::context::finds::Finder;
use crate::context::observation::ObservationSink;
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::discover::reference::Role;
use crate::intercept::server::Server;
use crate::origin::request::Page;
use crate::session::answers::View;
use crate::session::gesture::Step;
use crate::session::probe::{MAX_FRAMES, Probe};
use crate::session::tab_setup::tab_options;

pub(crate) const LOAD_LIMIT: Duration = Duration::from_secs(30);
/// The milliseconds of page time that a load lets pass.
pub(crate) const FIRST_SECONDS: u32 = 3000;
/// A request that is open for longer than this, such as a long poll, is no longer waited for.
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);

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
    pub device: Device,
    pub(super) server: Arc<Server>,
    pub(super) sink: ObservationSink,
    /// Whether its tab may have shown other pages, and may show more.
    pub(super) is_in_series: bool,
    pub(super) notes_layout: bool,
    pub(super) starts_early: bool,
    pub(super) cause: Cause,
    pub(super) reloads_left: u32,
    pub(super) finder: Finder,
    /// How many functions have run that are new to the run.
    pub(super) finds: AtomicUsize,
    settles: AtomicU32,
    /// Whether to scroll a page in which nothing reacts to that.
    pub always_scrolls: bool,
}

impl Visit {
    /// Opens a tab with no cookies or storage. [`load`](Self::load) comes next.
    ///
    /// Time passes by itself only while a page loads for `exploring`, unless its input starts early.
    /// Otherwise it passes in [`settle`](Self::settle), so that equal pages end up equal.
    pub async fn open(
        browser: &mut Browser,
        context: &Arc<CrawlContext>,
        page: &Page,
        options: VisitOptions,
        exploring: Option<Exploring>,
        sink: &ObservationSink,
    ) -> Result<Self, Error> {
        let tab_options = tab_options(context, page, &options, exploring.map(|own| own.tab));
        let VisitOptions {
            device,
            series,
            notes_layout,
            starts_early,
            ..
        } = options;
        let is_exploring = exploring.is_some();
        let server = Arc::new(Server::new(context, page, options, is_exploring, sink));
        let serving = Arc::clone(&server);
        let count = AtomicUsize::new(0);
        let on_request = move |request| {
            let server = Arc::clone(&serving);
            let number = count.fetch_add(1, Ordering::Relaxed);
            tokio::spawn(async move { server.serve(request, number).await });
        };
        Ok(Self {
            tab: browser.open(tab_options, on_request).await?,
            device,
            server,
            sink: sink.clone(),
            is_in_series: series.is_some(),
            notes_layout,
            starts_early,
            cause: Cause::Load,
            reloads_left: 0,
            finder: exploring.map_or(Finder::OTHER, |exploring| exploring.finder),
            finds: AtomicUsize::new(0),
            settles: AtomicU32::new(0),
            always_scrolls: false,
        })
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
        self.server.may_send("GET", self.tab.route().as_deref())
    }

    /// Such a page cannot simply make way for the next in its tab, since it might get a last request
    /// out as that arrives.
    pub(super) fn is_offline(&self) -> bool {
        self.server.access.lock().is_offline
    }

    /// From now on, the page gets only what has been recorded.
    pub fn go_offline(&self) {
        self.server.access.lock().is_offline = true;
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
        if !self.unstalled().await {
            return had_open;
        }
        self.tab.renew_patience();
        self.tab.requests_done(REQUEST_PATIENCE).await;
        true
    }

    /// Waits for the requests that our client is holding back. True if there was one.
    pub(super) async fn unstalled(&self) -> bool {
        let Server { context, page, .. } = &*self.server;
        context.origin.unstalled(&page.url).await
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
            if self.notes_layout {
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

    /// Notes what the documents of a live page name now, if that may be fetched.
    pub async fn gather(&self) -> Result<(), Error> {
        if !self.may_fetch() {
            return Ok(());
        }
        for (at, document) in self.probe().references().await? {
            let is_trusted = self.server.lookup.trusts((at > 0).then_some(""));
            let mut named = document.references(is_trusted);
            // A made-up event makes up addresses too.
            named.retain(|named| named.role != Role::Link || self.cause != Cause::MadeUpEvents);
            self.sink.observation.lock().references.extend(named);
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

    /// Runs the handlers of the page for being left.
    pub async fn depart(&self) -> Result<(), Error> {
        self.gather().await?;
        self.probe().depart().await?;
        self.settle(100).await.map(drop)
    }

    /// Leaves the tab to the next page of its series, if that is safe.
    pub async fn retire(self) -> Result<(), Error> {
        if self.is_in_series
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
