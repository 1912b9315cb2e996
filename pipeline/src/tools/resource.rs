//! Restores one resource of a run: its original records, and its bodies as files.

use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::{AsRead, Restored, Tag, read, timestamp14, write_whole};
use url::Url;

use crate::error::Error;
use crate::state::output::{ARCHIVE_NAME, Output};
use crate::tools::restore::{Restorable, write_records};

/// Whether `record` is about `url`.
fn is_about(record: &AsRead, url: &Url) -> bool {
    let own = Url::parse(&record.target_uri().unwrap_or_default());
    own.is_ok_and(|own| own[..url::Position::AfterQuery] == url[..url::Position::AfterQuery])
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
    pub fn restore_resource(self, url: &Url, output: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut output = Output::claim_anew(output)?;
        let store = self.reading.limit(output.store.clone()).temporary();

        let mut records = Vec::new();
        let mut wanted = Vec::new();
        self.read(&store, false, |restored| {
            if let Restored::Record(exact) = restored {
                let saved = store.save(&exact)?;
                records.push(saved);
                wanted.extend(is_about(&exact, url).then_some(saved));
            }
            Ok(())
        })?;
        if wanted.is_empty() {
            return Err(Error::NoRecord(self.dir.into(), url.clone()));
        }
        let warc = write_records(&wanted, &output.replace(ARCHIVE_NAME)?, &store)?;
        let mut captures = read(&warc, &store)?.records;
        if captures.tagged(Tag::Revisit).next().is_some() {
            let all = write_records(&records, &output.work("all"), &store)?;
            captures.resolve_revisits(Some(&read(&all, &store)?.records))?;
        }
        let mut files = Vec::new();
        for found in captures.without_requests() {
            let (_, capture) = found?;
            if !capture.is_response_or_resource() {
                continue;
            }
            let time = timestamp14(capture.date().unwrap_or_default());
            let number = files.len() + 1;
            let path = output.replace(&format!("{number}-{time}-{}", file_name_of(url)))?;
            let mut body = store.reader(capture.payload)?;
            write_whole(&path, |out| io::copy(&mut body, out).map(drop))?;
            files.push(path);
        }
        output.finish()?;
        Ok(files)
    }
}
