//! The URLs in each style sheet of a run. A sheet is read once, however many pages use it.

use std::collections::HashMap;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use leanwarc_archive::{Blob, Record};
use parking_lot::Mutex;
use url::Url;

use crate::Origin;
use crate::references::{Context, Reference, Role, decode_sheet, in_css};

/// How many sheets may lie between a document and a sheet that is fetched for it.
pub(crate) const MAX_IMPORT_DEPTH: u32 = 8;
pub(crate) const TOO_DEEP: &str = "it lies too deep among sheets or frames that load each other";
/// Larger sheets and documents are not searched for URLs.
pub(crate) const MAX_SEARCHED: u64 = 32 << 20;
const MAX_SHEETS: usize = 1000;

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
        origin: &Origin,
    ) -> Vec<Reference> {
        let is_readable = sheet.status() == Some(200) && sheet.payload.len <= MAX_SEARCHED;
        let Some(base) = sheet.url().filter(|_| is_readable) else { return Vec::new() };
        let known = self.0.lock().get(&(sheet.payload, charset)).cloned();
        let named = known.unwrap_or_else(|| {
            let bytes = origin.store.get(sheet.payload).map_err(|fault| origin.note_disk_fault(fault));
            let inherited = Encoding::for_label(charset.as_bytes()).unwrap_or(UTF_8);
            let (text, encoding) = decode_sheet(&bytes.unwrap_or_default(), sheet.content_type(), inherited);
            Arc::clone(self.0.lock().entry((sheet.payload, charset)).or_insert(Arc::new((in_css(&text), encoding))))
        });
        let context = Context { base: &base, encoding: named.1, is_trusted };
        named.0.iter().filter_map(|(role, text)| context.resolve(*role, text)).collect()
    }
}

/// How deep each sheet of one visit lies. A browser follows imports without end.
#[derive(Default)]
pub(crate) struct Imports(HashMap<Url, u32>);

impl Imports {
    /// The depth of a sheet that is asked for, unless it lies too deep.
    pub fn depth(&self, url: &Url) -> Option<u32> {
        self.0.get(url).map_or(Some(0), |depth| Some(*depth).filter(|depth| *depth <= MAX_IMPORT_DEPTH))
    }

    pub fn note(&mut self, url: Url, depth: u32) {
        let depth = if self.0.len() < MAX_SHEETS { depth } else { MAX_IMPORT_DEPTH + 1 };
        self.0.entry(url).or_insert(depth);
    }
}
