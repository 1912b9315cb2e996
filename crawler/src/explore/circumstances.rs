//! Decides which loads a step of the plan needs on a page, by what its visits have seen so far.

use std::collections::BTreeSet;
use std::io;

use leanwarc_determinism::Closeness;

use crate::context::observation::Use;
use crate::context::options::{Failure, NetworkAccess, Order, VisitOptions};
use crate::explore::explorer::{Explorer, Setup};
use crate::explore::leads::Leads;
use crate::explore::plan::Circumstance;
use crate::explore::preferences::{self, Preference};
use crate::intercept::saved_storage::has_saved_storage;
use crate::origin::request::RecordId;

/// For the controls that earlier input has closed off.
const MOST_FRESH_LOADS: u32 = 4;

impl Explorer<'_> {
    /// The load that follows so many `earlier` ones of a step, if the page needs another.
    pub(super) fn next_setup(
        &mut self,
        circumstance: Circumstance,
        mut options: VisitOptions,
        earlier: usize,
    ) -> io::Result<Option<Setup>> {
        let is_first = earlier == 0;
        let mut preferences = Vec::new();
        let is_needed = match circumstance {
            Circumstance::Plain => is_first,
            Circumstance::JsonErrors => {
                options.failure = Failure::NotFoundInJson;
                is_first
            }
            Circumstance::ClosedOff => {
                let is_due = self.leads.reopen(is_first);
                let has_room = earlier < self.budget.effort.scale(MOST_FRESH_LOADS) as usize;
                self.done.cut_short |= is_due && !has_room;
                is_due && has_room
            }
            Circumstance::Routed => is_first && self.sink.observation.lock().has_router,
            Circumstance::Early => {
                options.starts_early = true;
                is_first
            }
            Circumstance::Contrary if is_first => {
                options.failure = Failure::Aborted;
                options.matching = Closeness::Canonical;
                options.takes_hollow = true;
                options.order = Order::LastToFirst;
                preferences = self.untried_preferences()?.unwrap_or_default();
                true
            }
            Circumstance::Contrary => false,
            Circumstance::Preferences => {
                let untried = self.untried_preferences()?;
                let is_needed = untried.is_some();
                preferences = untried.unwrap_or_default();
                is_needed
            }
            Circumstance::NoData => {
                options.access = NetworkAccess::Recorded;
                options.withhold_data = true;
                is_first && self.has_used(&[Use::Data])
            }
            Circumstance::NoLateScripts => {
                options.access = NetworkAccess::Recorded;
                let sets = self.late_scripts();
                options.withheld = sets.into_iter().nth(earlier).unwrap_or_default();
                earlier < 2 && !options.withheld.is_empty()
            }
            Circumstance::Guesses => {
                options.access = NetworkAccess::Recorded;
                options.guesses = true;
                options.recorded_cookies = true;
                is_first && (self.has_recorded_cookies()? || self.has_guess()?)
            }
            Circumstance::SavedStorage => {
                options.recorded_cookies = true;
                self.leads = Leads::default();
                is_first && self.has_saved_storage()?
            }
            Circumstance::InOrder => {
                options.order = Order::FirstToLast;
                is_first
                    && self.context.origin.is_live()
                    && self.has_used(&[Use::Script, Use::Data])
            }
            Circumstance::Unpinned => {
                options.provokes_rare_cases = true;
                options.access = NetworkAccess::Recorded;
                options.order = Order::FirstToLast;
                let was_pinned = std::mem::take(&mut options.pinned);
                is_first && (was_pinned || self.has_used(&[Use::Script, Use::Data]))
            }
        };
        Ok(is_needed.then_some(Setup {
            options,
            preferences,
        }))
    }

    fn has_used(&self, purposes: &[Use]) -> bool {
        let seen = self.sink.observation.lock();
        seen.served.iter().any(|(_, own)| purposes.contains(own))
    }

    /// The next set of preferences to load the page with, which then counts as tried. One
    /// preference may lead the page to ask about another.
    fn untried_preferences(&mut self) -> io::Result<Option<Vec<Preference>>> {
        let in_styles = preferences::in_styles(self.sink, &self.context.origin)?;
        let sets = preferences::to_try(&self.sink.media_queries.lock(), &in_styles);
        let mut untried = sets.into_iter();
        Ok(untried.find(|set| self.tried_preferences.insert(set.clone())))
    }

    /// A tool that rewrites URLs misses some that code builds, and then the code's error path runs.
    /// These are the scripts to fail for that: all that code asks for, and those that ask for no
    /// others.
    fn late_scripts(&self) -> BTreeSet<BTreeSet<String>> {
        let seen = self.sink.observation.lock();
        let is_answered = |url: &&String| url.parse().is_ok_and(|url| seen.answered.contains(&url));
        let all: BTreeSet<_> = seen
            .late_scripts
            .iter()
            .filter(is_answered)
            .cloned()
            .collect();
        let loaders = all
            .iter()
            .filter_map(|url| seen.initiators.get(url))
            .flatten()
            .cloned()
            .collect();
        [&all - &loaders, all]
            .into_iter()
            .filter(|urls| !urls.is_empty())
            .collect()
    }

    /// Whether a request without an answer would get another recording of its path.
    fn has_guess(&self) -> io::Result<bool> {
        let recording = &self.context.origin.recording;
        let missing: Vec<_> = self
            .sink
            .observation
            .lock()
            .missing
            .keys()
            .cloned()
            .collect();
        for url in missing {
            if recording.guess(&url, None, self.page)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether any response that the page has been served passes `test`.
    fn was_served(&self, test: impl Fn(RecordId, Use) -> io::Result<bool>) -> io::Result<bool> {
        let served = self.sink.observation.lock().served.clone();
        for (id, purpose) in served {
            if test(id, purpose)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_recorded_cookies(&self) -> io::Result<bool> {
        let recording = &self.context.origin.recording;
        self.was_served(|id, _| Ok(recording.cookies(id)?.is_some()))
    }

    fn has_saved_storage(&self) -> io::Result<bool> {
        let recording = &self.context.origin.recording;
        self.was_served(|id, purpose| {
            Ok(matches!(purpose, Use::Page | Use::Frame)
                && has_saved_storage(&recording.record(id)?))
        })
    }
}
