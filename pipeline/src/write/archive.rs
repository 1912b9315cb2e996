//! Writes the rest of the archive once all is decided, with its remainder and its package.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use leanwarc_archive::{ListedPage, Record, Records, RemainderWriter};
use leanwarc_crawler::{RecordId, Recording};

use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::write::drafts::{Decisions, Drafts};
use crate::write::external::ExternalBodies;
use crate::write::sink::FinishedSink;

/// All that a run has written, for its report.
pub(crate) struct WrittenArchive {
    pub decisions: Decisions,
    pub drafts: Drafts,
    /// For each draft, what other shards store of it.
    pub in_shards: [ExternalBodies; 4],
    pub sink: FinishedSink,
    pub remainder_bytes: Option<u64>,
}

/// Writes each snapshot as a file under `dir`, and adds it to `records`, named as other archivers
/// name theirs.
pub(crate) fn write_snapshots(
    pages: &PageTable,
    dir: &Path,
    records: &mut Records,
) -> io::Result<()> {
    for (
        at,
        PageRow {
            facts, snapshot, ..
        },
    ) in pages.rows().iter().enumerate()
    {
        let kinds = [
            (snapshot.picture, "fullPage", "image/png"),
            (snapshot.text, "text", "text/plain; charset=utf-8"),
        ];
        for ((body, kind, content_type), name) in kinds.into_iter().zip(snapshot.file_names(at)) {
            let Some((body, name)) = body.zip(name) else {
                continue;
            };
            fs::create_dir_all(dir.join(SNAPSHOTS_FOLDER))?;
            io::copy(
                &mut records.store().reader(body)?,
                &mut File::create(dir.join(name))?,
            )?;
            let uri = format!("urn:{kind}:{}", facts.page.url);
            records.add(&Record::new(
                "resource",
                Some(&uri),
                facts.page.date,
                content_type,
                body,
            ))?;
        }
    }
    Ok(())
}

/// Writes what the archive lacks of the originals, and gives the file's size.
pub(crate) fn write_remainder(file: File, drafts: &Drafts, sink: &FinishedSink) -> io::Result<u64> {
    let store = drafts.originals.store();
    let mut remainder = RemainderWriter::new(file, &drafts.finished.draft.records)?;
    for (base, patch) in &drafts.finished.patches {
        let cuts = store.load(patch.cuts)?;
        let changes = cuts.iter().map(|cut| {
            (
                cut.span.start.0.into()..cut.span.end.0.into(),
                cut.stub.len() as u64,
            )
        });
        remainder.add_original(patch.original, *base, changes)?;
    }
    for found in drafts.originals.scan() {
        let (at, record) = found?;
        remainder.add_record(&record, sink.has_verbatim(RecordId(at)))?;
    }
    remainder.finish()
}

/// The pages as a package lists them.
pub(crate) fn listed_pages(
    pages: &PageTable,
    recording: &Recording,
) -> io::Result<Vec<ListedPage>> {
    let mut listed = Vec::new();
    for row in pages.rows() {
        if let Some(document) = row.document(recording)? {
            listed.push(ListedPage {
                url: row.url().to_string(),
                date: document.date(),
                title: row.facts.title.clone(),
            });
        }
    }
    Ok(listed)
}
