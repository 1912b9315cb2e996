//! Answers the consent banner of a page, and keeps what the page stores of the answer.
//!
//! Later visits, and readers of the archive, start with that. So the page is loaded once more in
//! that state, which records what it then asks for and tells whether the banner stays away. A reader
//! then sees no banner, and exploring covers the code that replay runs.

use std::time::Duration;

use jiff::Timestamp;
use leanwarc_browser::Error;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::context::actions::{ConsentAnswer, ConsentOutcome, ConsentResult};
use crate::error::VisitError;
use crate::origin::request::RecordId;
use crate::origin::start_state::StartState;
use crate::session::answers::Arrival;
use crate::session::probe::MAX_FRAMES;
use crate::session::visit::Visit;

/// All of these are virtual milliseconds.
const STEP: u32 = 500;
/// How long to wait for a banner, or for a further step of one.
const PATIENCE: u32 = 3000;
/// The same once a consent manager has been seen, which may not show a banner at all.
const LONG_PATIENCE: u32 = 6000;
const LIMIT: u32 = 40_000;

/// See `consent.js`. Of several frames, the one with the last of these counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    #[default]
    Searching,
    Detected,
    Working,
    Failed,
    Hidden,
    Answered,
}

impl Phase {
    fn outcome(self, answer: ConsentAnswer) -> ConsentOutcome {
        match (self, answer) {
            (Self::Searching | Self::Detected, _) => ConsentOutcome::NotFound,
            (Self::Working | Self::Failed, _) => ConsentOutcome::Failed,
            (Self::Hidden, _) => ConsentOutcome::Hidden,
            (Self::Answered, ConsentAnswer::Reject) => ConsentOutcome::Rejected,
            (Self::Answered, ConsentAnswer::Accept) => ConsentOutcome::Accepted,
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Banner {
    phase: Phase,
    rule: String,
}

impl Visit {
    /// Does with the banner what the user wants. If that has loaded the page anew, gives its new
    /// document.
    pub async fn answer_consent(
        &mut self,
        shown: RecordId,
    ) -> Result<Option<(RecordId, Arrival)>, VisitError> {
        let context = &self.server.context.clone();
        let Some((answer, call)) = &context.actions.consent else {
            return Ok(None);
        };
        if let Some(known) = context.acted_on(&self.server.page.url).consent {
            if known.recurs {
                self.as_user(self.run_autoconsent(call)).await?;
            }
            return Ok(None);
        }
        let before = self.read_state().await?;
        let banner = self.as_user(self.run_autoconsent(call)).await?;
        let outcome = banner.phase.outcome(*answer);
        let mut result = ConsentResult {
            outcome,
            recurs: outcome != ConsentOutcome::NotFound,
            rule: (!banner.rule.is_empty()).then_some(banner.rule),
            stored: StartState::default(),
            document: None,
        };
        let mut reloaded = None;
        if banner.phase == Phase::Answered {
            self.gather().await?;
            result.stored = self.read_state().await?.since(&before);
            self.wait_for_later_second(shown).await?;
            let (document, arrival) = self.load_again().await?;
            let again = self.as_user(self.run_autoconsent(call)).await?;
            result.recurs = again.phase > Phase::Detected;
            result.document = Some(document);
            reloaded = Some((document, arrival));
        }
        let mut acted = context.acted.lock();
        let own = acted.entry(self.server.page.url.clone()).or_default();
        own.consent = Some(result);
        Ok(reloaded)
    }

    async fn read_state(&self) -> Result<StartState, Error> {
        Ok(self
            .probe()
            .in_top("readState()")
            .await?
            .unwrap_or_default())
    }

    /// Replay tools tell two captures of a URL apart by their seconds.
    async fn wait_for_later_second(&self, document: RecordId) -> Result<(), VisitError> {
        let origin = &self.server.context.origin;
        let record = origin.recording.record(document);
        let date = record.map_err(|fault| origin.visit_error(fault))?.date();
        let now = Timestamp::now();
        if date.is_some_and(|date| date.as_second() == now.as_second()) {
            let passed = Duration::from_nanos(now.subsec_nanosecond().unsigned_abs().into());
            tokio::time::sleep(Duration::from_secs(1) - passed).await;
        }
        Ok(())
    }

    /// Runs autoconsent in each frame, those that come meanwhile too, until it has nothing to do.
    async fn run_autoconsent(&self, call: &str) -> Result<Banner, Error> {
        let mut furthest = Banner::default();
        let mut working = Vec::new();
        let mut idle_time = 0;
        for _ in 0..LIMIT / STEP {
            let frames = self.tab.frames();
            // A banner in a frame of its own takes that away when it is answered.
            for (_, rule) in working.drain(..).filter(|(own, _)| !frames.contains(own)) {
                let phase = Phase::Answered;
                furthest = furthest.max(Banner { phase, rule });
            }
            for frame in frames.into_iter().take(MAX_FRAMES) {
                let state = self.probe().in_frame::<Option<Banner>>(&frame, "consent()");
                let Some(banner) = state.await?.flatten() else {
                    self.probe().in_frame::<IgnoredAny>(&frame, call).await?;
                    continue;
                };
                if banner.phase == Phase::Working {
                    working.push((frame, banner.rule.clone()));
                }
                furthest = furthest.max(banner);
            }
            let patience = match furthest.phase {
                Phase::Detected => LONG_PATIENCE,
                _ => PATIENCE,
            };
            idle_time = if working.is_empty() {
                idle_time + STEP
            } else {
                0
            };
            if idle_time > patience {
                break;
            }
            self.settle(STEP).await?;
        }
        Ok(furthest)
    }
}

#[cfg(test)]
mod tests {
    use super::Phase::*;
    use super::*;

    #[test]
    fn the_frame_that_has_got_furthest_decides() {
        for (frames, expect) in [
            ([Searching, Detected], ConsentOutcome::NotFound),
            ([Working, Detected], ConsentOutcome::Failed),
            ([Failed, Hidden], ConsentOutcome::Hidden),
            ([Answered, Hidden], ConsentOutcome::Rejected),
        ] {
            let furthest = frames[0].max(frames[1]);
            assert_eq!(furthest.outcome(ConsentAnswer::Reject), expect);
        }
    }
}
