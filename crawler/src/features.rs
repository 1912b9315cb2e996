//! What a reader could use on a page, in a form that the pages of one template share. See `features.js`.

use leanwarc_browser::Error;
use serde::{Deserialize, Serialize};

use crate::Notebook;
use crate::visit::Visit;

/// Stands for all elements with the same tag, classes, attributes and types of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Feature {
    /// The hash of those.
    pub hash: u64,
    /// Whether such an element has handlers of its own.
    pub is_widget: bool,
}

#[derive(Deserialize)]
pub(crate) struct Listed {
    widgets: Vec<u64>,
    controls: Vec<u64>,
    surroundings: Vec<u64>,
}

impl Visit {
    /// The features of all frames, unless one does not tell.
    pub async fn list_features(&self) -> Result<Option<Vec<Listed>>, Error> {
        let listed = self.ask_all::<Listed>("features()").await?;
        Ok((listed.len() == self.tab.frames().len()).then(|| listed.into_iter().map(|(_, frame)| frame).collect()))
    }

    /// Notes what was `listed`, once each handler has had an event. The surroundings are left out if
    /// further events on them run no further function, ask for nothing and change nothing.
    pub async fn note_features(&self, listed: &[Listed], notebook: &Notebook) -> Result<(), Error> {
        let tally = || {
            let seen = notebook.0.lock();
            let functions: usize = seen.scripts.values().map(|used| used.forced.len()).sum();
            (functions, seen.served.len(), seen.missing.len(), seen.blocked.len(), seen.errors.clone())
        };
        self.take_coverage().await?;
        let before = tally();
        let answers = self.ask_all::<bool>("poke()").await?;
        self.requests_done().await;
        self.take_coverage().await?;
        let is_inert =
            answers.iter().filter(|(_, is_unchanged)| *is_unchanged).count() == listed.len() && tally() == before;
        let all = listed.iter().flat_map(|Listed { widgets, controls, surroundings }| {
            let others = controls.iter().chain(surroundings.iter().filter(|_| !is_inert));
            let widgets = widgets.iter().map(|&hash| Feature { hash, is_widget: true });
            widgets.chain(others.map(|&hash| Feature { hash, is_widget: false }))
        });
        let mut seen = notebook.0.lock();
        // The visits that this one is compared with have no such events.
        (seen.features, seen.errors) = (Some(all.collect()), before.4);
        Ok(())
    }

    /// A hash of the text and the size of all frames.
    pub async fn outward(&self) -> Result<i64, Error> {
        Ok(self.ask_all::<i64>("outward()").await?.into_iter().map(|(_, hash)| hash).sum())
    }
}
