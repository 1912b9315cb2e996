//! Reads what a fetched document names.

use std::io;

use leanwarc_archive::MediaKind;

use crate::context::sheets::MAX_SEARCHED;
use crate::discover::html::Document;
use crate::discover::reference::Reference;
use crate::fetch::fetcher::{Fetched, Fetcher};

impl Fetcher<'_> {
    /// The title of a document, and what its markup names.
    pub fn read_markup(&self, arrived: &Fetched) -> io::Result<(Option<String>, Vec<Reference>)> {
        let origin = &self.context.origin;
        let record = origin.recording.record(arrived.id)?;
        let may_be_html =
            record.media_kind() == MediaKind::Html || record.content_type().is_empty();
        if !may_be_html || record.is_coded() || record.payload.len > MAX_SEARCHED {
            return Ok((None, Vec::new()));
        }
        let bytes = origin.store.get(record.payload)?;
        let document = Document::parse(
            &bytes,
            &arrived.url,
            record.content_type(),
            record.header("refresh"),
        );
        Ok((document.title(), document.references(arrived.is_trusted)))
    }

    /// Where a document's `Refresh` header leads.
    pub fn read_refresh(&self, arrived: &Fetched) -> io::Result<Vec<Reference>> {
        let record = self.context.origin.recording.record(arrived.id)?;
        Ok(
            Document::parse(b"", &arrived.url, "", record.header("refresh"))
                .references(arrived.is_trusted),
        )
    }
}
