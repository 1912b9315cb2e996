//! What a reader could use on a page, in a form that the pages of one template share. See
//! `features.js`.

use leanwarc_browser::Error;

use crate::context::observation::{Feature, ObservationSink};
use crate::session::answers::FrameFeatures;
use crate::session::visit::Visit;

impl Visit {
    /// The features of all frames, unless one does not tell.
    pub async fn list_features(&self) -> Result<Option<Vec<FrameFeatures>>, Error> {
        let listed = self.probe().features().await?;
        Ok((listed.len() == self.tab.frames().len()).then_some(listed))
    }

    /// Notes what was `listed`, once each handler has had an event. The surroundings are left out
    /// if further events on them run no further function, ask for nothing and change nothing.
    pub async fn note_features(
        &self,
        listed: &[FrameFeatures],
        sink: &ObservationSink,
    ) -> Result<(), Error> {
        let tally = || {
            let seen = sink.observation.lock();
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
        let all = listed.iter().flat_map(
            |FrameFeatures {
                 widgets,
                 controls,
                 surroundings,
             }| {
                let others = controls
                    .iter()
                    .chain(if is_inert { &[][..] } else { surroundings });
                let widgets = widgets.iter().map(|&hash| Feature {
                    hash,
                    is_widget: true,
                });
                widgets.chain(others.map(|&hash| Feature {
                    hash,
                    is_widget: false,
                }))
            },
        );
        let mut seen = sink.observation.lock();
        // The visits that this one is compared with have no such events.
        (seen.features, seen.errors) = (Some(all.collect()), before.4);
        Ok(())
    }
}
