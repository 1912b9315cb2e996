//! The reader of a store.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Catalog, Digest, PackStore};

use crate::{Property, Scratch};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../stored/store-1");

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(STORED).join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn catalogue(index: &Path) -> Vec<u8> {
    let mut json = Vec::new();
    let decoder = zstd::Decoder::new(fs::File::open(index).unwrap()).unwrap();
    decoder.single_frame().read_to_end(&mut json).unwrap();
    json
}

/// Checksums keep mangled bytes from the reader, so the input stands for a catalogue that was written
/// wrong. It is put in each index in turn. Nothing panics, and a file that is said to have its checksum
/// has it.
pub const STORE: Property = Property {
    name: "store",
    samples: || {
        files("index")
            .iter()
            .map(|index| catalogue(index))
            .collect()
    },
    check: |bytes| {
        files("index")
            .iter()
            .filter(|index| opens_with(index, bytes))
            .count()
            > 0
    },
};

fn opens_with(mangled: &Path, json: &[u8]) -> bool {
    let scratch = Scratch::new();
    let dir = scratch.path("packed");
    for path in [files("packs"), files("index")].concat() {
        let copy = dir.join(path.strip_prefix(STORED).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        let frame = zstd::encode_all(json, 1).unwrap();
        let trailer = [0, frame.len() as u64, 0].map(u64::to_le_bytes).concat();
        fs::write(
            copy,
            if path == mangled {
                [frame, trailer].concat()
            } else {
                fs::read(path).unwrap()
            },
        )
        .unwrap();
    }
    let Ok(packs) = PackStore::open(&dir, 1 << 20) else {
        return false;
    };
    let losses = packs.losses(&scratch.store, &|| {}).unwrap();
    for file in packs.files() {
        if let Ok(restored) = file.rebuild(&scratch.store) {
            assert_eq!(
                restored.is_identical,
                Digest::of_stream(restored.contents).unwrap() == file.digest()
            );
        }
    }
    let (catalog, captures) = Catalog::open(&dir, scratch.store.clone()).unwrap();
    (0..captures.len())
        .filter(|at| catalog.record(*at).is_ok())
        .count()
        > 0
        && losses.files.is_empty()
}
