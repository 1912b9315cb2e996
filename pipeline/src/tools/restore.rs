//! Rebuilds the original records from a reduced archive and its remainder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use leanwarc_archive::{Blob, WarcWriter, earlier_originals, read_remainder, read_unpruned};
use leanwarc_replay::Library;

use crate::context::pipeline::Pipeline;
use crate::error::Error;
use crate::read::finished_archive::read_archive;
use crate::state::output::{ARCHIVE_NAME, Output};

pub(crate) fn unusable(remainder: &Path) -> impl Fn(io::Error) -> Error {
    move |fault| Error::Remainder(remainder.into(), fault.to_string())
}

/// For each altered body of `library`, the one that has its pins but not its cuts.
pub fn whole_bodies(remainder: &Path, library: &Library) -> Result<HashMap<Blob, Blob>, Error> {
    let stage = library.stager();
    read_unpruned(remainder, library.store(), |body| {
        stage(body).map_err(io::Error::other)
    })
    .map_err(unusable(remainder))
}

impl Pipeline {
    /// Writes every record that the run in `dir` read or fetched, byte for byte and in order, as
    /// one WARC under `output`. Gives that file and the number of records.
    pub fn restore(
        &self,
        dir: &Path,
        remainder: &Path,
        output: &Path,
    ) -> Result<(PathBuf, usize), Error> {
        let mut output = Output::claim_anew(output)?;
        let store = self.limit(output.store.clone()).temporary();
        let archive = read_archive(dir, &store)?;
        // That puts the bodies which earlier runs hold into the store.
        earlier_originals(dir, &archive)?;
        let mut restored = Vec::new();
        let keep = |exact| store.save(&exact).map(|saved| restored.push(saved));
        read_remainder(remainder, &archive, keep).map_err(unusable(remainder))?;
        let folder = output.path(ARCHIVE_NAME)?;
        fs::create_dir(&folder)?;
        let path = folder.join("restored.warc.gz");
        let mut writer = WarcWriter::create(&path)?;
        for saved in &restored {
            let exact = store.load(*saved)?;
            writer.write_exact(&exact.heads, exact.body, &store)?;
        }
        writer.finish()?;
        output.finish()?;
        Ok((path, restored.len()))
    }
}

/// [`Pipeline::restore`] with the default limits.
pub fn restore(dir: &Path, remainder: &Path, output: &Path) -> Result<(PathBuf, usize), Error> {
    Pipeline::default().restore(dir, remainder, output)
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use fastrand::Rng;
    use leanwarc_archive::{Codec, Store, read};
    use leanwarc_crawler::{CrawlContext, Origin, RecordId, Recording};
    use leanwarc_determinism::{ClientProfile, canonical};
    use leanwarc_filters::Rule;
    use leanwarc_js_prune::{Cut, Span};

    use super::*;
    use crate::context::progress::Silent;
    use crate::filter_check::drops::{Cause, Drops};
    use crate::prune::edits::{Edit, Edits};
    use crate::write::archive::write_remainder;
    use crate::write::drafts::{Decisions, Drafts};
    use crate::write::external::ExternalBodies;
    use crate::write::series::SeriesOptions;
    use crate::write::sink::ArchiveSink;

    /// Few distinct bodies, so that repeats are common; sent plain, in chunks or in zstd.
    fn random_record(random: &mut Rng, id: usize) -> Vec<u8> {
        let mut content = Rng::with_seed(random.u64(..4));
        let payload: Vec<u8> = (0..content.usize(..300)).map(|_| content.u8(..)).collect();
        let (header, body) = match random.u8(..3) {
            0 => ("X-Plain: yes", payload),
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
            let edits = Edits { by_body, code_urls };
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
                rollover: 2000,
                shard: None,
                frees_bodies: true,
            };
            let sink = ArchiveSink::new(&crawl, series, &path("index"), ExternalBodies::default());
            let decisions = Decisions {
                drops,
                edits,
                pinning: None,
            };
            let drafts =
                Drafts::new(originals, &sink, &decisions, &crawl.origin.recording).unwrap();
            let sink = sink
                .finish(&drafts.finished.draft, Codec::Gzip, "", &Silent)
                .unwrap();
            write_remainder(File::create(path("remainder")).unwrap(), &drafts, &sink).unwrap();

            let (restored, _) = restore(&path("out"), &path("remainder"), &path("back")).unwrap();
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
