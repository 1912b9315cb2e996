//! Finds the pages of an archive: those that its run or its writer lists, or else its HTML
//! documents.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use leanwarc_archive::{Capture, Catalog, ListedPage, MediaKind, html_title, parse_timestamp14};
use serde::Deserialize;

/// A run's report is absent, unreadable or malformed.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the list of pages in {path}: {cause}")]
pub struct ReportError {
    path: PathBuf,
    cause: io::Error,
}

#[derive(Deserialize)]
struct Report {
    pages: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    url: String,
    timestamp: String,
    title: Option<String>,
    http_status: Option<u16>,
}

pub(crate) fn list_pages(
    path: &Path,
    listed: Vec<ListedPage>,
    captures: &[Capture],
    catalog: &Catalog,
) -> Vec<ListedPage> {
    let mut pages = reported_pages(path).unwrap_or(listed);
    if pages.is_empty() {
        let is_page = |capture: &Capture| {
            (
                capture.status,
                capture.method.as_str(),
                MediaKind::of(&capture.content_type),
            ) == (200, "GET", MediaKind::Html)
        };
        let documents = captures
            .iter()
            .enumerate()
            .filter(|(_, capture)| is_page(capture));
        let page = |(at, capture): (usize, &Capture)| ListedPage {
            url: capture.uri.clone(),
            date: Some(capture.date),
            title: title(catalog, at),
        };
        pages = documents.map(page).collect();
    }
    let mut seen = HashSet::new();
    pages.retain(|page| page.url.starts_with("http") && seen.insert((page.url.clone(), page.date)));
    pages
}

/// The pages that the run in `dir` has stored, by its report.
pub fn reported_pages(dir: &Path) -> Result<Vec<ListedPage>, ReportError> {
    let path = dir.join("report.json");
    let report =
        File::open(&path).and_then(|file| Ok(serde_json::from_reader(BufReader::new(file))?));
    let report: Report = report.map_err(|cause| ReportError { path, cause })?;
    let held = report
        .pages
        .into_iter()
        .filter(|row| row.http_status.is_some());
    Ok(held
        .map(|row| ListedPage {
            url: row.url,
            date: parse_timestamp14(&row.timestamp),
            title: row.title,
        })
        .collect())
}

fn title(catalog: &Catalog, at: usize) -> Option<String> {
    let record = catalog.record(at).ok()?;
    let (body, mut start) = (catalog.store.reader(record.payload).ok()?, Vec::new());
    body.take(1 << 16).read_to_end(&mut start).ok()?;
    html_title(record.content_type(), &start)
}
