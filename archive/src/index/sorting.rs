//! Sorts the lines of an index, however many there are.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use fs_err::File;
use itertools::Itertools;

use crate::files::whole::{scratch_file_in, write_whole};

const LINES_IN_MEMORY: usize = 50_000;
const OPEN_FILES: usize = 200;

/// An index on its way to a file.
pub struct Index {
    path: PathBuf,
    lines: Vec<String>,
    sorted: Vec<File>,
}

impl Index {
    /// Starts the index that will be called `path`.
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            lines: Vec::new(),
            sorted: Vec::new(),
        }
    }

    /// Adds lines, in any order.
    pub fn add(&mut self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.lines.extend(lines);
        if self.lines.len() >= LINES_IN_MEMORY {
            self.spill(Vec::new())
        } else {
            Ok(())
        }
    }

    /// Adds all of another index.
    pub fn add_sorted(&mut self, index: &Path) -> io::Result<()> {
        self.add_run(File::open(index)?)
    }

    fn add_run(&mut self, file: File) -> io::Result<()> {
        self.sorted.push(file);
        if self.sorted.len() < OPEN_FILES {
            return Ok(());
        }
        let files = std::mem::take(&mut self.sorted);
        self.spill(files)
    }

    fn spill(&mut self, files: Vec<File>) -> io::Result<()> {
        let mut out = BufWriter::new(scratch_file_in(&self.path.with_file_name("."))?);
        merge(std::mem::take(&mut self.lines), files, &mut out)?;
        let mut file = out.into_inner()?;
        file.rewind()?;
        self.add_run(file)
    }

    /// Writes it.
    pub fn finish(self) -> io::Result<()> {
        write_whole(&self.path, |out| merge(self.lines, self.sorted, out))
    }
}

fn merge(mut lines: Vec<String>, files: Vec<File>, out: &mut dyn Write) -> io::Result<()> {
    type Lines = Box<dyn Iterator<Item = io::Result<String>>>;
    lines.sort();
    let sources = files
        .into_iter()
        .map(|file| Box::new(BufReader::new(file).lines()) as Lines);
    let sources = sources.chain([Box::new(lines.into_iter().map(Ok)) as Lines]);
    sources
        .kmerge_by(|a, b| a.as_ref().ok() < b.as_ref().ok())
        .try_for_each(|line| writeln!(out, "{}", line?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_lines_and_files_than_fit_come_out_sorted() {
        let home = tempfile::tempdir().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let path = home.path().join("index");
        let part = home.path().join("part");
        std::fs::write(&part, "1\n5\n").unwrap();
        let mut lines: Vec<_> = (0..LINES_IN_MEMORY * 5 / 2)
            .map(|_| random.u32(..).to_string())
            .collect();
        let mut index = Index::new(&path);
        for chunk in lines.clone().chunks(500) {
            index.add(chunk.to_vec()).unwrap();
            index.add_sorted(&part).unwrap();
            lines.extend(["1".into(), "5".into()]);
        }
        index.finish().unwrap();
        lines.sort();
        assert!(std::fs::read_to_string(path).unwrap().lines().eq(&lines));
    }
}
