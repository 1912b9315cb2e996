//! Loads the page of a visit: its document, its first seconds, and any reload that it asks for.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use leanwarc_browser::Error;

use super::{Cause, LOAD_LIMIT, MAX_RELOADS, Visit};
use crate::probe::Arrival;
use crate::{Order, RecordId, VisitError};

const TURN_PAUSE: Duration = Duration::from_millis(10);
/// How many milliseconds a page may count down before it sends its reader on.
const COUNTDOWN: u32 = 10_000;

impl Visit {
    /// Loads the page and lets its first seconds pass. If it reloads itself to get another document, that is loaded.
    pub async fn load(&mut self) -> Result<(RecordId, Arrival), VisitError> {
        self.server.progress.lock().had.clear();
        self.reloads_left = MAX_RELOADS;
        let (mut document, mut arrival) = self.load_document().await?;
        loop {
            let recording = &self.server.setting.origin.recording;
            if arrival.leads_to.is_none() && recording.has_successor(document, &self.server.page) {
                arrival.leads_to = self.count_down().await?;
            }
            match self.follow_reload(document, &arrival).await? {
                Some(reloaded) => (document, arrival) = reloaded,
                None => return Ok((document, arrival)),
            }
        }
    }

    /// Leaves the page alone for a while, and says where it has wanted to go by then.
    pub async fn count_down(&self) -> Result<Option<String>, Error> {
        self.ask_top::<()>("rest()").await?;
        self.settle(COUNTDOWN).await?;
        Ok(self.ask_top::<Arrival>("begin()").await?.and_then(|later| later.leads_to))
    }

    /// Loads the page again with its cookies, if it wants that and may get another document than `shown`.
    pub async fn follow_reload(
        &mut self,
        shown: RecordId,
        arrival: &Arrival,
    ) -> Result<Option<(RecordId, Arrival)>, VisitError> {
        let server = Arc::clone(&self.server);
        let recording = &server.setting.origin.recording;
        let target = arrival.leads_to.as_ref().and_then(|url| url.split('#').next());
        let wants_reload = target.is_some() && target == recording.get(shown).uri();
        if !wants_reload
            || self.reloads_left == 0
            || !(self.may_fetch() || recording.has_successor(shown, &server.page))
        {
            return Ok(None);
        }
        self.finish().await?;
        self.go_blank().await?;
        let (document, arrival) = self.load_document().await?;
        self.reloads_left = if document == shown { 0 } else { self.reloads_left - 1 };
        Ok(Some((document, arrival)))
    }

    async fn load_document(&mut self) -> Result<(RecordId, Arrival), VisitError> {
        self.cause = Cause::Load;
        let document = self.navigate().await?;
        tokio::select! {
            outcome = self.first_seconds() => outcome?,
            () = self.keep_order(), if self.conditions().order != Order::Any => {}
        }
        self.server.turnstile.open();
        self.server.progress.lock().is_loaded = true;
        self.tab.forget_history().await?;
        let arrivals = self.ask_all::<Arrival>("begin()").await?;
        self.take_coverage().await?;
        self.cause = Cause::Reader;
        self.server.notebook.0.lock().loads += 1;
        Ok((document, arrivals.into_iter().next().map(|(_, arrival)| arrival).unwrap_or_default()))
    }

    async fn first_seconds(&self) -> Result<(), Error> {
        let mut started = Instant::now();
        while !self.tab.loaded(Duration::from_secs(1)).await && started.elapsed() < LOAD_LIMIT {
            let stalled = Instant::now();
            self.server.unstalled().await;
            started += stalled.elapsed();
            // Finds out a script that never ends sooner than the limit would.
            self.ask_top::<bool>("settle(0)").await?;
        }
        self.requests_done().await;
        for duration in [50, 450, 2500] {
            self.settle(duration).await?;
        }
        Ok(())
    }

    /// Lets each response through when the page has run the last, and all that it has asked for since
    /// is in line. It never ends.
    async fn keep_order(&self) {
        let turnstile = &self.server.turnstile;
        loop {
            let in_line = turnstile.held();
            for _ in 0..2 {
                // The browser holds some requests back itself, so this cannot be waited for without end.
                for _ in 0..20 {
                    tokio::time::sleep(TURN_PAUSE).await;
                    if self.tab.open_requests() <= turnstile.held() {
                        break;
                    }
                }
                // A page that waits for a synchronous request gives no answer.
                let _ = tokio::time::timeout(Duration::from_secs(1), self.ask_top::<()>("idle()")).await;
            }
            if turnstile.held() == in_line {
                turnstile.turn();
            }
        }
    }

    /// Loads the page again with the cookies and storage that it has by now.
    pub async fn reload(&mut self) -> Result<(), VisitError> {
        self.leave().await?;
        self.go_blank().await?;
        self.load().await.map(drop)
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
        self.server.progress.lock().awaits_page = true;
        let mut navigation = pin!(self.tab.navigate(self.server.page.url.as_str()));
        let outcome = loop {
            match tokio::time::timeout(LOAD_LIMIT, &mut navigation).await {
                Ok(outcome) => break outcome,
                Err(_) if self.server.progress.lock().fetches_page => {}
                Err(_) => break Err(Error::Hung("Page.navigate")),
            }
        };
        match (self.server.progress.lock().document.take(), outcome) {
            (Some(Err(error)), _) => Err(error),
            (_, Err(error)) => Err(error.into()),
            (Some(Ok(document)), Ok(())) => Ok(document),
            (None, Ok(())) => Err(Error::Navigation("it made no request".into()).into()),
        }
    }
}
