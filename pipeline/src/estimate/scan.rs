//! Adds up what all inputs hold, a few files at a time, so that it needs room only for those.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use leanwarc_archive::{Error as ArchiveError, Mirror, Store, passed_over, read};
use leanwarc_crawler::Page;
use leanwarc_eval::ResourceType;
use rayon::prelude::*;
use serde::Serialize;

use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::Archives;
use crate::error::Error;
use crate::estimate::file_scan::{FileScan, scan_file};
use crate::pack::measuring::predict_size;
use crate::read::inputs::{files_of, size_of_input};

#[derive(Clone, Debug)]
pub(crate) enum InputSource {
    File(PathBuf),
    Mirror(Mirror),
}

/// An input, with what it takes to sample its pages.
#[derive(Debug)]
pub(crate) struct ScannedInput {
    pub source: InputSource,
    pub pages: Vec<Page>,
    pub host_days: HashSet<u64>,

    /// The bytes of its bodies, decoded.
    pub body_bytes: u64,
}

/// What some inputs hold. Unless a field says otherwise, bytes are those that a `.warc.gz` with
/// each distinct body once would take. Large bodies other than scripts are weighed by a part.
#[derive(Debug, Default, Serialize)]
pub struct Scan {
    /// How many records.
    pub records: usize,
    /// How many pages.
    pub pages: usize,
    /// The size of the inputs themselves, unless one is a pipe.
    pub input_bytes: Option<u64>,
    /// What deduplication would save. The other figures are without these bytes.
    pub deduplicated_bytes: u64,
    /// About what `pack` would make of the inputs. Mirrors and stores have no such figure.
    pub packed_bytes: Option<u64>,
    /// All bytes.
    pub total_bytes: u64,
    /// The same for each type of resource.
    pub by_type: BTreeMap<ResourceType, u64>,
    /// The bytes of the scripts that filters match. A run keeps those that a page needs.
    pub listed_bytes: u64,
    /// The bytes of the distinct bodies, decoded. A run stages those on disk.
    pub staged_bytes: u64,
    /// Whether an input is damaged or cannot be read.
    pub has_failures: bool,
    /// The short digests of the scripts that filters match.
    #[serde(skip)]
    pub(crate) listed: HashSet<u64>,
    #[serde(skip)]
    pub(crate) inputs: Vec<ScannedInput>,
}

impl Scan {
    /// The bytes of all scripts.
    pub fn script_bytes(&self) -> u64 {
        self.by_type
            .get(&ResourceType::Script)
            .copied()
            .unwrap_or(0)
    }

    /// `seen` has the short digests of the bodies so far, and the names of their records.
    fn add(&mut self, source: InputSource, file: FileScan, seen: &mut HashSet<u64>) {
        let mut body_bytes = 0;
        for weight in &file.weights {
            let digest = weight.body.digest.short();
            let mut bytes = weight.bytes;
            if seen.insert(digest) {
                self.staged_bytes += weight.body.len;
            }
            if weight.sought.is_some_and(|name| !seen.insert(name)) {
                bytes -= weight.saved_as_revisit;
                self.deduplicated_bytes += weight.saved_as_revisit;
            }
            seen.extend(weight.known_as);
            body_bytes += weight.body.len;
            self.total_bytes += bytes;
            *self.by_type.entry(weight.kind).or_default() += bytes;
            if weight.is_listed {
                self.listed_bytes += bytes;
                self.listed.insert(digest);
            }
        }
        self.records += file.weights.len();
        self.pages += file.pages.len();
        self.inputs.push(ScannedInput {
            source,
            pages: file.pages,
            host_days: file.host_days,

            body_bytes,
        });
    }
}

/// Reads archive files, folders of them and the mirrors, and says what they hold. It stages a few
/// of them at a time in the folder `scratch`.
pub fn scan(
    archives: &Archives,
    config: &Config,
    scratch: &Path,
    progress: &dyn Progress,
) -> Result<Scan, Error> {
    let (named, filters) = (&archives.files, config.filters.as_deref());
    let files = named.iter().flat_map(|path| files_of(path, &[scratch]));
    let mirrors = archives.mirrors.iter().cloned().map(InputSource::Mirror);
    let sources: Vec<_> = files.map(InputSource::File).chain(mirrors).collect();
    progress.stage("Scanning", sources.len(), "files");
    let scan_one = |source: &InputSource| {
        let dir = tempfile::tempdir_in(scratch).map_err(ArchiveError::Staging)?;
        let store = Store::create(dir.path()).map_err(ArchiveError::Staging)?;
        let store = config.reading.limit(store).temporary();
        let mut contents = match source {
            InputSource::File(path) => read(path, &store),
            InputSource::Mirror(mirror) => mirror.read(&[scratch], &store),
        }?;
        let damage = std::mem::take(&mut contents.damage);
        let path = match source {
            InputSource::File(path) => path,
            InputSource::Mirror(mirror) => mirror.dir(),
        };
        let size = size_of_input(path, &contents.records).map_err(ArchiveError::Staging)?;
        let file = scan_file(contents, filters).map_err(ArchiveError::Staging)?;
        Ok((file, size, damage))
    };
    let mut scan = Scan {
        input_bytes: Some(0),
        ..Scan::default()
    };
    let mut seen = HashSet::new();
    for batch in sources.chunks(4 * rayon::current_num_threads()) {
        let outcomes = batch.par_iter().map(scan_one).inspect(|_| progress.step());
        for (source, outcome) in batch.iter().zip(outcomes.collect::<Vec<_>>()) {
            let is_merely_found =
                matches!(source, InputSource::File(path) if !named.contains(path));
            let faults = match outcome {
                Ok((file, size, damage)) => {
                    scan.input_bytes = scan.input_bytes.zip(size).map(|(sum, size)| sum + size);
                    scan.add(source.clone(), file, &mut seen);
                    damage
                }
                Err(fault @ ArchiveError::Staging(_)) => return Err(fault.into()),
                Err(fault) => vec![fault],
            };
            for fault in faults {
                let warning = passed_over(&fault).filter(|_| is_merely_found);
                scan.has_failures |= warning.is_none();
                progress.warn(&warning.unwrap_or_else(|| fault.to_string()));
            }
        }
    }
    if scan.records == 0 {
        return Err(Error::NoInput);
    }
    if archives.mirrors.is_empty() && scan.input_bytes.is_some() {
        progress.stage("Trying a pack", 0, "files");
        scan.packed_bytes = predict_size(named, config.reading, scratch)?;
    }
    Ok(scan)
}
