//! Loads a page under the circumstances that readers and replay tools bring, other than their
//! devices.

use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, Instant};

use leanwarc_browser::Device;

use crate::context::observation::Use;
use crate::context::options::{Failure, Order, Reach, VisitOptions};
use crate::error::VisitError;
use crate::explore::explorer::Explorer;
use crate::explore::leads::Leads;
use crate::explore::preferences;
use crate::intercept::saved_storage::has_saved_storage;
use crate::origin::request::RecordId;
use crate::session::gesture::PAUSE;

impl Explorer<'_> {
    pub(super) async fn circumstances(&mut self, options: &VisitOptions) -> Result<(), VisitError> {
        let recorded = VisitOptions {
            reach: Reach::Recorded,
            ..options.clone()
        };
        if self
            .sink
            .observation
            .lock()
            .served
            .iter()
            .any(|(_, purpose)| *purpose == Use::Data)
        {
            for failure in [Failure::NotFound, Failure::Aborted] {
                self.glance(VisitOptions {
                    withhold_data: true,
                    failure,
                    ..recorded.clone()
                })
                .await?;
            }
        }
        if self
            .sink
            .observation
            .lock()
            .served
            .iter()
            .any(|(_, purpose)| matches!(purpose, Use::Script | Use::Data))
        {
            for order in [Order::FirstToLast, Order::LastToFirst] {
                self.glance(VisitOptions {
                    order,
                    ..options.clone()
                })
                .await?;
            }
        }
        for withheld in self.late_scripts() {
            self.glance(VisitOptions {
                withheld,
                ..recorded.clone()
            })
            .await?;
        }
        let recording = &self.context.origin.recording;
        if self.was_served(|id, _| Ok(recording.cookies(id)?.is_some()))? {
            // ReplayWeb.page gives a page these.
            self.glance(VisitOptions {
                recorded_cookies: true,
                ..recorded.clone()
            })
            .await?;
        }
        self.with_preferences(options).await?;
        self.with_guesses(VisitOptions {
            guesses: true,
            recorded_cookies: true,
            ..recorded.clone()
        })
        .await?;
        if options.pinned {
            // A replay tool may block the pins.
            self.glance(VisitOptions {
                pinned: false,
                device: Device::PHONE,
                ..recorded
            })
            .await?;
        }
        Ok(())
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

    /// ReplayWeb.page answers a request with any recording of its path, and what follows has to
    /// work too.
    async fn with_guesses(&mut self, options: VisitOptions) -> Result<(), VisitError> {
        let sink = self.sink;
        let recording = &self.context.origin.recording;
        let missing: Vec<_> = sink.observation.lock().missing.keys().cloned().collect();
        let guess = missing
            .iter()
            .find_map(|url| recording.guess(url, None, self.page).transpose());
        if guess
            .transpose()
            .map_err(|fault| self.context.origin.visit_error(fault))?
            .is_none()
        {
            return Ok(());
        }
        let scripts = || {
            sink.observation
                .lock()
                .served
                .iter()
                .filter(|(_, purpose)| *purpose == Use::Script)
                .count()
        };
        let before = scripts();
        self.glance(options.clone()).await?;
        if scripts() > before {
            self.one_device(&options).await
        } else {
            Ok(())
        }
    }

    /// Whether any response that the page has been served passes `test`.
    fn was_served(
        &self,
        test: impl Fn(RecordId, Use) -> io::Result<bool>,
    ) -> Result<bool, VisitError> {
        let served = self.sink.observation.lock().served.clone();
        for (id, purpose) in served {
            if test(id, purpose).map_err(|fault| self.context.origin.visit_error(fault))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn has_saved_storage(&self) -> Result<bool, VisitError> {
        let recording = &self.context.origin.recording;
        self.was_served(|id, purpose| {
            Ok(matches!(purpose, Use::Page | Use::Frame)
                && has_saved_storage(&recording.record(id)?))
        })
    }

    /// With its saved storage, a page may be another altogether: that of a member who has signed
    /// in. So it is explored once more, in time of its own.
    pub(super) async fn with_saved_storage(
        &mut self,
        options: &VisitOptions,
        budget: Duration,
    ) -> Result<(), VisitError> {
        if !self.has_saved_storage()? {
            return Ok(());
        }
        let restored = VisitOptions {
            recorded_cookies: true,
            ..options.clone()
        };
        (self.deadline, self.leads) = (Instant::now() + budget, Leads::default());
        self.one_device(&restored).await?;
        self.glance(VisitOptions {
            device: Device::PHONE,
            ..restored
        })
        .await
    }

    /// Loads the page with each set of preferences that it asks about, and changes them while it is
    /// open.
    pub(super) async fn with_preferences(
        &mut self,
        options: &VisitOptions,
    ) -> Result<(), VisitError> {
        let origin = &self.context.origin;
        let sink = self.sink;
        let in_styles =
            preferences::in_styles(sink, origin).map_err(|fault| origin.visit_error(fault))?;
        let mut tried = BTreeSet::new();
        // One preference may lead the page to ask about another.
        let untried = |tried: &BTreeSet<_>| {
            preferences::to_try(&sink.media_queries.lock(), &in_styles)
                .into_iter()
                .find(|set| !tried.contains(set))
        };
        while let Some(set) = untried(&tried) {
            let mut visit = self.load_preferring(options.clone(), &set).await?;
            visit.scroll().await?;
            let prints = preferences::asks_about_print(&sink.media_queries.lock());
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
