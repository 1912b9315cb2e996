//! The checksums of all that a command has written, as `sha256sum` writes and checks them.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use fs_err::{self as fs, File};
use leanwarc_archive::{Digest, write_whole};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

pub(crate) const MANIFEST_NAME: &str = "manifest-sha256.txt";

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

fn write_lines(dir: &Path, others: &[PathBuf], known: &HashMap<&Path, &str>) -> io::Result<()> {
    let dir = &dir.canonicalize()?;
    let is_listed = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() != 1 || !(name == MANIFEST_NAME || name.as_encoded_bytes().starts_with(b"."))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(dir)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_listed)
    {
        files.push(entry?.into_path());
    }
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
