//! Writes the rest of the archive once all is decided, with its snapshots and its package.

use std::io;

use fs_err::{self as fs, File};
use leanwarc_archive::{ListedPage, Record, RecordType, Records};
use leanwarc_crawler::Recording;

use crate::error::Error;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::state::output::Output;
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

/// Writes each snapshot as a file in the output, and adds it to `records`, named as other archivers
/// name theirs.
pub(crate) fn write_snapshots(
    pages: &PageTable,
    output: &mut Output,
    records: &mut Records,
) -> Result<(), Error> {
    let mut snapshots = pages.rows().iter().map(|row| row.snapshot);
    if snapshots.any(|own| own.picture.or(own.text).is_some()) {
        fs::create_dir(output.replace(SNAPSHOTS_FOLDER)?)?;
    }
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

            io::copy(
                &mut records.store().reader(body)?,
                &mut File::create(output.dir.join(name))?,
            )?;
            let uri = format!("urn:{kind}:{}", facts.page.url);
            records.add(&Record::new(
                RecordType::Resource,
                Some(&uri),
                facts.page.date,
                content_type,
                body,
            ))?;
        }
    }
    Ok(())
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
