//! The visible elements of a page, with their boxes. See `layout.js`.

use std::collections::HashSet;
use std::sync::Arc;

use leanwarc_browser::Error;
use serde::Deserialize;

use crate::visit::Visit;

/// Each element of all frames: its name, its left and top within its parent, its width and its height.
pub type Layout = Arc<[(Arc<str>, [i32; 4])]>;

#[derive(Deserialize)]
struct Answer {
    names: Vec<String>,
    /// Five numbers for each element: the place of its name, and its box.
    elements: Vec<i32>,
}

/// Takes the layouts of one visit. Most of them are alike, so they share their memory.
#[derive(Default)]
pub(crate) struct Surveyor {
    names: HashSet<Arc<str>>,
    last: Layout,
}

impl Surveyor {
    /// `None` unless the visit's conditions ask for layouts.
    pub async fn survey(&mut self, visit: &Visit) -> Result<Option<Layout>, Error> {
        if !visit.conditions().notes_layout {
            return Ok(None);
        }
        visit.calm().await?;
        let mut elements = Vec::new();
        for (_, answer) in visit.ask_all::<Answer>("layout()").await? {
            let names: Vec<_> = answer.names.iter().map(|name| self.shared(name)).collect();
            let named = answer.elements.as_chunks().0.iter().filter_map(|&[name, left, top, width, height]| {
                Some((Arc::clone(names.get(usize::try_from(name).ok()?)?), [left, top, width, height]))
            });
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
