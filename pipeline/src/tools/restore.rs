//! Rebuilds the original records or files from a reduced archive and its remainder.

use std::io;
use std::path::{Component, Path, PathBuf};

use fs_err as fs;
use leanwarc_archive::{
    AsRead, Error as ArchiveError, RemainderFault, Restored, RestoredFile, Saved, Store,
    WarcWriter, ancestors, check_indexed_warcs, earlier_originals, read_originals,
    stage_held_bodies, write_whole,
};

use crate::context::config::Reading;
use crate::error::Error;
use crate::read::finished_archive::read_archive;
use crate::state::output::{ARCHIVE_NAME, Output};

/// What has been restored.
#[derive(Debug, Default)]
pub struct Restoration {
    /// How many records.
    pub records: usize,
    /// The WARC that holds them, unless the input files do.
    pub warc: Option<PathBuf>,
    /// The input files, each with whether it has its old checksum. One that has not unpacks to the
    /// same bytes.
    pub files: Vec<(PathBuf, bool)>,
    /// The inputs that were signed packages, and of which only the records have come back.
    pub lost_signatures: Vec<String>,
}

/// A finished run, with all that it takes to restore it.
#[derive(Clone, Copy)]
pub struct Restorable<'a> {
    /// Its folder.
    pub dir: &'a Path,
    /// Its remainder.
    pub remainder: &'a Path,
    /// The files or the folders of the collection that it was deduped against.
    pub collection: &'a [PathBuf],
    /// How its files are read.
    pub reading: Reading,
}

impl Restorable<'_> {
    /// Gives `take` all that the remainder gives back.
    pub(crate) fn read(
        self,
        store: &Store,
        with_files: bool,
        mut take: impl FnMut(Restored) -> io::Result<()>,
    ) -> Result<(), Error> {
        let archive = read_archive(self.dir, store)?;
        // These put the bodies that lie elsewhere into the store.
        earlier_originals(self.dir, &archive)?;
        let lacking = stage_held_bodies(&archive, self.collection)?;
        for restored in read_originals(self.remainder, &archive, with_files)? {
            match restored {
                Ok(restored) => take(restored)?,
                Err(fault) => return Err(self.cause_of(fault, lacking)),
            }
        }
        Ok(())
    }

    /// A remainder that finds a record lacking is not at fault if a file of the archive is. `lacking`
    /// are the files of the collection that were not found.
    fn cause_of(self, fault: ArchiveError, lacking: Vec<String>) -> Error {
        if !matches!(
            fault,
            ArchiveError::Remainder {
                fault: RemainderFault::Lacking(_),
                ..
            }
        ) {
            return fault.into();
        }
        if !lacking.is_empty() {
            return Error::CollectionNeeded(self.dir.into(), lacking);
        }
        let check = || {
            check_indexed_warcs(self.dir)?;
            ancestors(self.dir)?
                .iter()
                .try_for_each(|dir| check_indexed_warcs(dir))
        };
        check().err().unwrap_or(fault).into()
    }

    /// Gives back the input files under `output`, if the run has kept them. Otherwise it writes every
    /// record that the run read or fetched, byte for byte and in order, as one WARC.
    pub fn restore(self, output: &Path) -> Result<Restoration, Error> {
        let mut output = Output::claim_anew(output)?;
        let store = self.reading.limit(output.store.clone()).temporary();
        let folder = output.replace(ARCHIVE_NAME)?;
        let mut done = Restoration::default();
        let mut records = Vec::new();
        self.read(&store, true, |restored| {
            match restored {
                Restored::Record(exact) => records.push(store.save(&exact)?),
                Restored::File(file) => done.files.push(write_file(file, &folder)?),
                Restored::LostSignature(name) => done.lost_signatures.push(name),
            }
            Ok(())
        })?;
        done.records = records.len();
        if done.files.is_empty() {
            done.warc = Some(write_records(&records, &folder, &store)?);
        }
        output.finish()?;
        Ok(done)
    }
}

/// Writes `records` as the one WARC file in `folder`.
pub(crate) fn write_records(
    records: &[Saved<AsRead>],
    folder: &Path,
    store: &Store,
) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let path = folder.join("restored.warc.gz");
    let mut writer = WarcWriter::create(&path, Default::default())?;
    for saved in records {
        let exact = store.load(*saved)?;
        writer.write_exact(&exact.heads, exact.body, store)?;
    }
    writer.finish().map(|()| path)
}

/// Writes `file` under its name, as far as that stays within `folder`.
fn write_file(mut file: RestoredFile, folder: &Path) -> io::Result<(PathBuf, bool)> {
    let parts = Path::new(&file.name).components();
    let inner = parts.filter(|part| matches!(part, Component::Normal(_)));
    let path = folder.join(PathBuf::from_iter(inner));
    fs::create_dir_all(path.with_file_name(""))?;
    write_whole(&path, |out| io::copy(&mut file.contents, out).map(drop))?;
    Ok((path, file.is_identical))
}

#[cfg(test)]
mod tests {
    use fs_err::File;

    use fastrand::Rng;
    use leanwarc_archive::{Codec, Store, read};
    use leanwarc_crawler::{CrawlContext, Origin, RecordId, Recording};
    use leanwarc_determinism::{ClientProfile, canonical};
    use leanwarc_filters::Rule;
    use leanwarc_js_prune::{Cut, Span};

    use super::*;
    use crate::context::config::Writing;
    use crate::context::progress::Silent;
    use crate::filter_check::drops::{Cause, Drops};
    use crate::prune::edits::{Edit, Edits};
    use crate::write::drafts::{Decisions, Drafts};
    use crate::write::external::ExternalBodies;
    use crate::write::remainder::start_remainder;
    use crate::write::series::SeriesOptions;
    use crate::write::sink::ArchiveSink;

    /// Few distinct bodies, so that repeats are common; sent plain, in chunks, in gzip or in zstd.
    fn random_record(random: &mut Rng, id: usize) -> Vec<u8> {
        let mut content = Rng::with_seed(random.u64(..4));
        let payload: Vec<u8> = (0..content.usize(..300)).map(|_| content.u8(..)).collect();
        let (header, body) = match random.u8(..4) {
            0 => ("X-Plain: yes", payload),
            2 => {
                let level = flate2::Compression::new(random.u32(..10));
                let mut coded = Vec::new();
                let mut encoder = flate2::read::GzEncoder::new(&payload[..], level);
                io::copy(&mut encoder, &mut coded).unwrap();
                ("Content-Encoding: gzip", coded)
            }
            1 => (
                "Content-Encoding: zstd",
                zstd::encode_all(&payload[..], 1).unwrap(),
            ),
            _ => {
                let chunks = payload.chunks(random.usize(1..100)).chain([&[][..]]);
                let framed = chunks.map(|chunk| {
                    [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()
                });
                ("Transfer-Encoding: chunked", framed.flatten().collect())
            }
        };
        let block = [format!("HTTP/1.0 200 OK\n{header}\n\n").as_bytes(), &body].concat();
        let head = format!(
            "WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:x:{id}>\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n\
             WARC-Target-URI: <http://a.test/{id}>\r\nContent-Length: {}\r\n\r\n",
            block.len()
        );
        [head.as_bytes(), &block, b"\r\n\r\n"].concat()
    }

    fn random_cuts(random: &mut Rng, len: usize) -> Vec<Cut> {
        let mut places: Vec<_> = (0..random.usize(..4) * 2)
            .map(|_| random.usize(..=len))
            .collect();
        places.sort();
        places
            .chunks(2)
            .map(|pair| Cut {
                span: Span::of(pair[0]..pair[1]),
                stub: vec![b'!'; random.usize(..9)],
            })
            .collect()
    }

    #[test]
    fn any_cuts_and_drops_are_undone_to_the_byte() {
        for seed in 0..60 {
            let mut random = Rng::with_seed(seed);
            let home = tempfile::tempdir().unwrap();
            let path = |name: &str| home.path().join(name);
            let input: Vec<u8> = (0..8)
                .flat_map(|id| random_record(&mut random, id))
                .collect();
            fs::write(path("input"), &input).unwrap();
            let store = Store::create(path("store")).unwrap();
            let originals = read(&path("input"), &store).unwrap().records;
            let code_urls = originals
                .scan()
                .map(|found| found.unwrap().1)
                .map(|record| canonical(&record.url().unwrap()))
                .collect();
            let by_body = originals
                .scan()
                .map(|found| found.unwrap().1)
                .map(|record| {
                    let cuts = random_cuts(&mut random, record.payload.len as usize);
                    (
                        record.payload,
                        Edit::new(&store.get(record.payload).unwrap(), cuts, 1, &store).unwrap(),
                    )
                })
                .collect();
            let edits = Edits {
                by_body,
                code_urls,
                ..Edits::default()
            };
            let rule = Rule {
                list: "list".into(),
                rule: "rule".into(),
                category: "test".into(),
                reason: "chance".into(),
            };
            let drops: Drops = (0..8)
                .filter(|_| random.u8(..4) == 0)
                .map(|at| {
                    (
                        RecordId(at),
                        Cause {
                            rule: rule.clone(),
                            loaded_by: None,
                        },
                    )
                })
                .collect();

            let crawl = CrawlContext::new(
                Origin::archive(Recording::new(&originals).unwrap(), store.clone()),
                ClientProfile::for_browser(""),
            );
            let series = SeriesOptions {
                dir: path("out/archive"),
                writing: Writing {
                    rollover: Some(2000),
                    ..Writing::default()
                },
                frees_bodies: true,
                ..SeriesOptions::default()
            };
            let sink = ArchiveSink::new(&crawl, series, &path("index"), ExternalBodies::default());
            let decisions = Decisions {
                drops,
                edits,
                pinning: None,
                markers: None,
                additions: Default::default(),
            };
            let drafts =
                Drafts::new(originals, &sink, &decisions, &crawl.origin.recording).unwrap();
            let sink = sink
                .finish(&drafts.finished.draft, Codec::Gzip, "", &Silent)
                .unwrap();
            let file = File::create(path("remainder")).unwrap();
            let remainder = start_remainder(file, &drafts, &decisions.drops, &sink).unwrap();
            remainder.finish().unwrap();

            let run = Restorable {
                dir: &path("out"),
                remainder: &path("remainder"),
                collection: &[],
                reading: Reading::default(),
            };
            let restored = run.restore(&path("back")).unwrap().warc.unwrap();
            let records = read(&restored, &store).unwrap().records;
            let records = records
                .scan()
                .map(|found| found.unwrap().1.as_read.unwrap());
            let bytes = records.flat_map(|exact| {
                [
                    exact.heads,
                    store.get(exact.body).unwrap(),
                    b"\r\n\r\n".into(),
                ]
                .concat()
            });
            assert!(bytes.eq(input), "seed {seed}");
        }
    }
}
