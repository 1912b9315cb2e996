//! Makes one archive, one index, one remainder and one report of those of all shards.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use leanwarc_archive::{
    BUILDS_ON_NAME, Index, Saved, Store, fingerprint, note_builds_on, write_labelled_wacz,
    write_whole,
};
use leanwarc_eval::{Report, Status, Storage};
use leanwarc_replay::reported_pages;
use serde::Serialize;

use crate::cluster::plan::Cluster;
use crate::context::labels::Labels;
use crate::context::options::Options;
use crate::context::software::SOFTWARE;
use crate::error::Error;
use crate::exchange::phase::Phase;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::report::files::{ReportFile, read_splits};
use crate::state::explanations::EXPLANATIONS_NAME;
use crate::state::finished::{read_report, warcs_of};
use crate::state::output::{ARCHIVE_NAME, INDEX_NAME, Output, REMAINDER_NAME};
use crate::state::verdicts::{self, VERDICTS_NAME};

/// No browser could show one report of more pages.
const MAX_SHOWN_PAGES: usize = 20_000;
const REPORTS: &str = "reports";

/// How a cluster's run has ended.
pub struct Combined {
    /// How many pages have each status.
    pub pages: [(usize, Status); 3],
    /// The sizes.
    pub storage: Storage,
    /// Whether a page or an input failed.
    pub has_failures: bool,
}

/// The rows of the reports so far, as JSON in the store's database.
#[derive(Default)]
struct Rows {
    fields: BTreeMap<&'static str, Vec<Saved<String>>>,
    /// The place of each script among them.
    scripts: HashMap<u64, usize>,
    pages: usize,
    dropped: usize,
}

/// The shards' files stay until the end, so that a process which is stopped loses nothing.
fn link(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().into_iter().try_for_each(fs::create_dir_all)?;
    fs::hard_link(from, to)
        .or_else(|_| write_whole(to, |out| io::copy(&mut File::open(from)?, out).map(drop)))
}

/// Writes the file `name` of each of `dirs`, one after the other.
fn join(dirs: &[PathBuf], name: &str, path: &Path) -> io::Result<()> {
    write_whole(path, |out| {
        let mut files = dirs.iter().map(|dir| File::open(dir.join(name)));
        files.try_for_each(|file| io::copy(&mut file?, out).map(drop))
    })
}

impl Rows {
    fn put(
        &mut self,
        field: &'static str,
        rows: &mut Vec<impl Serialize>,
        store: &Store,
    ) -> io::Result<()> {
        let rows: Vec<_> = std::mem::take(rows)
            .iter()
            .map(serde_json::to_string)
            .try_collect()?;
        let parts = self.fields.entry(field).or_default();
        if !rows.is_empty() {
            parts.push(store.save(&rows.join(",\n"))?);
        }
        Ok(())
    }

    /// Takes the rows out of the report of the shard in `dir`.
    fn take(&mut self, report: &mut Report, dir: &Path, output: &Output) -> io::Result<()> {
        let mut places = Vec::new();
        report.scripts.retain(|row| {
            let count = self.scripts.len();
            places.push(
                *self
                    .scripts
                    .entry(fingerprint((&row.digest, row.inline)))
                    .or_insert(count),
            );
            self.scripts.len() > count
        });
        for page in &mut report.pages {
            self.pages += 1;
            page.scripts
                .iter_mut()
                .for_each(|place| *place = places.get(*place).copied().unwrap_or_default());
            page.dropped
                .iter_mut()
                .for_each(|place| *place += self.dropped);
            for file in page.screenshot.iter_mut().chain(&mut page.text) {
                let name = format!(
                    "{SNAPSHOTS_FOLDER}/{:06}.{}",
                    self.pages,
                    file.rsplit('.').next().unwrap_or_default()
                );
                link(&dir.join(&*file), &output.dir.join(&name))?;
                *file = name;
            }
        }
        self.dropped += report.dropped.len();
        let store = &output.store;
        self.put("inputs", &mut report.inputs, store)?;
        self.put("pages", &mut report.pages, store)?;
        self.put("unobserved", &mut report.unobserved, store)?;
        self.put("left_out", &mut report.left_out, store)?;
        self.put("truncated", &mut report.truncated, store)?;
        self.put("scripts", &mut report.scripts, store)?;
        self.put("dropped", &mut report.dropped, store)
    }

    /// Writes `report` with these rows.
    fn write(&self, report: &ReportFile, store: &Store, out: &mut dyn Write) -> io::Result<()> {
        for (at, (name, value)) in serde_json::to_value(report)?
            .as_object()
            .into_iter()
            .flatten()
            .enumerate()
        {
            write!(out, "{}\n\"{name}\": ", if at == 0 { "{" } else { "," })?;
            let Some(parts) = self.fields.get(name.as_str()) else {
                write!(out, "{value:#}")?;
                continue;
            };
            write!(out, "[")?;
            for (at, part) in parts.iter().enumerate() {
                write!(
                    out,
                    "{}\n{}",
                    if at == 0 { "" } else { "," },
                    store.load(*part)?
                )?;
            }
            write!(out, "\n]")?;
        }
        writeln!(out, "\n}}")
    }
}

impl Cluster {
    /// Ends the run. Its folder is then like that of a run on one machine.
    pub fn finish(&self, options: &Options) -> Result<Combined, Error> {
        self.finish_with_labels(options, &Labels::default())
    }

    /// The same, with these `labels` for its package.
    pub fn finish_with_labels(
        &self,
        options: &Options,
        labels: &Labels,
    ) -> Result<Combined, Error> {
        let mut output = Output::lock(&self.dir)?;
        output.is_resumable = true;
        self.check_done(Phase::Write)?;
        let dirs: Vec<_> = (0..self.plan.shards)
            .map(|index| self.folder().shard(index))
            .collect();
        let folder = output.path(ARCHIVE_NAME)?;
        let index_path = output.path(INDEX_NAME)?;
        let mut warcs = Vec::new();
        let mut index = Index::new(&index_path);
        for dir in &dirs {
            for warc in warcs_of(dir)? {
                warcs.push(folder.join(warc.file_name().unwrap_or_default()));
                link(&warc, &folder.join(warc.file_name().unwrap_or_default()))?;
            }
            index.add_sorted(File::open(dir.join(INDEX_NAME))?)?;
        }
        index.finish()?;
        verdicts::merge(
            &Vec::from_iter(dirs.iter().map(|dir| dir.join(VERDICTS_NAME))),
            &output.path(VERDICTS_NAME)?,
        )?;
        let explanations = output.path(EXPLANATIONS_NAME)?;
        if dirs.iter().all(|dir| dir.join(EXPLANATIONS_NAME).exists()) {
            join(&dirs, EXPLANATIONS_NAME, &explanations)?;
        }
        output.path(BUILDS_ON_NAME)?;
        options
            .since
            .iter()
            .try_for_each(|earlier| note_builds_on(&self.dir, earlier))?;
        if let Some(path) = &options.remainder {
            let path = path
                .strip_prefix(&options.output)
                .map_or_else(|_| path.clone(), |name| self.dir.join(name));
            join(&dirs, REMAINDER_NAME, &path)?;
            output.add_outside(path);
        }
        let combined = self.write_report(&mut output)?;
        if options.wacz {
            let pages: Vec<_> = dirs.iter().map(|dir| reported_pages(dir)).try_collect()?;
            write_labelled_wacz(
                &output.path("archive.wacz")?,
                &warcs,
                &index_path,
                &pages.concat(),
                SOFTWARE,
                &labels.package,
            )?;
        }
        output.finish()?;
        Ok(combined)
    }

    fn write_report(&self, output: &mut Output) -> Result<Combined, Error> {
        let mut rows = Rows::default();
        let mut all = None::<Report>;
        let mut has_failures = false;
        let mut pages = [Status::Ok, Status::KeptWhole, Status::Failed].map(|status| (0, status));
        output.path(SNAPSHOTS_FOLDER)?;
        let reports = output.path(REPORTS)?;
        for dir in (0..self.plan.shards).map(|index| self.folder().shard(index)) {
            let mut report: Report = read_report(&dir)?;
            pages
                .iter_mut()
                .for_each(|(count, status)| *count += report.count(*status));
            has_failures |= report.has_failures();
            rows.take(&mut report, &dir, output)?;
            match &mut all {
                Some(all) => {
                    all.storage += report.storage;
                    all.stopped_by = all.stopped_by.or(report.stopped_by);
                }
                None => all = Some(report),
            }
        }
        let all = all.ok_or(Error::NoInput)?;
        let splits = &read_splits(&self.dir)?;
        write_whole(&output.path("report.json")?, |out| {
            rows.write(
                &ReportFile {
                    report: &all,
                    saving: all.storage.saving(),
                    costs: None,
                    splits,
                },
                &output.store,
                out,
            )
        })?;
        let html = if rows.pages <= MAX_SHOWN_PAGES {
            read_report::<Report>(&self.dir)?.to_html_with_splits(splits)?
        } else {
            let mut list = format!(
                "<!doctype html><title>leanwarc</title><p>{} pages are too many for one report. Choose a shard:",
                rows.pages
            );
            for index in 0..self.plan.shards {
                link(
                    &self.folder().shard(index).join("report.html"),
                    &reports.join(format!("{index}.html")),
                )?;
                list += &format!("\n<a href={REPORTS}/{index}.html>{index}</a>");
            }
            list
        };
        write_whole(&output.path("report.html")?, |out| {
            out.write_all(html.as_bytes())
        })?;
        Ok(Combined {
            pages,
            storage: all.storage,
            has_failures,
        })
    }
}
