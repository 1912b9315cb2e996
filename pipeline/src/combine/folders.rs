//! Makes one archive, one index and one report of those of several runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use leanwarc_archive::{Index, PackageLabel, write_wacz, write_whole};
use leanwarc_eval::{Report, Status, Storage};
use leanwarc_replay::reported_pages;

use crate::combine::files::{join, link};
use crate::combine::rows::Rows;
use crate::context::software::SOFTWARE;
use crate::error::Error;
use crate::pages::results::SNAPSHOTS_FOLDER;
use crate::report::files::{read_splits, write_failed};
use crate::state::finished::{read_report, warcs_of};
use crate::state::finished_crawl::FinishedCrawl;
use crate::state::output::{EXPLANATIONS_NAME, INDEX_NAME, Output, PACKAGE_NAME, VERDICTS_NAME};
use crate::state::verdicts::{self};

/// No browser could show one report of more pages.
const MAX_SHOWN_PAGES: usize = 20_000;
const REPORTS: &str = "reports";

/// How a cluster's run has ended.
pub struct Combined {
    /// How many pages have each status.
    pub pages: [(usize, Status); 3],
    /// The sizes.
    pub storage: Storage,
    /// Whether a page or an input failed.
    pub has_failures: bool,
    /// How many of the `ok` pages lack parts of their own.
    pub lacking_parts: usize,
    /// An input with a revisit whose original is in none. No package is written then.
    pub dangling_revisit: Option<String>,
}

/// The finished runs to combine.
pub(crate) struct Parts<'a> {
    pub dirs: &'a [PathBuf],
    /// For a crawl and its second try, the pages of that. They take the place of the first try's.
    pub retried: Option<HashSet<String>>,
    /// The label of the package, if there is to be one.
    pub package: Option<&'a PackageLabel>,
}

impl Parts<'_> {
    /// Writes all of a run's files to `output`, but for its remainder and its manifest.
    pub fn combine(&self, output: &mut Output) -> Result<Combined, Error> {
        let named = |name: &'static str| self.dirs.iter().map(move |dir| dir.join(name));
        let folder = output.new_archive()?;
        let index_path = output.replace(INDEX_NAME)?;
        let mut warcs = Vec::new();
        let mut index = Index::new(&index_path);
        for dir in self.dirs {
            for warc in warcs_of(dir)? {
                let linked = folder.new_file(Path::new(warc.file_name().unwrap_or_default()))?;
                link(&warc, &linked)?;
                warcs.push(linked);
            }
            index.add_sorted(&dir.join(INDEX_NAME))?;
        }
        index.finish()?;
        verdicts::merge(
            &Vec::from_iter(named(VERDICTS_NAME)),
            &output.replace(VERDICTS_NAME)?,
        )?;

        if named(EXPLANATIONS_NAME).all(|path| path.exists()) {
            join(
                named(EXPLANATIONS_NAME),
                &output.replace(EXPLANATIONS_NAME)?,
            )?;
        }
        let combined = self.write_report(output)?;
        if let Some(label) = self.package.filter(|_| combined.dangling_revisit.is_none()) {
            let pages = reported_pages(&output.dir)?;
            let path = output.replace(PACKAGE_NAME)?;
            write_wacz(&path, &warcs, &index_path, &pages, SOFTWARE, label)?;
        }
        Ok(combined)
    }

    /// The report of the part at a place, without the rows that a later part replaces. `left_out`
    /// has the pages that earlier parts have left out.
    fn read_part(
        &self,
        at: usize,
        left_out: &mut HashSet<String>,
    ) -> Result<(Report, Option<FinishedCrawl>), Error> {
        let dir = &self.dirs[at];
        let mut report: Report = read_report(dir)?;
        let mut crawl = FinishedCrawl::read(dir)?;
        let Some(retried) = &self.retried else {
            return Ok((report, crawl));
        };
        let is_kept = |url: &str| !retried.contains(url);
        report
            .left_out
            .retain(|page| is_kept(&page.url) && left_out.insert(page.url.clone()));
        if at == 0 {
            report.pages.retain(|page| is_kept(&page.url));
            report.actions.retain(|url, _| is_kept(url));
            if let Some(crawl) = &mut crawl {
                crawl.failed.retain(|entry| is_kept(entry.url.as_str()));
            }
        }
        Ok((report, crawl))
    }

    fn write_report(&self, output: &mut Output) -> Result<Combined, Error> {
        let mut rows = Rows::default();
        let mut all = None::<Report>;
        let mut crawls = Vec::new();
        let mut failed = Vec::new();
        let mut left_out = HashSet::new();
        let (mut has_failures, mut lacking_parts, mut dangling_revisit) = (false, 0, None);
        let mut pages = [Status::Ok, Status::KeptWhole, Status::Failed].map(|status| (0, status));
        output.replace(SNAPSHOTS_FOLDER)?;
        for (at, dir) in self.dirs.iter().enumerate() {
            let (mut report, crawl) = self.read_part(at, &mut left_out)?;
            pages
                .iter_mut()
                .for_each(|(count, status)| *count += report.count(*status));
            has_failures |= report.has_failures();
            lacking_parts += report.lacking_parts();
            let dangling = report
                .inputs
                .iter()
                .find(|input| input.dangling_revisits > 0);
            dangling_revisit = dangling_revisit.or(dangling.map(|input| input.path.clone()));
            failed.extend(report.pages_to_retry().cloned());
            crawls.extend(crawl);
            rows.take(&mut report, dir, output)?;
            // The costs and the command stay those of the first part.
            match &mut all {
                Some(all) => {
                    all.storage += report.storage;
                    all.stopped_by = all.stopped_by.or(report.stopped_by);
                    all.actions.extend(report.actions);
                }
                None => all = Some(report),
            }
        }
        let mut all = all.ok_or(Error::NoInput)?;
        write_failed(
            &failed,
            crawls.into_iter().reduce(FinishedCrawl::and),
            output,
        )?;
        all.splits = read_splits(&output.dir)?;
        write_whole(&output.replace("report.json")?, |out| {
            rows.write(&all, &output.store, out)
        })?;
        let html = if rows.pages <= MAX_SHOWN_PAGES || self.retried.is_some() {
            read_report::<Report>(&output.dir)?.to_html()?
        } else {
            self.list_reports(rows.pages, &output.replace(REPORTS)?)?
        };
        write_whole(&output.replace("report.html")?, |out| {
            out.write_all(html.as_bytes())
        })?;
        Ok(Combined {
            pages,
            storage: all.storage,
            has_failures,
            lacking_parts,
            dangling_revisit,
        })
    }

    /// Puts the report of each part in `folder`, and gives a page that links to them.
    fn list_reports(&self, pages: usize, folder: &Path) -> Result<String, Error> {
        let mut list = format!(
            "<!doctype html><title>leanwarc</title><p>{pages} pages are too many for one report. Choose a shard:"
        );
        for (index, dir) in self.dirs.iter().enumerate() {
            link(
                &dir.join("report.html"),
                &folder.join(format!("{index}.html")),
            )?;
            list += &format!("\n<a href={REPORTS}/{index}.html>{index}</a>");
        }
        Ok(list)
    }
}
