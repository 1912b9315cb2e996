//! The URLs in each style sheet of a run. A sheet is read once, however many pages use it.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use leanwarc_archive::{Blob, Record, Store};
use parking_lot::Mutex;

use crate::discover::css::{decode_sheet, in_css};
use crate::discover::reference::{Reference, Role, UrlResolver};

/// How many sheets may lie between a document and a sheet that is fetched for it.
pub(crate) const MAX_IMPORT_DEPTH: u32 = 8;
pub(crate) const TOO_DEEP: &str = "it lies too deep among sheets or frames that load each other";
/// Larger sheets and documents are not searched for URLs.
pub(crate) const MAX_SEARCHED: u64 = 32 << 20;

type Named = Arc<(Vec<(Role, String)>, &'static Encoding)>;

#[derive(Default)]
pub(crate) struct Sheets(Mutex<HashMap<(Blob, &'static str), Named>>);

impl Sheets {
    /// What `sheet` names. `charset` is that of what names the sheet.
    pub fn references(
        &self,
        sheet: &Record,
        charset: &'static str,
        is_trusted: bool,
        store: &Store,
    ) -> io::Result<Vec<Reference>> {
        let is_readable = sheet.status() == Some(200) && sheet.payload.len <= MAX_SEARCHED;
        let (true, Some(base)) = (is_readable, sheet.url()) else {
            return Ok(Vec::new());
        };
        let key = (sheet.payload, charset);
        let known = self.0.lock().get(&key).cloned();
        let named = match known {
            Some(named) => named,
            None => {
                let inherited = Encoding::for_label(charset.as_bytes()).unwrap_or(UTF_8);
                let (text, encoding) =
                    decode_sheet(&store.get(sheet.payload)?, sheet.content_type(), inherited);
                let named = Arc::new((in_css(&text), encoding));
                self.0.lock().insert(key, Arc::clone(&named));
                named
            }
        };
        let (urls, encoding) = &*named;
        let resolver = UrlResolver {
            base: &base,
            encoding,
            is_trusted,
        };
        Ok(urls
            .iter()
            .filter_map(|(role, text)| resolver.resolve(*role, text))
            .collect())
    }
}
