//! The `localStorage` and `sessionStorage` that Browsertrix and ArchiveWeb.page save with a
//! document, in its `WARC-JSON-Metadata`. ReplayWeb.page puts them back, so the page may run other
//! code there than in a new browser.

use leanwarc_archive::Record;
use serde_json::Value;

/// The names and values of the local storage, and those of the session storage. `None` if both are
/// empty.
fn saved_storage(document: &Record) -> Option<[Vec<(String, String)>; 2]> {
    let metadata: Value = serde_json::from_str(document.warc.get("WARC-JSON-Metadata")?).ok()?;
    let storage = match &metadata["storage"] {
        Value::String(json) => serde_json::from_str(json).ok()?,
        other => other.clone(),
    };
    let areas = ["local", "session"].map(|area| {
        let pairs = storage[area].as_array().into_iter().flatten();
        pairs
            .filter_map(|pair| Some((pair[0].as_str()?.into(), pair[1].as_str()?.into())))
            .collect::<Vec<_>>()
    });
    areas.iter().any(|area| !area.is_empty()).then_some(areas)
}

/// Whether `document` was saved with anything in its storage.
pub fn has_saved_storage(document: &Record) -> bool {
    saved_storage(document).is_some()
}

/// A script element that puts back the storage of `document`, and then removes itself.
pub(crate) fn restoring_tag(document: &Record) -> Option<String> {
    let json = serde_json::json!(saved_storage(document)?).to_string();
    // Escaped, the values read the same in any charset, and cannot end the element.
    let escaped = json.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() && !b"<>&".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    Some(format!(
        "<script>document.currentScript.remove(); {}.forEach(function (pairs, area) {{ \
         for (const [name, value] of pairs) (area ? sessionStorage : localStorage).setItem(name, value); }})</script>",
        escaped.collect::<String>()
    ))
}
