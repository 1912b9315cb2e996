//! Writes a WACZ.

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use fs_err::File;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::import::contents::{ALIASES_NAME, ListedPage};
use crate::index::sorting::Index;
use crate::package::aliases::write_aliases;
use crate::store::digest::Digest;

/// What a package says of itself. What is not given is made up from its pages.
#[derive(Clone, Debug, Default)]
pub struct PackageLabel {
    /// Its title.
    pub title: Option<String>,
    /// Its description.
    pub description: Option<String>,
}

impl PackageLabel {
    fn title(&self, pages: &[ListedPage]) -> String {
        let name_of = |page: &ListedPage| page.title.as_ref().unwrap_or(&page.url).clone();
        self.title.clone().unwrap_or_else(|| match pages {
            [] => "Web archive".into(),
            [only] => name_of(only),
            [first, others @ ..] => format!("{} and {} more", name_of(first), others.len()),
        })
    }

    fn description(&self, pages: &[ListedPage], software: &str) -> String {
        let days = pages.iter().filter_map(|page| page.date);
        let days = days.map(|date| date.strftime("%F").to_string());
        let when = match days.minmax().into_option() {
            Some((first, last)) if first == last => format!(" Captured on {first}."),
            Some((first, last)) => format!(" Captured from {first} to {last}."),
            None => String::new(),
        };
        let made_up = format!("Pages: {}.{when} Packed by {software}.", pages.len());
        self.description.clone().unwrap_or(made_up)
    }
}

/// A data package takes only lower-case letters, digits and `._-` in the name of a resource. A name
/// that has to change gets a digest, so that it stays distinct.
fn resource_name(path: &str) -> String {
    let file = path.rsplit('/').next().unwrap_or_default();
    let is_other = |character| !matches!(character, 'a'..='z' | '0'..='9' | '.' | '_' | '-');
    if !file.contains(is_other) {
        return file.into();
    }
    let plain = file.to_lowercase().replace(is_other, "-");
    format!("{:.8}-{plain}", Digest::of(file.as_bytes()).hex())
}

/// The text of `pages.jsonl`.
fn page_list(pages: &[ListedPage]) -> String {
    let heading = json!({"format": "json-pages-1.0", "id": "pages", "title": "All Pages"});
    let rows = pages.iter().enumerate().map(|(id, page)| {
        let title = page.title.as_ref().unwrap_or(&page.url);
        json!({"id": format!("{id:08}"), "url": page.url, "ts": page.date, "title": title})
    });
    [heading].into_iter().chain(rows).join("\n") + "\n"
}

/// Packs finished WARCs and their CDXJ index as WACZ 1.1.1, the version that ReplayWeb.page takes.
pub fn write_wacz(
    path: &Path,
    warcs: &[PathBuf],
    index: &Path,
    pages: &[ListedPage],
    software: &str,
    label: &PackageLabel,
) -> io::Result<()> {
    let scratch = tempfile::tempdir_in(path.with_file_name("."))?;
    let locate = |name: &str| {
        warcs
            .iter()
            .map(PathBuf::as_path)
            .find(|warc| warc.ends_with(name))
    };
    let alias_lines = write_aliases(index, locate, pages, scratch.path())?;
    let mut warcs = warcs.to_vec();
    let mut index = index.to_owned();
    if !alias_lines.is_empty() {
        warcs.push(scratch.path().join(ALIASES_NAME));
        let own = std::mem::replace(&mut index, scratch.path().join("index"));
        let mut merged = Index::new(&index);
        merged.add_sorted(&own)?;
        merged.add(alias_lines)?;
        merged.finish()?;
    }

    let mut zip = ZipWriter::new(BufWriter::new(File::create_new(path)?));
    // Replay reads records by byte range, so nothing may be compressed a second time.
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut add = |name: &str, len: u64, source: &mut dyn Read| -> io::Result<Value> {
        zip.start_file(name, stored.large_file(len >= u64::from(u32::MAX)))?;
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        while let n @ 1.. = source.read(&mut buffer)? {
            hasher.update(&buffer[..n]);
            zip.write_all(&buffer[..n])?;
        }
        Ok(
            json!({"name": resource_name(name), "path": name, "hash": Digest::finish(hasher), "bytes": len}),
        )
    };

    let list = page_list(pages);
    let mut resources = vec![add(
        "pages/pages.jsonl",
        list.len() as u64,
        &mut list.as_bytes(),
    )?];
    let named = warcs.iter().map(|warc| {
        (
            format!("archive/{}", warc.file_name().unwrap_or_default().display()),
            warc.as_path(),
        )
    });
    for (name, file) in named.chain([("indexes/index.cdxj".to_owned(), index.as_path())]) {
        resources.push(add(
            &name,
            fs_err::metadata(file)?.len(),
            &mut File::open(file)?,
        )?);
    }
    let package = json!({
        "profile": "data-package",
        "wacz_version": "1.1.1",
        "title": label.title(pages),
        "description": label.description(pages, software),
        "software": software,
        "created": Timestamp::now().strftime("%FT%TZ").to_string(),
        "resources": resources,
    })
    .to_string();
    let listed = add(
        "datapackage.json",
        package.len() as u64,
        &mut package.as_bytes(),
    )?;
    let digest = json!({"path": "datapackage.json", "hash": listed["hash"]}).to_string();
    add(
        "datapackage-digest.json",
        digest.len() as u64,
        &mut digest.as_bytes(),
    )?;
    zip.finish()?.into_inner()?.sync_all()
}
