//! Loads a page under the circumstances that readers and replay tools bring, other than their devices.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use leanwarc_browser::Device;

use super::Explorer;
use crate::gesture::PAUSE;
use crate::leads::Leads;
use crate::{Conditions, Failure, Order, Reach, Use, VisitError, has_saved_storage, preferences};

impl Explorer<'_> {
    pub(super) async fn circumstances(&mut self, conditions: &Conditions) -> Result<(), VisitError> {
        let recorded = Conditions { reach: Reach::Recorded, ..conditions.clone() };
        if self.notebook.0.lock().served.iter().any(|(_, purpose)| *purpose == Use::Data) {
            for failure in [Failure::NotFound, Failure::Aborted] {
                self.glance(Conditions { withhold_data: true, failure, ..recorded.clone() }).await?;
            }
        }
        if self.notebook.0.lock().served.iter().any(|(_, purpose)| matches!(purpose, Use::Script | Use::Data)) {
            for order in [Order::FirstToLast, Order::LastToFirst] {
                self.glance(Conditions { order, ..conditions.clone() }).await?;
            }
        }
        for withheld in self.late_scripts() {
            self.glance(Conditions { withheld, ..recorded.clone() }).await?;
        }
        let recording = &self.setting.origin.recording;
        if self.notebook.0.lock().served.iter().any(|(id, _)| recording.cookies(*id).is_some()) {
            // ReplayWeb.page gives a page these.
            self.glance(Conditions { recorded_cookies: true, ..recorded.clone() }).await?;
        }
        self.with_preferences(conditions).await?;
        self.with_guesses(Conditions { guesses: true, recorded_cookies: true, ..recorded.clone() }).await?;
        if conditions.pinned {
            // A replay tool may block the pins.
            self.glance(Conditions { pinned: false, device: Device::PHONE, ..recorded }).await?;
        }
        Ok(())
    }

    /// A tool that rewrites URLs misses some that code builds, and then the code's error path runs.
    /// These are the scripts to fail for that: all that code asks for, and those that ask for no others.
    fn late_scripts(&self) -> BTreeSet<BTreeSet<String>> {
        let seen = self.notebook.0.lock();
        let is_answered = |url: &&String| url.parse().is_ok_and(|url| seen.answered.contains(&url));
        let all: BTreeSet<_> = seen.late_scripts.iter().filter(is_answered).cloned().collect();
        let loaders = all.iter().filter_map(|url| seen.initiators.get(url)).flatten().cloned().collect();
        [&all - &loaders, all].into_iter().filter(|urls| !urls.is_empty()).collect()
    }

    /// ReplayWeb.page answers a request with any recording of its path, and what follows has to work too.
    async fn with_guesses(&mut self, conditions: Conditions) -> Result<(), VisitError> {
        let (notebook, recording) = (self.notebook, &self.setting.origin.recording);
        if !notebook.0.lock().missing.keys().any(|url| recording.guess(url, None, self.page).is_some()) {
            return Ok(());
        }
        let scripts = || notebook.0.lock().served.iter().filter(|(_, purpose)| *purpose == Use::Script).count();
        let before = scripts();
        self.glance(conditions.clone()).await?;
        if scripts() > before { self.one_device(&conditions).await } else { Ok(()) }
    }

    pub(super) fn has_saved_storage(&self) -> bool {
        let (recording, seen) = (&self.setting.origin.recording, self.notebook.0.lock());
        let mut documents = seen.served.iter().filter(|(_, purpose)| matches!(purpose, Use::Page | Use::Frame));
        documents.any(|(id, _)| has_saved_storage(&recording.get(*id)))
    }

    /// With its saved storage, a page may be another altogether: that of a member who has signed in. So it is explored
    /// once more, in time of its own.
    pub(super) async fn with_saved_storage(
        &mut self,
        conditions: &Conditions,
        budget: Duration,
    ) -> Result<(), VisitError> {
        if !self.has_saved_storage() {
            return Ok(());
        }
        let restored = Conditions { recorded_cookies: true, ..conditions.clone() };
        (self.deadline, self.leads) = (Instant::now() + budget, Leads::default());
        self.one_device(&restored).await?;
        self.glance(Conditions { device: Device::PHONE, ..restored }).await
    }

    /// Loads the page with each set of preferences that it asks about, and changes them while it is open.
    pub(super) async fn with_preferences(&mut self, conditions: &Conditions) -> Result<(), VisitError> {
        let (origin, notebook) = (&self.setting.origin, self.notebook);
        let in_styles = preferences::in_styles(notebook, origin)
            .map_err(|fault| VisitError::Unavailable(origin.note_disk_fault(fault)))?;
        let mut tried = BTreeSet::new();
        // One preference may lead the page to ask about another.
        let untried = |tried: &BTreeSet<_>| {
            preferences::to_try(&notebook.1.lock(), &in_styles).into_iter().find(|set| !tried.contains(set))
        };
        while let Some(set) = untried(&tried) {
            let mut visit = self.load_preferring(conditions.clone(), &set).await?;
            visit.scroll().await?;
            let prints = preferences::asks_about_print(&notebook.1.lock());
            for (features, is_print) in [(&[][..], prints), (&set, false)] {
                visit.tab.emulate_media(features, is_print).await?;
                visit.settle(PAUSE).await?;
            }
            visit.fire_handlers(false).await?;
            visit.finish().await?;
            tried.insert(set);
        }
        Ok(())
    }
}
