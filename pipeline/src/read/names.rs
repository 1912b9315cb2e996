//! The names under which inputs are written and restored.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use leanwarc_archive::Codec;

/// An input that has given records.
#[derive(Clone)]
pub(crate) struct InputFile {
    pub path: PathBuf,
    /// Its path from the deepest folder that holds all inputs.
    pub name: String,
    /// The name of its own WARC file, if it gets one.
    pub warc_name: String,
    /// The IDs of its records.
    pub records: Range<usize>,
}

/// The name of `input` with the ending of a WARC, and then the same with each number, for when two
/// files would get the same.
pub(crate) fn warc_names(input: &Path, codec: Codec) -> impl Iterator<Item = String> + use<> {
    let input = std::path::absolute(input).unwrap_or_default();
    let name = input.file_name().unwrap_or_default().display().to_string();
    let stem = [".gz", ".zst", ".warc", ".wacz", ".arc", ".har"]
        .iter()
        .fold(&*name, |name, end| name.strip_suffix(end).unwrap_or(name))
        .to_owned();
    let marks = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    marks.map(move |mark| format!("{stem}{mark}{}", codec.extension()))
}

/// `path` from the root, with its own name even if it is a link.
fn place_of(path: &Path) -> PathBuf {
    let folder = path.with_file_name(".").canonicalize().unwrap_or_default();
    folder.join(path.file_name().unwrap_or_default())
}

/// Each of `paths` from the deepest folder that holds them all.
pub(crate) fn names_from_root(paths: &[PathBuf]) -> Vec<String> {
    let places: Vec<_> = paths.iter().map(|path| place_of(path)).collect();
    let mut folders = places
        .iter()
        .take(1)
        .flat_map(|first| first.ancestors().skip(1));
    let root = folders.find(|folder| places.iter().all(|place| place.starts_with(folder)));
    let name = |place: &PathBuf| {
        root.and_then(|root| place.strip_prefix(root).ok())
            .unwrap_or(place)
            .display()
            .to_string()
    };
    places.iter().map(name).collect()
}

/// `counts` has each input in order, with the number of its records.
pub(crate) fn input_files(counts: &[(PathBuf, usize)], codec: Codec) -> Vec<InputFile> {
    let counts: Vec<_> = counts.iter().filter(|(_, count)| *count > 0).collect();
    let names = names_from_root(&Vec::from_iter(counts.iter().map(|(path, _)| path.clone())));
    let mut taken = HashSet::new();
    let mut end = 0;
    let mut files = Vec::new();
    for ((path, count), name) in counts.into_iter().zip(names) {
        let warc_name = warc_names(path, codec).find(|name| taken.insert(name.clone()));
        end += count;
        files.push(InputFile {
            path: path.clone(),
            name,
            warc_name: warc_name.unwrap_or_default(),
            records: end - count..end,
        });
    }
    files
}
