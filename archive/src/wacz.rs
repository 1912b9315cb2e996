//! WACZ: a ZIP of WARCs with their index and a list of pages.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::cdxj::parse_timestamp14;
use crate::input::read_records;
use crate::{Contents, Digest, Error, ListedPage, Store, unpacking};

pub(crate) fn read(file: File, path: &Path, store: &Store) -> Result<Contents, Error> {
    let invalid = |cause| Error::Format { path: path.into(), cause };
    let mut zip = ZipArchive::new(BufReader::new(file))
        .map_err(|cause| invalid(format!("it is not a whole ZIP file ({cause})")))?;
    let mut contents = Contents::new(store);
    for index in 0..zip.len() {
        let name = zip.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
        let file = format!("{} ({name})", path.display());
        let is_page_list = lies_in(&name, "pages") && name.ends_with(".jsonl");
        if !(lies_in(&name, "archive") || is_page_list) {
            continue;
        }
        let cause = match zip.by_index(index).map_err(io::Error::from).and_then(unpacking::open) {
            Ok(entry) if is_page_list => {
                contents.pages.extend(entry.lines().map_while(Result::ok).filter_map(|line| listed_page(&line)));
                continue;
            }
            Ok(mut entry) => match read_records(&mut entry, &file, store, &mut contents)? {
                true => continue,
                false => "it is not a WARC".to_owned(),
            },
            Err(cause) => cause.to_string(),
        };
        contents.damage.push(Error::Damaged { file, offset: 0, cause });
    }
    if contents.records.is_empty() {
        return Err(invalid("it is a ZIP file with no readable WARC under archive/".into()));
    }
    Ok(contents)
}

fn lies_in(name: &str, folder: &str) -> bool {
    name.split('/').rev().skip(1).any(|part| part == folder) && !name.ends_with('/') && !name.starts_with("__MACOSX")
}

/// What it takes to read a package's records where they lie.
#[derive(Default)]
pub(crate) struct Layout {
    /// Where each WARC starts, by its file name.
    pub warcs: HashMap<String, u64>,
    pub index: Vec<String>,
    pub pages: Vec<ListedPage>,
}

/// `None` if the file is no package, has no index, or has compressed its WARCs a second time.
pub(crate) fn layout(path: &Path) -> Option<Layout> {
    let (mut zip, mut layout) = (ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?, Layout::default());
    for index in 0..zip.len() {
        let name = zip.name_for_index(index)?.ok()?.into_owned();
        let entry = zip.by_index(index).ok()?;
        if lies_in(&name, "archive") {
            let start = entry.data_start().filter(|_| entry.compression() == CompressionMethod::Stored)?;
            layout.warcs.insert(name.rsplit('/').next()?.into(), start);
        } else if lies_in(&name, "indexes") && name.contains(".cdx") {
            layout.index.extend(unpacking::open(entry).ok()?.lines().collect::<Result<Vec<_>, _>>().ok()?);
        } else if lies_in(&name, "pages") && name.ends_with(".jsonl") {
            layout
                .pages
                .extend(BufReader::new(entry).lines().map_while(Result::ok).filter_map(|line| listed_page(&line)));
        }
    }
    Some(layout).filter(|layout| layout.index.iter().any(|line| line.ends_with('}')))
}

fn listed_page(line: &str) -> Option<ListedPage> {
    let page: Value = serde_json::from_str(line).ok()?;
    let date = page["ts"].as_str().and_then(|ts| parse_timestamp14(ts).or_else(|| ts.parse().ok()));
    Some(ListedPage { url: page["url"].as_str()?.into(), date, title: page["title"].as_str().map(Into::into) })
}

/// Packs finished WARCs and their CDXJ index as WACZ 1.1.1, the version that ReplayWeb.page takes.
pub fn write_wacz(
    path: &Path,
    warcs: &[PathBuf],
    index: &Path,
    pages: &[ListedPage],
    software: &str,
) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create_new(path)?));
    // Replay reads records by byte range, so nothing may be compressed a second time.
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut add = |name: &str, len: u64, source: &mut dyn Read| -> io::Result<Value> {
        zip.start_file(name, stored.large_file(len >= u64::from(u32::MAX)))?;
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
        while let n @ 1.. = source.read(&mut buffer)? {
            hasher.update(&buffer[..n]);
            zip.write_all(&buffer[..n])?;
        }
        Ok(json!({"name": name.rsplit('/').next(), "path": name, "hash": Digest::finish(hasher), "bytes": len}))
    };

    let mut list = json!({"format": "json-pages-1.0", "id": "pages", "title": "All Pages"}).to_string() + "\n";
    for (id, page) in pages.iter().enumerate() {
        let title = page.title.as_ref().unwrap_or(&page.url);
        list +=
            &(json!({"id": format!("{id:08}"), "url": page.url, "ts": page.date, "title": title}).to_string() + "\n");
    }
    let mut resources = vec![add("pages/pages.jsonl", list.len() as u64, &mut list.as_bytes())?];
    let named = warcs
        .iter()
        .map(|warc| (format!("archive/{}", warc.file_name().unwrap_or_default().display()), warc.as_path()));
    for (name, file) in named.chain([("indexes/index.cdxj".to_owned(), index)]) {
        resources.push(add(&name, file.metadata()?.len(), &mut File::open(file)?)?);
    }
    let package = json!({
        "profile": "data-package",
        "wacz_version": "1.1.1",
        "software": software,
        "created": Timestamp::now().strftime("%FT%TZ").to_string(),
        "resources": resources,
    })
    .to_string();
    let listed = add("datapackage.json", package.len() as u64, &mut package.as_bytes())?;
    let digest = json!({"path": "datapackage.json", "hash": listed["hash"]}).to_string();
    add("datapackage-digest.json", digest.len() as u64, &mut digest.as_bytes())?;
    zip.finish()?.into_inner()?.sync_all()
}
