//! Gives back the files of a store, or the records of one URL.

use std::path::{Path, PathBuf};

use leanwarc_archive::{Catalog, Error as ArchiveError, PackStore, PackedFile, Store};
use rayon::prelude::*;
use url::Url;

use crate::context::config::Reading;
use crate::context::progress::Progress;
use crate::damage::Damage;
use crate::error::Error;
use crate::state::archive_folder::ArchiveFolder;
use crate::state::output::Output;
use crate::tools::resource::{is_same_resource, write_body};
use crate::tools::restore::{Restoration, write_file, write_lost, write_records, write_records_as};
use crate::tools::salvage::Losses;

/// The bodies of so many bytes of files are staged at a time. Crawls of one site share most of theirs.
const BATCH_BYTES: u64 = 512 << 20;

fn warn_of_mending(packs: &PackStore, progress: &dyn Progress) {
    for path in packs.mended_packs() {
        progress.warn(&format!("{} is damaged, and was mended as it was read. Mend the file with leanwarc audit --repair", path.display()));
    }
}

/// Writes the records of a `file` that cannot be made again, as far as they are whole.
fn salvage(
    file: PackedFile,
    folder: &ArchiveFolder,
    store: &Store,
    done: &mut Restoration,
) -> Result<(), Error> {
    done.losses.has_lost_records = true;
    done.losses.files.push(file.name().into());
    let Ok(listed) = file.listed() else {
        return Ok(());
    };
    let urls = Vec::from_iter(listed.map(|(url, _)| url));
    let mut whole = Vec::new();
    file.read_records(store, |number, exact| {
        match exact {
            Ok(exact) => whole.push(store.save(&exact)?),
            Err(_) => done
                .losses
                .urls
                .extend(Some(urls[number].to_owned()).filter(|url| !url.is_empty())),
        }
        Ok(())
    })?;
    if !whole.is_empty() {
        write_records_as(
            &format!("{}.intact.warc.gz", file.name()),
            &whole,
            folder,
            store,
        )?;
        done.records += whole.len();
    }
    Ok(())
}

/// Gives back the files of the store in `dir` under `output`. With `names`, it gives only the files that
/// are called so, or that lie in a folder which is.
pub fn restore_store(
    dir: &Path,
    names: &[PathBuf],
    output: &Path,
    reading: Reading,
    progress: &dyn Progress,
) -> Result<Restoration, Error> {
    let packs = PackStore::open(dir, reading.max_unpacked())?;
    let is_meant = |file: &PackedFile, name: &PathBuf| {
        Path::new(file.name()).starts_with(name) || Path::new(file.name()).ends_with(name)
    };
    let mut files = packs.files();
    if let Some(name) = names
        .iter()
        .find(|name| !files.iter().any(|file| is_meant(file, name)))
    {
        return Err(Error::NoFile(dir.into(), name.clone()));
    }
    files.retain(|file| names.is_empty() || names.iter().any(|name| is_meant(file, name)));

    let mut output = Output::claim_anew(output)?;
    let folder = output.new_archive()?;
    let mut done = Restoration::default();
    done.losses.damage.extend(
        packs
            .lost_packs()
            .iter()
            .filter(|_| names.is_empty())
            .map(|fault| Damage::of(fault, dir)),
    );
    done.losses.has_lost_records = !done.losses.damage.is_empty();
    progress.stage("Restoring", files.len(), "files");
    let mut rest = &files[..];
    while !rest.is_empty() {
        let mut room = BATCH_BYTES;
        let fitting = rest
            .iter()
            .take(256)
            .map_while(|file| room.checked_sub(file.size()).map(|left| room = left));
        let batch = rest.split_off(..fitting.count().max(1)).unwrap_or_default();
        let (store, _staging) = output.store.staging()?;
        let store = reading.limit(store).temporary();
        let rebuilt: Vec<_> = batch
            .par_iter()
            .map(|file| file.rebuild(&store))
            .inspect(|_| progress.step())
            .collect();
        for (file, outcome) in batch.iter().zip(rebuilt) {
            match outcome {
                Ok(restored) => {
                    done.records += file.listed()?.count();
                    done.files.push(write_file(restored, &folder)?);
                }
                Err(fault) => {
                    Damage::of(&fault.unless_staging()?, dir).add_to(&mut done.losses.damage);
                    salvage(*file, &folder, &store, &mut done)?;
                }
            }
        }
    }
    warn_of_mending(&packs, progress);
    write_lost(&done.losses, &mut output)?;
    output.finish().map(|()| done)
}

/// Writes the records of `url` in the store in `dir` as one WARC under `output`, and beside that the
/// decoded body of each capture. Gives the files of those bodies.
pub fn restore_from_store(
    dir: &Path,
    url: &Url,
    output: &Path,
    reading: Reading,
    progress: &dyn Progress,
) -> Result<(Vec<PathBuf>, Losses), Error> {
    let mut output = Output::claim_anew(output)?;
    let store = reading.limit(output.store.clone()).temporary();
    let (catalog, captures) = Catalog::open(dir, store.clone())?;
    let mut losses = Losses::default();
    let mut lose = |fault: ArchiveError| {
        fault
            .unless_staging()
            .map(|fault| Damage::of(&fault, dir).add_to(&mut losses.damage))
    };

    let mut records = Vec::new();
    for file in catalog.packs().iter().flat_map(|packs| packs.archives()) {
        let listed = file.listed().into_iter().flatten().enumerate();
        for (number, _) in listed.filter(|(_, (own, _))| is_same_resource(own, url)) {
            match file.exact_record(number, &store) {
                Ok(exact) => records.push(store.save(&exact)?),
                Err(fault) => lose(fault)?,
            }
        }
    }
    let mut bodies = Vec::new();
    for at in (0..captures.len()).filter(|at| is_same_resource(&captures[*at].uri, url)) {
        match catalog.record(at) {
            Ok(capture) => bodies.extend(write_body(
                &capture,
                url,
                bodies.len() + 1,
                &mut output,
                &store,
            )?),
            Err(fault) => lose(fault)?,
        }
    }
    match (records.is_empty(), losses.damage.is_empty()) {
        (true, true) => return Err(Error::NoRecord(dir.into(), url.clone())),
        (true, false) => return Err(Error::Damaged(losses.damage)),
        (false, _) => write_records(&records, &output.new_archive()?, &store)?,
    };
    catalog
        .packs()
        .into_iter()
        .for_each(|packs| warn_of_mending(packs, progress));
    output.finish().map(|()| (bodies, losses))
}
