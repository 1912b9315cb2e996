//! The rows of several reports, which may be too many for memory.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use leanwarc_archive::{Saved, Store, fingerprint};
use leanwarc_eval::Report;
use serde::Serialize;

use crate::combine::files::link;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::state::output::Output;

/// The rows of the reports so far, as JSON in the store's database.
#[derive(Default)]
pub(super) struct Rows {
    fields: BTreeMap<&'static str, Vec<Saved<String>>>,
    /// The place of each script among them.
    scripts: HashMap<u64, usize>,
    pub pages: usize,
    dropped: usize,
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

    /// Takes the rows out of the report of the run in `dir`.
    pub fn take(&mut self, report: &mut Report, dir: &Path, output: &Output) -> io::Result<()> {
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
        self.put("lost", &mut report.lost, store)?;
        self.put("truncated", &mut report.truncated, store)?;
        self.put("scripts", &mut report.scripts, store)?;
        self.put("dropped", &mut report.dropped, store)
    }

    /// Writes `report` with these rows.
    pub fn write(&self, report: &Report, store: &Store, out: &mut dyn Write) -> io::Result<()> {
        for (at, (name, value)) in serde_json::to_value(report.with_saving())?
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
