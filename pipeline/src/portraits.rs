//! The screenshot and the text of each page. They are taken once the filters are settled, so they show
//! what the archive will.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use leanwarc_archive::{Blob, Record, Store};
use leanwarc_crawler::{Conditions, Notebook, Reach, portray};
use serde::{Deserialize, Serialize};

use crate::Crawl;
use crate::observing::Observer;
use crate::pages::PageRun;
use crate::pool::Worker;
use crate::steps::Step;

pub(crate) const FOLDER: &str = "pages";

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Portrayed {
    pub picture: Option<Blob>,
    pub text: Option<Blob>,
}

/// The files of the page at this place in the report: its picture and its text.
pub(crate) fn file_names(at: usize, portrayed: Portrayed) -> [Option<String>; 2] {
    [(portrayed.picture, "png"), (portrayed.text, "txt")]
        .map(|(body, kind)| body.map(|_| format!("{FOLDER}/{:06}.{kind}", at + 1)))
}

pub(crate) async fn take_portraits(crawl: &Crawl, observer: &Observer<'_>, pages: &mut [PageRun]) -> io::Result<()> {
    let (setting, store) = (observer.setting, &observer.setting.origin.store);
    let conditions = Conditions { reach: Reach::Recorded, ..observer.conditions.clone() };
    let job = async |mut worker: Worker, run: &mut PageRun| {
        let saved = observer.steps.saved.lock().portrayed.remove(&run.page);
        let is_at_hand =
            |body: Option<Blob>, is_wanted: bool| !is_wanted || body.is_some_and(|body| store.contains(body));
        if let Some(saved) =
            saved.filter(|saved| is_at_hand(saved.picture, crawl.screenshots) && is_at_hand(saved.text, crawl.text))
        {
            run.portrayed = saved;
            return Ok(());
        }
        let notebook = Notebook::default();
        let visit = async |browser: &mut _| {
            portray(browser, setting, &run.page, conditions.clone(), crawl.screenshots, &notebook).await
        };
        match worker.visit(visit).await {
            Ok(portrait) => {
                run.portrayed.picture = portrait.picture.map(|picture| store.put(&picture)).transpose()?;
                run.portrayed.text = crawl.text.then(|| store.put(portrait.text.as_bytes())).transpose()?;
            }
            Err(error) => observer.progress.warn(&format!("{} has no screenshot or text: {error}", run.page.url)),
        }
        observer.steps.save(&Step::Portrayed { page: run.page.clone(), outcome: run.portrayed })
    };
    let pool = if crawl.screenshots { observer.pool.drawing() } else { observer.pool.clone() };
    let chosen = pages.iter_mut().filter(|run| run.is_shown && (crawl.screenshots || crawl.text));
    pool.map(("Taking portraits", observer.progress), chosen, job).await.map(drop)
}

/// Writes each portrait as a file under `dir`, and gives them as records, named as other archivers name theirs.
pub(crate) fn write_portraits(pages: &[PageRun], dir: &Path, store: &Store) -> io::Result<Vec<Record>> {
    let mut records = Vec::new();
    for (at, PageRun { page, portrayed, .. }) in pages.iter().enumerate() {
        let kinds =
            [(portrayed.picture, "fullPage", "image/png"), (portrayed.text, "text", "text/plain; charset=utf-8")];
        for ((body, kind, content_type), name) in kinds.into_iter().zip(file_names(at, *portrayed)) {
            let Some((body, name)) = body.zip(name) else { continue };
            fs::create_dir_all(dir.join(FOLDER))?;
            io::copy(&mut store.open(body)?, &mut File::create(dir.join(name))?)?;
            records.push(Record::new(
                "resource",
                Some(&format!("urn:{kind}:{}", page.url)),
                page.date,
                content_type,
                body,
            ));
        }
    }
    Ok(records)
}
