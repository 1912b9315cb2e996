//! Finds secrets in what a run has written, and takes those out of its work folder that became known late.
//!
//! A token that no response names as one shows itself only when a page sends it. By then it is saved.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fs_err::File;
use leanwarc_archive::{Blob, Journal, unpacked};
use leanwarc_crawler::Secrets;
use rayon::prelude::*;
use regex::{Captures, Regex};

use crate::state::output::{FETCHED_NAME, Output, PACKAGE_NAME, STEPS_NAME};

fn holds(secrets: &Secrets, text: impl Read) -> io::Result<bool> {
    secrets.mask_stream(text, &mut io::sink(), None)
}

/// One of `files` that holds a secret, once it is unpacked.
pub(crate) fn find_secret(files: Vec<PathBuf>, secrets: &Secrets) -> io::Result<Option<PathBuf>> {
    let search = |path: &Path| {
        if !path.ends_with(PACKAGE_NAME) {
            return holds(secrets, unpacked(File::open(path)?)?);
        }
        let mut package = zip::ZipArchive::new(File::open(path)?)?;
        (0..package.len()).try_fold(false, |found, at| {
            Ok(found || holds(secrets, unpacked(package.by_index(at)?)?)?)
        })
    };
    let found = files
        .into_par_iter()
        .find_map_first(|path| search(&path).map(|found| found.then_some(path)).transpose());
    found.transpose()
}

fn journals(output: &Output) -> Vec<PathBuf> {
    let all = [FETCHED_NAME, STEPS_NAME].map(|name| output.work(name));
    all.into_iter().filter(|path| path.exists()).collect()
}

fn bodies_with_secrets(output: &Output, secrets: &Secrets) -> io::Result<Vec<Blob>> {
    let search = |body| Ok(holds(secrets, output.store.reader(body)?)?.then_some(body));
    let all = output.store.filed()?.into_par_iter();
    all.map(search).filter_map(Result::transpose).collect()
}

/// Whether the work folder holds a secret. No request may be under way.
pub(crate) fn needs_scrubbing(output: &Output, secrets: &Secrets) -> io::Result<bool> {
    Ok(find_secret(journals(output), secrets)?.is_some()
        || !bodies_with_secrets(output, secrets)?.is_empty())
}

/// Masks the bodies and the journals in the work folder, before those are opened. It may be stopped
/// anywhere and done again.
pub(crate) fn scrub(output: &Output, secrets: &Secrets) -> io::Result<()> {
    let store = &output.store;
    let stale = bodies_with_secrets(output, secrets)?;
    let mut new_names = HashMap::new();
    for &body in &stale {
        let mut masked = store.writer();
        secrets.mask_stream(store.reader(body)?, &mut masked, None)?;
        new_names.insert(body.digest.hex(), masked.finish()?.digest.hex());
    }
    let digest = Regex::new("[0-9a-f]{64}").map_err(io::Error::other)?;
    let rename = |found: &Captures| {
        new_names
            .get(&found[0])
            .map_or(&found[0], String::as_str)
            .to_owned()
    };
    for path in journals(output) {
        Journal::rewrite(&path, |entry| {
            *entry = digest.replace_all(entry, rename).into();
            secrets.mask_str(entry, None);
        })?;
    }
    stale.into_iter().try_for_each(|body| store.remove(body))
}
