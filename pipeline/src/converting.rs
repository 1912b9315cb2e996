//! Writes an archive again in another compression, or as a package. No record's content changes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leanwarc_archive::{
    BUILDS_ON_NAME, Codec, Compression, Contents, Error as ArchiveError, Index, ListedPage, Records, Store, WarcWriter,
    ancestors, copied_index_line, index_line, is_run_folder, join_segments, note_builds_on, passed_over, read,
    request_of, resolve_revisits, write_wacz,
};
use leanwarc_crawler::{Origin, Recording};
use leanwarc_replay::reported_pages;
use serde_json::{Value, json};

use crate::finding::find_pages;
use crate::inputs::{files_of, warn_of_undated};
use crate::output::{Output, read_report, warcs_of};
use crate::verdicts::VERDICTS_NAME;
use crate::writing::write_new;
use crate::{Error, Progress, REMAINDER_NAME, SOFTWARE};

/// What a run's report and `restore` need beside its WARCs.
const COMPANIONS: [&str; 5] = ["report.html", VERDICTS_NAME, REMAINDER_NAME, "pages", "pictures"];

/// What has been converted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Converted {
    /// How many records.
    pub records: usize,
    /// The size of the files that they were in.
    pub before: u64,
    /// The size of the new WARC files.
    pub after: u64,
    /// Whether an input is cut or corrupt. What was readable is converted.
    pub is_damaged: bool,
}

/// Converts a run's folder, an archive file or a folder of those into the folder `output`, file by file. A package needs gzip.
pub fn convert(
    input: &Path,
    output: &Path,
    codec: Codec,
    wacz: bool,
    progress: &dyn Progress,
) -> Result<Converted, Error> {
    let is_run = is_run_folder(input);
    let files = if is_run { warcs_of(input)? } else { files_of(input, &[output]) };
    let report = (is_run && input.join("report.json").exists()).then(|| read_report::<Value>(input)).transpose()?;
    let earlier = ancestors(input)?;
    if wacz && !earlier.is_empty() {
        return Err(Error::NotSelfContained(input.into()));
    }
    let mut output = Output::claim_anew(output)?;
    let (folder, store) = (output.path("archive")?, output.store.clone());
    fs::create_dir(&folder)?;
    let (index, package) = (output.path("index.cdxj")?, output.path("archive.wacz")?);
    let (mut done, mut warcs, mut lines) = (Converted::default(), Vec::new(), Index::new(&index));
    let mut pages = report.as_ref().map(|_| reported_pages(input)).transpose()?.unwrap_or_default();
    for file in files {
        let contents = match read(&file, &store) {
            Err(fault @ (ArchiveError::Format { .. } | ArchiveError::Unreadable { .. }))
                if !is_run && file != input =>
            {
                let warning = passed_over(&fault);
                done.is_damaged |= warning.is_none();
                progress.warn(&warning.unwrap_or_else(|| fault.to_string()));
                continue;
            }
            outcome => outcome?,
        };
        contents.damage.iter().for_each(|damage| progress.warn(&damage.to_string()));
        warn_of_undated(&file, &contents.records, progress);
        let path = new_path(&file, &folder, codec);
        copy(&contents.records, &file, &path, codec, &mut lines, progress)?;
        done.records += contents.records.len();
        done.before += file.metadata()?.len();
        done.after += path.metadata()?.len();
        done.is_damaged |= !contents.damage.is_empty();
        if wacz && report.is_none() {
            pages.extend(pages_of_file(contents, &store)?);
        }
        warcs.push(path);
    }
    if done.records == 0 {
        return Err(Error::NoInput);
    }
    lines.finish()?;
    if let Some(earlier) = earlier.first() {
        output.path(BUILDS_ON_NAME)?;
        note_builds_on(&output.dir, earlier)?;
    }
    if wacz {
        write_wacz(&package, &warcs, &index, &pages, SOFTWARE)?;
    }
    if let Some(Value::Object(mut report)) = report {
        COMPANIONS.iter().try_for_each(|name| copy_tree(&input.join(name), &output.path(name)?))?;
        report.insert("converted".into(), json!({"compression": codec.name(), "total_bytes": done.after}));
        write_new(&output.path("report.json")?, format!("{:#}\n", Value::Object(report)).as_bytes())?;
    }
    output.finish()?;
    Ok(done)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// The old name with the new ending, and a number if two files would get the same.
fn new_path(old: &Path, folder: &Path, codec: Codec) -> PathBuf {
    let name = name_of(old);
    let stem = [".gz", ".zst", ".warc", ".wacz", ".arc", ".har"]
        .iter()
        .fold(&*name, |name, end| name.strip_suffix(end).unwrap_or(name));
    let marks = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    marks
        .map(|mark| folder.join(format!("{stem}{mark}{}", codec.extension())))
        .find(|path| !path.exists())
        .unwrap_or_default()
}

fn copy(
    records: &Records,
    from: &Path,
    to: &Path,
    codec: Codec,
    index: &mut Index,
    progress: &dyn Progress,
) -> io::Result<()> {
    progress.stage("Converting", records.len());
    let mut writer = WarcWriter::compressed(to, Arc::new(Compression::new(codec, records)?))?;
    let (old_name, name, store) = (name_of(from), name_of(to), records.store());
    for (record, request) in records.iter().zip(request_of(records.iter())) {
        let request = request.map(|at| records.get(at));
        let (record, request) = (&record, request.as_ref());
        if record.is("warcinfo") && record.warc.get("WARC-Filename") == Some(&old_name) {
            let mut info = record.clone();
            info.warc.set("WARC-Filename", &name);
            writer.write(&info, store)?;
        } else if let Some(place) = writer.copy(record, store)? {
            index.add(copied_index_line(record, request, &name, place, store)?)?;
        } else {
            index.add(index_line(record, request, &name, writer.write(record, store)?, store)?)?;
        }
        progress.step();
    }
    writer.finish()
}

/// Those that it lists, or else each document that may be a page.
fn pages_of_file(mut contents: Contents, store: &Store) -> io::Result<Vec<ListedPage>> {
    if !contents.pages.is_empty() {
        return Ok(contents.pages);
    }
    join_segments(&mut contents.records)?;
    resolve_revisits(&mut contents.records, None);
    let (found, _) = find_pages(&Origin::archive(Recording::new(&contents.records)?, store.clone()), &[], &[])?;
    Ok(found
        .into_iter()
        .map(|run| ListedPage { url: run.page.url.into(), date: Some(run.page.date), title: None })
        .collect())
}

/// Copies a file or a folder of files, if it is there.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return if from.exists() { fs::copy(from, to).and_then(|_| fs::File::open(to)?.sync_all()) } else { Ok(()) };
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?
        .try_for_each(|entry| entry.and_then(|entry| fs::copy(entry.path(), to.join(entry.file_name())).map(drop)))
}
