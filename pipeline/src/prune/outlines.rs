//! Parses each script of a run once, for all stages.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use leanwarc_archive::{Blob, Saved, Store};
use leanwarc_js_prune::{Outline, Parser, Refusal};
use parking_lot::Mutex;

use crate::pages::results::Decoding;

type Parsed = Result<Saved<Outline>, Refusal>;

/// Its clones share what has been parsed.
#[derive(Clone)]
pub(crate) struct Outlines {
    pub parser: Parser,
    store: Store,
    known: Arc<Mutex<HashMap<Blob, (Decoding, Parsed)>>>,
}

impl Outlines {
    pub fn new(parser: Parser, store: &Store) -> Self {
        Self {
            parser,
            store: store.clone(),
            known: Arc::default(),
        }
    }

    pub fn of(&self, body: Blob, decoding: &Decoding) -> io::Result<Parsed> {
        if let Some((same, parsed)) = self.known.lock().get(&body)
            && same == decoding
        {
            return Ok(parsed.clone());
        }
        let source = decoding.source(body, &self.store)?;
        let parsed = match self.parser.outline(&source, decoding.goal) {
            Ok(outline) => Ok(self.store.save(&outline)?),
            Err(refusal) => Err(refusal),
        };
        self.known
            .lock()
            .insert(body, (decoding.clone(), parsed.clone()));
        Ok(parsed)
    }
}
