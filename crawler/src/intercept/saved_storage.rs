//! The `localStorage` and `sessionStorage` that Browsertrix and ArchiveWeb.page save with a
//! document, in its `WARC-JSON-Metadata`. ReplayWeb.page puts them back, so the page may run other
//! code there than in a new browser.

use leanwarc_archive::Record;
use serde_json::Value;

use crate::origin::start_state::StartState;

/// `None` if both kinds of storage are empty.
pub(crate) fn saved_storage(document: &Record) -> Option<StartState> {
    let metadata: Value = serde_json::from_str(document.json_metadata()?).ok()?;
    let storage = match &metadata["storage"] {
        Value::String(json) => serde_json::from_str(json).ok()?,
        other => other.clone(),
    };
    let [local, session] = ["local", "session"].map(|area| {
        let pairs = storage[area].as_array().into_iter().flatten();
        pairs
            .filter_map(|pair| Some((pair[0].as_str()?.into(), pair[1].as_str()?.into())))
            .collect::<Vec<_>>()
    });
    let state = StartState {
        cookies: Vec::new(),
        local,
        session,
    };
    (!state.is_empty()).then_some(state)
}

/// Whether `document` was saved with anything in its storage.
pub fn has_saved_storage(document: &Record) -> bool {
    saved_storage(document).is_some()
}
