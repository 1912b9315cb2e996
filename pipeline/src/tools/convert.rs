//! Writes an archive again in another compression, or as a package. No record's content changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use leanwarc_archive::{
    BUILDS_ON_NAME, Codec, Compression, Contents, Error as ArchiveError, Index, ListedPage, Mirror,
    RecordType, Records, Store, WarcWriter, ancestors, earlier_originals, index_line,
    is_run_folder, join_segments, note_builds_on, passed_over, read, write_wacz,
};
use leanwarc_crawler::{Origin, Recording};
use leanwarc_eval::Input;
use leanwarc_replay::reported_pages;
use serde_json::{Map, Value, json};

use crate::context::config::{Reading, Writing};
use crate::context::progress::Progress;
use crate::context::software::SOFTWARE;
use crate::damage::Damage;
use crate::error::Error;
use crate::read::inputs::{check_self_contained, files_of, size_of_input};
use crate::read::names::warc_names;
use crate::read::pages::find_pages;
use crate::read::warnings::{Flaws, tell_flaws};
use crate::state::archive_folder::ArchiveFolder;
use crate::state::damage::{damage_in, is_remainder};
use crate::state::finished::{read_report, warcs_of};
use crate::state::manifest::Manifest;
use crate::state::output::{
    EXPLANATIONS_NAME, INDEX_NAME, Output, PACKAGE_NAME, REMAINDER_NAME, VERDICTS_NAME, write_json,
};
use crate::write::series::file_name_of;

/// What a run's report and `restore` need beside its WARCs.
const COMPANIONS: [&str; 6] = [
    EXPLANATIONS_NAME,
    "report.html",
    VERDICTS_NAME,
    REMAINDER_NAME,
    "pages",
    "pictures",
];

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

/// The WARC files that are being written, with their index.
struct Converter<'a> {
    folder: ArchiveFolder,
    /// The records of all files so far, and the row of each file.
    all: Records,
    rows: Vec<Input>,
    codec: Codec,
    index: Index,
    warcs: Vec<PathBuf>,
    done: Converted,
    progress: &'a dyn Progress,
}

/// Converts a run's folder, an archive file or a folder of those into the folder `output`, file
/// by file. Each mirror becomes a further file. A package needs gzip.
pub fn convert(
    input: Option<&Path>,
    mirrors: &[Mirror],
    output: &Path,
    reading: Reading,
    writing: &Writing,
    progress: &dyn Progress,
) -> Result<Converted, Error> {
    let (codec, wacz) = (writing.codec, writing.package.is_some());
    let run = input.filter(|input| is_run_folder(input));
    if let Some(run) = run {
        check_run(run, progress)?;
    }
    let files = match run {
        Some(run) => warcs_of(run)?,
        None => input.map_or_else(Vec::new, |input| files_of(input, &[output])),
    };
    // A run's report would not tell of the mirrors.
    let reported = run.filter(|run| run.join("report.json").exists() && mirrors.is_empty());
    let report = reported.map(read_report).transpose()?;
    let earlier = input.map(ancestors).transpose()?.unwrap_or_default();
    if let Some(input) = input
        && wacz
        && !earlier.is_empty()
    {
        return Err(Error::NotSelfContained(input.into()));
    }
    let mut output = Output::claim_anew(output)?;
    let store = reading.limit(output.store.clone()).temporary();
    let folder = output.new_archive()?;
    let index = output.replace(INDEX_NAME)?;
    let mut converter = Converter {
        folder,
        all: Records::new(&store),
        rows: Vec::new(),
        codec,
        index: Index::new(&index),
        warcs: Vec::new(),
        done: Converted::default(),
        progress,
    };
    let mut pages = reported
        .map(reported_pages)
        .transpose()?
        .unwrap_or_default();
    let of_files = files.iter().map(|file| {
        (
            file.as_path(),
            run.is_none() && input != Some(file),
            read(file, &store),
        )
    });
    let of_mirrors = mirrors
        .iter()
        .map(|mirror| (mirror.dir(), false, mirror.read(&[&output.dir], &store)));
    for (file, is_merely_found, outcome) in of_files.chain(of_mirrors) {
        match outcome {
            Ok(contents) => {
                converter.add(file, &contents)?;
                if wacz && reported.is_none() {
                    pages.extend(pages_of_file(contents, &store)?);
                }
            }
            Err(fault @ (ArchiveError::Format { .. } | ArchiveError::Unreadable { .. }))
                if is_merely_found =>
            {
                converter.pass_over(&fault)
            }
            Err(fault) => return Err(fault.into()),
        }
    }
    converter.check(&earlier, wacz)?;
    let Converter {
        index: lines,
        warcs,
        done,
        ..
    } = converter;
    if done.records == 0 {
        return Err(Error::NoInput);
    }
    lines.finish()?;
    if let Some(earlier) = earlier.first() {
        output.replace(BUILDS_ON_NAME)?;
        note_builds_on(&output.dir, earlier)?;
    }
    if let Some(label) = &writing.package {
        write_wacz(
            &output.replace(PACKAGE_NAME)?,
            &warcs,
            &index,
            &pages,
            SOFTWARE,
            label,
        )?;
    }
    if let Some((run, report)) = reported.zip(report) {
        copy_companions(run, report, codec, done.after, &mut output)?;
    }
    output.finish()?;
    Ok(done)
}

/// Fails unless the run is whole, since the new manifest would hide its damage.
fn check_run(run: &Path, progress: &dyn Progress) -> Result<(), Error> {
    // Users move the remainder away on purpose.
    let is_away = |name: &Path| is_remainder(name) && !run.join(name).exists();
    let listed = Manifest::read(run)
        .map(|manifest| manifest.0)
        .unwrap_or_default();
    for (name, _) in listed.iter().filter(|(name, _)| is_away(name)) {
        progress.warn(&format!(
            "{} is missing, so the new folder has no remainder",
            run.join(name).display()
        ));
    }
    let damage = damage_in(run, |name| !is_away(name));
    if damage.is_empty() {
        Ok(())
    } else {
        Err(Error::Damaged(damage))
    }
}

/// Copies what the `run` has beside its WARC files, which now take `total_bytes` in `codec`.
fn copy_companions(
    run: &Path,
    mut report: Map<String, Value>,
    codec: Codec,
    total_bytes: u64,
    output: &mut Output,
) -> Result<(), Error> {
    for name in COMPANIONS {
        copy_tree(&run.join(name), &output.replace(name)?)?;
    }
    let converted = json!({"compression": codec.name(), "total_bytes": total_bytes});
    report.insert("converted".into(), converted);
    Ok(write_json(&output.replace("report.json")?, &report)?)
}

impl Converter<'_> {
    /// Warns of a file in a folder that cannot be read. Unless it is plainly no archive, that
    /// counts as damage.
    fn pass_over(&mut self, fault: &ArchiveError) {
        let warning = passed_over(fault);
        self.done.is_damaged |= warning.is_none();
        self.progress
            .warn(&warning.unwrap_or_else(|| fault.to_string()));
    }

    fn add(&mut self, file: &Path, contents: &Contents) -> io::Result<()> {
        contents
            .damage
            .iter()
            .for_each(|damage| self.progress.warn(&damage.to_string()));
        let mut flaws = Flaws::default();
        flaws.add_skipped(&contents.skipped);
        let mut row = Input {
            path: file.display().to_string(),
            records: contents.records.len(),
            ..Input::default()
        };
        flaws.tell(&mut row, self.progress);
        self.rows.push(row);
        self.all.append(&contents.records);
        let mut names = warc_names(file, self.codec);
        let name = names.find(|name| !self.folder.dir.join(name).exists());
        let path = self.folder.new_file(Path::new(&name.unwrap_or_default()))?;
        self.copy(&contents.records, &file_name_of(file), &path)?;
        self.done.records += contents.records.len();
        self.done.before += size_of_input(file, &contents.records)?.unwrap_or(0);
        self.done.after += path.metadata()?.len();
        self.done.is_damaged |= !contents.damage.is_empty();
        self.warcs.push(path);
        Ok(())
    }

    /// Warns of the records that cannot be replayed as they were sent. `earlier` are the runs that the
    /// input builds on.
    fn check(&mut self, earlier: &[PathBuf], is_for_package: bool) -> Result<(), Error> {
        let mut all = self.all.clone();
        join_segments(&mut all)?;
        let mut damage = Vec::new();
        let originals = earlier_originals(earlier, &all, |fault| {
            Damage::of(&fault, &self.folder.dir).add_to(&mut damage)
        })?;
        if !damage.is_empty() {
            return Err(Error::Damaged(damage));
        }
        all.resolve_revisits(Some(&originals))?;
        if is_for_package {
            check_self_contained(&all)?;
        }
        let mut start = 0;
        for row in &mut self.rows {
            tell_flaws(&all, start..start + row.records, row, self.progress)?;
            start += row.records;
        }
        Ok(())
    }

    fn copy(&mut self, records: &Records, old_name: &str, to: &Path) -> io::Result<()> {
        self.progress.stage("Converting", records.len(), "records");
        let mut writer = WarcWriter::create(to, Arc::new(Compression::new(self.codec, records)?))?;
        let name = file_name_of(to);
        let store = records.store();
        let pairs = records.pairs()?;
        for found in records.scan() {
            let (at, mut record) = found?;
            let request = pairs.request(at).map(|at| records.read(at)).transpose()?;
            if at == 0 && record.is(RecordType::Warcinfo) && record.filename() == Some(old_name) {
                record.set_filename(&name);
            }
            let place = writer.write(&record, store)?;
            self.index
                .add(index_line(&record, request.as_ref(), &name, place, store)?)?;
            self.progress.step();
        }
        writer.finish()
    }
}

/// Those that it lists, or else each document that may be a page.
fn pages_of_file(mut contents: Contents, store: &Store) -> io::Result<Vec<ListedPage>> {
    if !contents.pages.is_empty() {
        return Ok(contents.pages);
    }
    join_segments(&mut contents.records)?;
    contents.records.resolve_revisits(None)?;
    let found = find_pages(
        &Origin::archive(Recording::new(&contents.records)?, store.clone()),
        &[],
        &[],
    )?;
    Ok(found
        .to_visit
        .into_iter()
        .map(|facts| ListedPage {
            url: facts.page.url.into(),
            date: Some(facts.page.date),
            title: None,
        })
        .collect())
}

/// Copies a file or a folder of files, if it is there.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return if from.exists() {
            fs::copy(from, to).and_then(|_| fs::File::open(to)?.sync_all())
        } else {
            Ok(())
        };
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        entry.and_then(|entry| fs::copy(entry.path(), to.join(entry.file_name())).map(drop))
    })
}
