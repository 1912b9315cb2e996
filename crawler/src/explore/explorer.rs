//! The state of one page's exploring, and its visits: each is a load and some activities.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use fastrand::Rng;
use leanwarc_browser::Browser;

use crate::context::finds::{Finder, Spent};
use crate::context::observation::{ObservationSink, Use};
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::explore::budget::Budget;
use crate::explore::content::Content;
use crate::explore::leads::Leads;
use crate::explore::outcome::Explored;
use crate::explore::preferences::Preference;
use crate::origin::request::Page;
use crate::session::visit::{Exploring, Visit};

/// How one load is made.
pub(crate) struct Setup {
    pub options: VisitOptions,
    pub preferences: Vec<Preference>,
}

pub(crate) struct Explorer<'a> {
    browser: &'a mut Browser,
    pub context: &'a Arc<CrawlContext>,
    pub page: &'a Page,
    pub sink: &'a ObservationSink,
    pub budget: Budget,
    tab: u64,
    pub leads: Leads,
    pub content: Content,
    pub random: Rng,
    pub tried_preferences: BTreeSet<Vec<Preference>>,
    /// Whether the last visit ran new code or a new script.
    pub was_fruitful: bool,
    /// When the input of this visit has to end, so that later visits have time too.
    pub input_deadline: Instant,
    /// How many steps of input are left.
    pub steps_left: u32,
    pub done: Explored,
}

impl<'a> Explorer<'a> {
    pub fn new(
        browser: &'a mut Browser,
        context: &'a Arc<CrawlContext>,
        page: &'a Page,
        sink: &'a ObservationSink,
        budget: Budget,
    ) -> Self {
        static TABS: AtomicU64 = AtomicU64::new(0);
        Self {
            browser,
            context,
            page,
            sink,
            budget,
            tab: TABS.fetch_add(1, Ordering::Relaxed),
            leads: Leads::default(),
            content: Content::new(&budget),
            random: Rng::with_seed(0),
            tried_preferences: BTreeSet::new(),
            was_fruitful: false,
            input_deadline: budget.deadline,
            steps_left: budget.steps,
            done: Explored::default(),
        }
    }

    /// Loads the page and `uses` it, unless a limit on time is reached first. Its cost and its
    /// finds go to `finder`. False if no further visit may follow.
    pub async fn visit(
        &mut self,
        finder: Finder,
        setup: &Setup,
        uses: impl AsyncFnOnce(&mut Self, Visit) -> Result<(), VisitError>,
    ) -> Result<bool, VisitError> {
        let time_left = self
            .budget
            .deadline
            .saturating_duration_since(Instant::now());
        self.done.is_out_of_time |= time_left.is_zero();
        if time_left.is_zero() || self.has_given_up() {
            return Ok(false);
        }
        self.input_deadline = Instant::now() + time_left / 2;
        let before = self.done;
        let cpu_before = self.browser.cpu_time();
        let work = async {
            let visit = self.load(finder, setup).await?;
            uses(self, visit).await
        };
        let outcome = tokio::time::timeout(time_left, work).await;

        let cpu_times = self.browser.cpu_time().zip(cpu_before);
        let spent = Spent {
            loads: self.done.loads - before.loads,
            actions: self.done.actions - before.actions,
            cpu: cpu_times.map(|(now, then)| now.saturating_sub(then)),
        };

        self.context.finds.lock().charge(finder, spent);
        self.done.is_out_of_time |= outcome.is_err();
        outcome.map_or(Ok(false), |outcome| outcome.map(|()| true))
    }

    async fn load(&mut self, finder: Finder, setup: &Setup) -> Result<Visit, VisitError> {
        let exploring = Exploring {
            tab: self.tab,
            finder,
        };
        let mut visit = Visit::open(
            self.browser,
            self.context,
            self.page,
            setup.options.clone(),
            Some(exploring),
            self.sink,
        )
        .await?;
        if !setup.preferences.is_empty() {
            visit.tab.emulate_media(&setup.preferences, false).await?;
        }
        visit.load().await?;
        // What the user's actions bring out has handlers too. Later loads find the page as it comes.
        let acted = self.context.acted_on(&self.page.url);
        if self.done.loads == 0 && !(acted.behaviors.is_empty() && acted.clicks.is_empty()) {
            visit.unfold().await?;
        }
        self.done.loads += 1;
        Ok(visit)
    }

    /// How many script files the page has been served.
    pub fn script_count(&self) -> usize {
        let seen = self.sink.observation.lock();
        let purposes = seen.served.iter().map(|(_, purpose)| *purpose);
        purposes.filter(|purpose| *purpose == Use::Script).count()
    }

    pub fn has_given_up(&self) -> bool {
        self.budget.gives_up && self.outcome().cut_short
    }

    pub fn outcome(&self) -> Explored {
        Explored {
            cut_short: self.done.cut_short || self.done.is_out_of_time,
            ..self.done
        }
    }
}
