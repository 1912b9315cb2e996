//! The checksums of all that a command has written, as `sha256sum` writes and checks them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Digest, write_whole};
use rayon::prelude::*;
use walkdir::WalkDir;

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

/// Lists each file in `dir` but those in its folder `work`, and those of `others` that lie outside.
pub(crate) fn write_manifest(dir: &Path, work: &str, others: &[PathBuf]) -> io::Result<()> {
    let dir = &dir.canonicalize()?;
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.path() != dir.join(work)) {
        files.push(entry?.into_path());
    }
    let others = others.iter().filter_map(|path| path.canonicalize().ok());
    files.extend(others.filter(|path| !path.starts_with(dir)));
    let names = files.par_iter().filter(|path| path.is_file());
    let names = names.filter_map(|path| pathdiff::diff_paths(path, dir));
    let lines = names.map(|name| line_of(&name, dir));
    let text = lines.collect::<io::Result<String>>()?;
    write_whole(&dir.join(MANIFEST_NAME), |out| {
        out.write_all(text.as_bytes())
    })
}
