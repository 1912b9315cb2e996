//! Rebuilds the original records from a reduced archive and its remainder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use leanwarc_archive::{Blob, Records, Store, WarcWriter, earlier_originals, read, resolve_revisits};
use leanwarc_replay::Library;

use crate::Error;
use crate::output::{Output, warcs_of};
use crate::remainder::{read_remainder, read_unpruned};

/// The records of a finished run. Any damage is an error.
fn read_archive(dir: &Path, store: &Store) -> Result<Records, Error> {
    let mut records = Records::new(store);
    for warc in warcs_of(dir)? {
        let contents = read(&warc, store)?;
        if let Some(damage) = contents.damage.into_iter().next() {
            return Err(damage.into());
        }
        records.append(&contents.records);
    }
    Ok(records)
}

/// The records of a finished run, with a body for each revisit.
pub(crate) fn read_resolved(dir: &Path, store: &Store) -> Result<Records, Error> {
    let mut records = read_archive(dir, store)?;
    let earlier = earlier_originals(dir, &records)?;
    resolve_revisits(&mut records, Some(&earlier));
    Ok(records)
}

pub(crate) fn unusable(remainder: &Path) -> impl Fn(io::Error) -> Error {
    move |fault| Error::Remainder(remainder.into(), fault.to_string())
}

/// For each altered body of `library`, the one that has its pins but not its cuts.
pub fn whole_bodies(remainder: &Path, library: &Library) -> Result<HashMap<Blob, Blob>, Error> {
    let stage = library.stager();
    read_unpruned(remainder, library.store(), |body| stage(body).map_err(io::Error::other)).map_err(unusable(remainder))
}

/// Writes every record that the run in `dir` read or fetched, byte for byte and in order, as one
/// WARC under `output`. Gives that file and the number of records.
pub fn restore(dir: &Path, remainder: &Path, output: &Path) -> Result<(PathBuf, usize), Error> {
    let mut output = Output::claim_anew(output)?;
    let (store, mut restored) = (output.store.clone(), Vec::new());
    let archive = read_archive(dir, &store)?;
    // That puts the bodies which earlier runs hold into the store.
    earlier_originals(dir, &archive)?;
    read_remainder(remainder, &archive, |exact| restored.push(store.shelve(&exact))).map_err(unusable(remainder))?;
    let folder = output.path("archive")?;
    fs::create_dir(&folder)?;
    let path = folder.join("restored.warc.gz");
    let mut writer = WarcWriter::create(&path)?;
    for record in restored.iter().map(|exact| store.unshelve(*exact)) {
        writer.write_exact(&record.heads, record.body, &output.store)?;
    }
    writer.finish()?;
    output.finish()?;
    Ok((path, restored.len()))
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use fastrand::Rng;
    use leanwarc_crawler::RecordId;
    use leanwarc_determinism::canonical;
    use leanwarc_filters::Rule;
    use leanwarc_js_prune::{Cut, Span};

    use super::*;
    use crate::deduping::dedupe;
    use crate::drops::{Cause, Drops};
    use crate::pruning::{Edit, Edits};
    use crate::remainder::write_remainder;
    use crate::rewriting::{Changes, rewrite};

    /// Few distinct bodies, so that repeats are common; sent plain, in chunks or in zstd.
    fn random_record(random: &mut Rng, id: usize) -> Vec<u8> {
        let mut content = Rng::with_seed(random.u64(..4));
        let payload: Vec<u8> = (0..content.usize(..300)).map(|_| content.u8(..)).collect();
        let (header, body) = match random.u8(..3) {
            0 => ("X-Plain: yes", payload),
            1 => ("Content-Encoding: zstd", zstd::encode_all(&payload[..], 1).unwrap()),
            _ => {
                let chunks = payload.chunks(random.usize(1..100)).chain([&[][..]]);
                let framed = chunks.map(|chunk| [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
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
        let mut places: Vec<_> = (0..random.usize(..4) * 2).map(|_| random.usize(..=len)).collect();
        places.sort();
        places
            .chunks(2)
            .map(|pair| Cut { span: Span::of(pair[0]..pair[1]), stub: vec![b'!'; random.usize(..9)] })
            .collect()
    }

    #[test]
    fn any_cuts_and_drops_are_undone_to_the_byte() {
        for seed in 0..60 {
            let (mut random, home) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
            let path = |name: &str| home.path().join(name);
            let input: Vec<u8> = (0..8).flat_map(|id| random_record(&mut random, id)).collect();
            fs::write(path("input"), &input).unwrap();
            let store = Store::create(path("store")).unwrap();
            let originals = read(&path("input"), &store).unwrap().records;
            let code_urls = originals.iter().map(|record| canonical(&record.url().unwrap())).collect();
            let by_body = originals
                .iter()
                .map(|record| {
                    let cuts = random_cuts(&mut random, record.payload.len as usize);
                    (record.payload, Edit::new(&store.get(record.payload).unwrap(), cuts, &store).unwrap())
                })
                .collect();
            let edits = Edits { by_body, code_urls };
            let rule =
                Rule { list: "list".into(), rule: "rule".into(), category: "test".into(), reason: "chance".into() };
            let drops: Drops = (0..8)
                .filter(|_| random.u8(..4) == 0)
                .map(|at| (RecordId(at), Cause { rule: rule.clone(), loaded_by: None }))
                .collect();

            let changes = Changes { drops: &drops, edits: &edits, pinning: None, with_provenance: true };
            let rewritten = rewrite(&originals, changes).unwrap();
            let written = dedupe(&rewritten.records, &HashMap::new()).unwrap();
            fs::create_dir_all(path("out/archive")).unwrap();
            let mut writer = WarcWriter::create(&path("out/archive/a.warc.gz")).unwrap();
            for record in written.iter() {
                writer.write(&record, &store).unwrap();
            }
            writer.finish().unwrap();
            write_remainder(File::create(path("remainder")).unwrap(), &originals, &rewritten, &written).unwrap();

            let (restored, _) = restore(&path("out"), &path("remainder"), &path("back")).unwrap();
            let records = read(&restored, &store).unwrap().records;
            let records = records.iter().map(|record| record.as_read.unwrap());
            let bytes =
                records.flat_map(|exact| [exact.heads, store.get(exact.body).unwrap(), b"\r\n\r\n".into()].concat());
            assert!(bytes.eq(input), "seed {seed}");
        }
    }
}
