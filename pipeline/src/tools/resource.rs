//! Restores one resource of a run: its original records, and its bodies as files.

use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Record, Store, Tag, read, timestamp14, write_whole};
use url::Url;

use crate::error::Error;
use crate::state::archive_folder::ArchiveFolder;
use crate::state::output::Output;
use crate::tools::restore::write_records;
use crate::tools::salvage::{Losses, Restorable};

/// Whether a record's `uri` is `url`.
pub(crate) fn is_same_resource(uri: &str, url: &Url) -> bool {
    Url::parse(uri)
        .is_ok_and(|own| own[..url::Position::AfterQuery] == url[..url::Position::AfterQuery])
}

/// Writes the decoded body of a `capture` of `url` as a file, unless it has none of its own.
pub(crate) fn write_body(
    capture: &Record,
    url: &Url,
    number: usize,
    output: &mut Output,
    store: &Store,
) -> Result<Option<PathBuf>, Error> {
    if !capture.is_response_or_resource() {
        return Ok(None);
    }
    let time = timestamp14(capture.date().unwrap_or_default());
    let path = output.replace(&format!("{number}-{time}-{}", file_name_of(url)))?;
    let mut body = store.reader(capture.payload)?;
    write_whole(&path, |out| io::copy(&mut body, out).map(drop))?;
    Ok(Some(path))
}

/// The last part of the path of `url`, as a file may safely be called.
fn file_name_of(url: &Url) -> String {
    let last = url.path().rsplit('/').next().unwrap_or_default();
    let is_safe =
        |character: &char| character.is_ascii_alphanumeric() || "._-".contains(*character);
    let name: String = last.chars().filter(is_safe).take(100).collect();
    if name.is_empty() {
        "index".into()
    } else {
        name
    }
}

impl Restorable<'_> {
    /// Writes the original records of `url` as one WARC under `output`, and beside that the decoded
    /// body of each capture. Gives the files of those bodies.
    pub fn restore_resource(
        self,
        url: &Url,
        output: &Path,
    ) -> Result<(Vec<PathBuf>, Losses), Error> {
        let mut output = Output::claim_anew(output)?;
        let store = self.reading.limit(output.store.clone()).temporary();

        let all = self.salvage(&store, None)?;
        let records = Vec::from_iter(all.records.into_iter().flatten());
        let mut wanted = Vec::new();
        for saved in &records {
            wanted.extend(
                is_same_resource(&store.load(*saved)?.target_uri().unwrap_or_default(), url)
                    .then_some(*saved),
            );
        }
        let mut losses = all.losses;
        losses
            .urls
            .retain(|lost| Url::parse(lost).is_ok_and(|lost| lost == *url));
        losses.has_lost_records = !losses.urls.is_empty();
        match (wanted.is_empty(), losses.damage.is_empty()) {
            (true, true) if losses.has_lost_records => {
                return Err(Error::NoRemainder(self.dir.into()));
            }
            (true, true) => return Err(Error::NoRecord(self.dir.into(), url.clone())),
            (true, false) => return Err(Error::Damaged(losses.damage)),
            (false, _) => {}
        }
        let warc = write_records(&wanted, &output.new_archive()?, &store)?;
        let mut captures = read(&warc, &store)?.records;
        if captures.tagged(Tag::Revisit).next().is_some() {
            let all = write_records(
                &records,
                &ArchiveFolder::unlisted(output.work("all")),
                &store,
            )?;
            captures.resolve_revisits(Some(&read(&all, &store)?.records))?;
        }
        let mut files = Vec::new();
        for found in captures.without_requests() {
            files.extend(write_body(
                &found?.1,
                url,
                files.len() + 1,
                &mut output,
                &store,
            )?);
        }
        output.finish()?;
        Ok((files, losses))
    }
}
