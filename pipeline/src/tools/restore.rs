//! Rebuilds the original records or files from a reduced archive and its remainder.

use std::io;
use std::path::{Component, Path, PathBuf};

use leanwarc_archive::{AsRead, RestoredFile, Saved, Store, WarcWriter, write_whole};

use crate::error::Error;
use crate::state::archive_folder::ArchiveFolder;
use crate::state::output::Output;
use crate::tools::salvage::{Losses, Restorable};

/// The list of what could not be restored.
pub const LOST_NAME: &str = "lost.txt";

/// What has been restored.
#[derive(Debug, Default)]
pub struct Restoration {
    /// How many records.
    pub records: usize,
    /// The WARC that holds those which no input file does.
    pub warc: Option<PathBuf>,
    /// The input files, each with whether it has its old checksum. One that has not unpacks to the
    /// same bytes.
    pub files: Vec<(PathBuf, bool)>,
    /// The inputs that were signed packages, and of which only the records have come back.
    pub lost_signatures: Vec<String>,
    /// What has not come back.
    pub losses: Losses,
}

impl Restorable<'_> {
    /// Gives back the input files under `output`, if the run has kept them. Otherwise it writes every
    /// record that the run read or fetched, byte for byte and in order, as one WARC.
    pub fn restore(self, output: &Path) -> Result<Restoration, Error> {
        let mut output = Output::claim_anew(output)?;
        let store = self.reading.limit(output.store.clone()).temporary();
        let folder = output.new_archive()?;
        let (mut files, mut in_files) = (Vec::new(), Vec::new());
        let mut take_file = |file: RestoredFile| {
            in_files.push(file.records.clone());
            write_file(file, &folder).map(|written| files.push(written))
        };
        let mut all = self.salvage(&store, Some(&mut take_file))?;
        let count = all.records.iter().flatten().count();

        let losses = all.losses;
        let mut warc = None;
        if files.is_empty() || losses.has_lost_records {
            for range in in_files.into_iter().filter(|_| all.is_in_order) {
                all.records
                    .get_mut(range)
                    .into_iter()
                    .for_each(|records| records.fill(None));
            }
            let rest = Vec::from_iter(all.records.into_iter().flatten());
            warc = (!rest.is_empty())
                .then(|| write_records(&rest, &folder, &store))
                .transpose()?;
        }
        write_lost(&losses, &mut output)?;
        output.finish()?;
        Ok(Restoration {
            records: count,
            warc,
            files,
            lost_signatures: all.lost_signatures,
            losses,
        })
    }
}

/// Lists the files and the URLs that are lost, if there are any.
pub(crate) fn write_lost(losses: &Losses, output: &mut Output) -> Result<(), Error> {
    if losses.has_lost_records {
        let mut names = losses.files.iter().chain(&losses.urls);
        write_whole(&output.replace(LOST_NAME)?, |out| {
            names.try_for_each(|name| writeln!(out, "{name}"))
        })?;
    }
    Ok(())
}

/// The path of a new file that is called `name` as far as that stays within `folder`, with a number
/// before it if that is taken.
fn free_path(name: &str, folder: &ArchiveFolder) -> io::Result<PathBuf> {
    let parts = Path::new(name).components();
    let name = &PathBuf::from_iter(parts.filter(|part| matches!(part, Component::Normal(_))));
    let last = name.file_name().unwrap_or_default().display();
    let numbered = (2..).map(|number| name.with_file_name(format!("{number}-{last}")));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    folder.new_file(
        &names
            .find(|name| !folder.dir.join(name).exists())
            .unwrap_or_default(),
    )
}

/// Writes `records` as one WARC file in `folder`.
pub(crate) fn write_records(
    records: &[Saved<AsRead>],
    folder: &ArchiveFolder,
    store: &Store,
) -> io::Result<PathBuf> {
    write_records_as("restored.warc.gz", records, folder, store)
}

pub(crate) fn write_records_as(
    name: &str,
    records: &[Saved<AsRead>],
    folder: &ArchiveFolder,
    store: &Store,
) -> io::Result<PathBuf> {
    let path = free_path(name, folder)?;
    let mut writer = WarcWriter::create(&path, Default::default())?;
    for saved in records {
        let exact = store.load(*saved)?;
        writer.write_exact(&exact.heads, exact.body, store)?;
    }
    writer.finish().map(|()| path)
}

/// Writes `file` under its name in `folder`.
pub(crate) fn write_file(
    mut file: RestoredFile,
    folder: &ArchiveFolder,
) -> io::Result<(PathBuf, bool)> {
    let path = free_path(&file.name, folder)?;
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
    use crate::context::config::Reading;
    use crate::context::config::Writing;
    use crate::context::progress::Silent;
    use crate::filter_check::drops::{Cause, Drops};
    use crate::prune::edits::{Edit, Edits};
    use crate::write::drafts::{Decisions, Drafts};
    use crate::write::external::ExternalBodies;
    use crate::write::remainder::start_remainder;
    use crate::write::series::SeriesOptions;
    use crate::write::sink::ArchiveSink;
    use std::fs;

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
                folder: ArchiveFolder::unlisted(path("out/archive")),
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
                remainder: Some(&path("remainder")),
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
