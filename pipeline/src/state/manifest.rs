//! The checksums of all that a command has written, as `sha256sum` writes and checks them.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use leanwarc_archive::{Digest, write_whole};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

pub(crate) const MANIFEST_NAME: &str = "manifest-sha256.txt";

const LOGS_NAME: &str = "logs";

fn line_of(name: &Path, dir: &Path) -> io::Result<String> {
    let digest = Digest::of_stream(File::open(dir.join(name))?)?.hex();
    let name = name.display().to_string();
    let escaped = name
        .replace('\\', "\\\\")
        .replace('\n', "\\n")
        .replace('\r', "\\r");
    let flag = if escaped == name { "" } else { "\\" };
    Ok(format!("{flag}{digest}  {escaped}\n"))
}

/// Lists each file in `dir` but the hidden ones, and those of `others` that lie outside.
pub(crate) fn write_manifest(dir: &Path, others: &[PathBuf]) -> io::Result<()> {
    write_lines(dir, others, &HashMap::new())
}

/// The same for a run that has grown. Its old WARC files keep their lines, so that damage to them
/// still shows.
pub(crate) fn renew_manifest(dir: &Path, others: Vec<PathBuf>) -> io::Result<()> {
    let old = fs::read_to_string(dir.join(MANIFEST_NAME)).unwrap_or_default();
    let named = old.split_inclusive('\n').filter_map(|line| {
        let name = Path::new(line.split_once("  ")?.1.trim_end());
        name.starts_with("archive").then_some((name, line))
    });
    write_lines(dir, &others, &named.collect())
}

/// What `verify` saves in a finished run.
pub(crate) const VERIFIED_NAME: &str = "verified.json";

/// All in `dir` that a manifest lists. Hidden files are left out, and so is what changes after a run.
fn files_in(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let is_listed = |entry: &DirEntry| {
        let name = entry.file_name();
        let changes = [MANIFEST_NAME, VERIFIED_NAME, LOGS_NAME]
            .iter()
            .any(|other| name == *other);
        entry.depth() != 1 || !(changes || name.as_encoded_bytes().starts_with(b"."))
    };
    let entries = WalkDir::new(dir)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_listed);
    entries.map(|entry| Ok(entry?.into_path())).collect()
}

/// The files of a finished run, each by its path from the run's folder and with its checksum.
pub(crate) struct Manifest(pub Vec<(PathBuf, Digest)>);

fn parse_line(line: &str) -> Option<(PathBuf, Digest)> {
    let line = line.strip_suffix('\n')?.trim_end_matches('\r');
    let (digest, name) = line.split_once("  ")?;
    let Some(digest) = digest.strip_prefix('\\') else {
        return Some((name.into(), digest.parse().ok()?));
    };
    let parts = name
        .split("\\\\")
        .map(|part| part.replace("\\n", "\n").replace("\\r", "\r"));
    Some((
        Vec::from_iter(parts).join("\\").into(),
        digest.parse().ok()?,
    ))
}

impl Manifest {
    /// Reads that of the run in `dir`. Gives what is wrong with it otherwise.
    pub fn read(dir: &Path) -> Result<Self, String> {
        let text = std::fs::read_to_string(dir.join(MANIFEST_NAME)).map_err(|fault| match fault
            .kind()
        {
            io::ErrorKind::NotFound => "is missing".to_owned(),
            _ => format!("cannot be read: {fault}"),
        })?;
        let lines = text.split_inclusive('\n').zip(1..);
        let lines = lines
            .map(|(line, number)| parse_line(line).ok_or(format!("is damaged in line {number}")));
        let mut files = lines.collect::<Result<Vec<_>, _>>()?;
        // The jobs of a cluster go on writing those, and earlier releases listed them.
        files.retain(|(name, _)| !name.starts_with(LOGS_NAME));
        Ok(Self(files))
    }

    /// The files in `dir` that it does not list.
    pub fn unlisted(&self, dir: &Path) -> Vec<PathBuf> {
        let listed: HashSet<_> = self.0.iter().map(|(name, _)| name).collect();
        let files = files_in(dir)
            .unwrap_or_default()
            .into_iter()
            .filter(|path| path.is_file());
        let names = files.filter_map(|path| Some(path.strip_prefix(dir).ok()?.to_owned()));
        names.filter(|name| !listed.contains(name)).collect()
    }
}

fn write_lines(dir: &Path, others: &[PathBuf], known: &HashMap<&Path, &str>) -> io::Result<()> {
    let dir = &dir.canonicalize()?;
    let mut files = files_in(dir)?;
    let others = others.iter().filter_map(|path| path.canonicalize().ok());
    files.extend(others.filter(|path| !path.starts_with(dir)));
    let names = files.par_iter().filter(|path| path.is_file());
    let names = names.filter_map(|path| pathdiff::diff_paths(path, dir));
    let lines = names.map(|name| match known.get(name.as_path()) {
        Some(line) => Ok((*line).to_owned()),
        None => line_of(&name, dir),
    });
    let text = lines.collect::<io::Result<String>>()?;
    write_whole(&dir.join(MANIFEST_NAME), |out| {
        out.write_all(text.as_bytes())
    })
}
