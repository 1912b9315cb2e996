//! Writes the rest of the archive once all is decided, with its snapshots and its package.

use std::collections::HashSet;
use std::io;

use fs_err::{self as fs, File};
use leanwarc_archive::{ListedPage, Record, RecordType, Records, fingerprint, mirror_redirect};
use leanwarc_crawler::{Origin, Recording};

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

/// Adds a redirect for each URL that a page has asked for and that a mirror's file of another URL has
/// answered, such as `app.js?ver=3`. Other replay tools would not find that file.
pub(crate) fn add_mirror_redirects(
    pages: &PageTable,
    origin: &Origin,
    records: &mut Records,
) -> io::Result<()> {
    let recording = &origin.recording;
    let mut known = HashSet::new();
    for row in pages.rows().iter().filter(|_| !origin.is_live()) {
        for seen in row.observations(&origin.store) {
            for url in seen?
                .answered
                .into_iter()
                .filter(|url| url.query().is_some())
            {
                if known.insert(fingerprint(&url))
                    && recording.find_exact(&url)?.is_empty()
                    && let Some(id) = recording.find_near(&url, &row.facts.page)?
                    && let file = recording.record(id)?
                    && file.is_rebuilt()
                {
                    let (uri, date) = (
                        file.target_uri().unwrap_or_default(),
                        file.date().unwrap_or_default(),
                    );
                    records.add(&mirror_redirect(url.as_str(), uri, date))?;
                }
            }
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
