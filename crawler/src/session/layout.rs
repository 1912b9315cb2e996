//! The visible elements of a page, with their boxes. See `layout.js`.

use std::collections::HashSet;
use std::sync::Arc;

use leanwarc_browser::Error;

use crate::session::visit::Visit;

/// Each element of all frames: its name, its left and top within its parent, its width and its
/// height.
pub type Layout = Arc<[(Arc<str>, [i32; 4])]>;

/// Takes the layouts of one visit. Most of them are alike, so they share their memory.
#[derive(Default)]
pub(crate) struct LayoutReader {
    names: HashSet<Arc<str>>,
    last: Layout,
}

impl LayoutReader {
    /// `None` unless the visit's options ask for layouts.
    pub async fn survey(&mut self, visit: &Visit) -> Result<Option<Layout>, Error> {
        if !visit.notes_layout {
            return Ok(None);
        }
        visit.calm().await?;
        let mut elements = Vec::new();
        for answer in visit.probe().layouts().await? {
            let names: Vec<_> = answer.names.iter().map(|name| self.shared(name)).collect();
            let named = answer.elements.as_chunks().0.iter().filter_map(
                |&[name, left, top, width, height]| {
                    Some((
                        Arc::clone(names.get(usize::try_from(name).ok()?)?),
                        [left, top, width, height],
                    ))
                },
            );
            elements.extend(named);
        }
        if *self.last != elements {
            self.last = elements.into();
        }
        Ok(Some(Arc::clone(&self.last)))
    }

    fn shared(&mut self, name: &str) -> Arc<str> {
        let shared = self.names.get(name).cloned().unwrap_or_else(|| name.into());
        self.names.insert(Arc::clone(&shared));
        shared
    }
}
