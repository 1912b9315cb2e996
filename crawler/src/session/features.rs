//! What a reader could use on a page, in a form that the pages of one template share. See
//! `features.js`.

use std::collections::BTreeSet;

use leanwarc_browser::Error;

use crate::context::observation::Feature;
use crate::session::answers::FrameFeatures;
use crate::session::visit::Visit;

/// The features of all `frames`, but for their surroundings if those are inert.
fn features_of(frames: &[FrameFeatures], is_inert: bool) -> BTreeSet<Feature> {
    let mut features = BTreeSet::new();
    let mut add = |hashes: &[u64], is_widget| {
        features.extend(hashes.iter().map(|&hash| Feature { hash, is_widget }));
    };
    for frame in frames {
        add(&frame.widgets, true);
        add(&frame.controls, false);
        if !is_inert {
            add(&frame.surroundings, false);
        }
    }
    features
}

impl Visit {
    /// The features of all frames, unless one does not tell.
    pub async fn list_features(&self) -> Result<Option<Vec<FrameFeatures>>, Error> {
        let listed = self.probe().features().await?;
        Ok((listed.len() == self.tab.frames().len()).then_some(listed))
    }

    /// Notes what was `listed`, once each handler has had an event. The surroundings are left out
    /// if further events on them run no further function, ask for nothing and change nothing.
    pub async fn note_features(&self, listed: &[FrameFeatures]) -> Result<(), Error> {
        let tally = || {
            let seen = self.sink.observation.lock();
            let functions: usize = seen.scripts.values().map(|used| used.forced.len()).sum();
            (
                functions,
                seen.served.len(),
                seen.missing.len(),
                seen.blocked.len(),
                seen.errors.clone(),
            )
        };
        self.take_coverage().await?;
        let before = tally();
        let answers = self.probe().poke().await?;
        self.requests_done().await;
        self.take_coverage().await?;
        let is_inert = answers.iter().filter(|is_unchanged| **is_unchanged).count() == listed.len()
            && tally() == before;
        let mut seen = self.sink.observation.lock();
        // The visits that this one is compared with have no such events.
        (seen.features, seen.errors) = (Some(features_of(listed, is_inert)), before.4);
        Ok(())
    }
}
