//! Loads the page of a visit: its document, its first seconds, and any reload that it asks for.

use std::pin::pin;
use std::time::{Duration, Instant};

use leanwarc_browser::Error;

use crate::context::observation::Stop;
use crate::context::options::Order;
use crate::error::VisitError;
use crate::origin::request::RecordId;
use crate::session::answers::Arrival;
use crate::session::visit::{Cause, FIRST_SECONDS, LOAD_LIMIT, Visit};

/// How often a page may reload itself in one load.
const MAX_RELOADS: u32 = 3;
/// How long a load may go on getting new content.
const CONTENT_LIMIT: Duration = Duration::from_secs(90);
const TURN_PAUSE: Duration = Duration::from_millis(10);
/// How many milliseconds a page may count down before it sends its reader on.
const COUNTDOWN: u32 = 10_000;

impl Visit {
    /// Loads the page and lets its first seconds pass. If it reloads itself to get another
    /// document, that is loaded.
    pub async fn load(&mut self) -> Result<(RecordId, Arrival), VisitError> {
        self.server.lookup.start_over();
        self.reloads_left = MAX_RELOADS;
        let (mut document, mut arrival) = self.load_document().await?;
        loop {
            if arrival.leads_to.is_none() && self.has_successor(document)? {
                arrival.leads_to = self.count_down().await?;
            }
            match self.follow_reload(document, &arrival).await? {
                Some(reloaded) => (document, arrival) = reloaded,
                None => return Ok((document, arrival)),
            }
        }
    }

    fn has_successor(&self, document: RecordId) -> Result<bool, VisitError> {
        let origin = &self.server.context.origin;
        origin
            .recording
            .has_successor(document, &self.server.page)
            .map_err(|fault| origin.visit_error(fault))
    }

    /// Leaves the page alone for a while, and says where it has wanted to go by then.
    pub async fn count_down(&self) -> Result<Option<String>, Error> {
        self.probe().rest().await?;
        self.settle(COUNTDOWN).await?;
        Ok(self.probe().begin().await?.and_then(|later| later.leads_to))
    }

    /// Loads the page again with its cookies, if it wants that and may get another document than
    /// `shown`.
    pub async fn follow_reload(
        &mut self,
        shown: RecordId,
        arrival: &Arrival,
    ) -> Result<Option<(RecordId, Arrival)>, VisitError> {
        let Some(target) = arrival
            .leads_to
            .as_ref()
            .and_then(|url| url.split('#').next())
        else {
            return Ok(None);
        };
        let origin = &self.server.context.origin;
        let document = origin
            .recording
            .record(shown)
            .map_err(|fault| origin.visit_error(fault))?;
        let wants_reload = document.target_uri() == Some(target) && self.reloads_left > 0;
        if !wants_reload || !(self.may_fetch() || self.has_successor(shown)?) {
            return Ok(None);
        }
        let (document, arrival) = self.load_again().await?;
        self.reloads_left = if document == shown {
            0
        } else {
            self.reloads_left - 1
        };
        Ok(Some((document, arrival)))
    }

    /// Asks for the page's document again, as a reload by the page itself would.
    pub(super) async fn load_again(&mut self) -> Result<(RecordId, Arrival), VisitError> {
        self.finish().await?;
        self.go_blank().await?;
        self.server.access.lock().is_loaded = false;
        self.load_document().await
    }

    async fn load_document(&mut self) -> Result<(RecordId, Arrival), VisitError> {
        self.cause = Cause::Load;
        let document = self.navigate().await?;
        tokio::select! {
            outcome = self.first_seconds() => outcome?,
            () = self.keep_order(), if self.server.delay.order != Order::Any => {}
        }
        self.server.delay.open();
        self.server.access.lock().is_loaded = true;
        self.tab.forget_history().await?;
        let arrival = self.probe().begin().await?;
        self.take_coverage().await?;
        self.cause = Cause::Reader;
        self.sink.observation.lock().loads += 1;
        Ok((document, arrival.unwrap_or_default()))
    }

    async fn first_seconds(&self) -> Result<(), Error> {
        let mut started = Instant::now();
        while !self.tab.loaded(Duration::from_secs(1)).await && started.elapsed() < LOAD_LIMIT {
            let stalled = Instant::now();
            self.unstalled().await;
            started += stalled.elapsed();
            // Finds out a script that never ends sooner than the limit would.
            self.probe().settle_top().await?;
        }
        self.requests_done().await;
        let mut answered = 0;
        let durations: &[u32] = if self.starts_early {
            &[50]
        } else {
            &[50, 450, FIRST_SECONDS - 500]
        };
        for &duration in durations {
            answered = self.sink.answered();
            self.settle(duration).await?;
        }
        // Each answer may lead to the next request. No time passes meanwhile, so a poll does not count.
        while std::mem::replace(&mut answered, self.sink.answered()) < answered {
            if started.elapsed() >= CONTENT_LIMIT {
                self.sink.note_stop(Stop::Loading);
                break;
            }
            self.calm().await?;
        }
        Ok(())
    }

    /// Lets each response through when the page has run the last, and all that it has asked for
    /// since is in line. It never ends.
    async fn keep_order(&self) {
        let gate = &self.server.delay;
        loop {
            let in_line = gate.held();
            for _ in 0..2 {
                // The browser holds some requests back itself, so this cannot be waited for without
                // end.
                for _ in 0..20 {
                    tokio::time::sleep(TURN_PAUSE).await;
                    if self.tab.open_requests() <= gate.held() {
                        break;
                    }
                }
                // A page that waits for a synchronous request gives no answer.
                let _ = tokio::time::timeout(Duration::from_secs(1), self.probe().idle()).await;
            }
            if gate.held() == in_line {
                gate.turn();
            }
        }
    }

    /// Loads the page again with the cookies and storage that it has by now.
    pub async fn reload(&mut self) -> Result<(), VisitError> {
        self.finish().await?;
        self.go_blank().await?;
        self.load().await.map(drop)
    }

    /// Leaves the tab to the next visit of this exploring.
    pub async fn pass_on(self) -> Result<(), Error> {
        let is_quiet = self.probe().retire_all().await?;
        if !is_quiet || self.is_offline() || self.server.page.url.fragment().is_some() {
            self.go_offline();
            self.go_blank().await?;
        }
        self.tab.offer_to_same_page();
        Ok(())
    }

    async fn go_blank(&self) -> Result<(), Error> {
        // Going to the same URL would only scroll if that has a fragment.
        let leaving = tokio::time::timeout(LOAD_LIMIT, self.tab.navigate("about:blank"));
        leaving.await.unwrap_or(Err(Error::Hung("Page.navigate")))?;
        // A navigation that starts while the last one commits may never be answered.
        self.tab.loaded(LOAD_LIMIT).await;
        Ok(())
    }

    async fn navigate(&self) -> Result<RecordId, VisitError> {
        self.server.navigation.expect();
        let mut navigation = pin!(self.tab.navigate(self.server.page.url.as_str()));
        let outcome = loop {
            match tokio::time::timeout(LOAD_LIMIT, &mut navigation).await {
                Ok(outcome) => break outcome,
                Err(_) if self.server.navigation.is_fetching() => {}
                Err(_) => break Err(Error::Hung("Page.navigate")),
            }
        };
        match (self.server.navigation.take_document(), outcome) {
            (Some(Err(error)), _) => Err(error),
            (_, Err(error)) => Err(error.into()),
            (Some(Ok(document)), Ok(())) => Ok(document),
            (None, Ok(())) => Err(Error::Navigation("it made no request".into()).into()),
        }
    }
}
