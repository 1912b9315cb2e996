//! Loads each page of an archive, and tells the pages from their parts.

use leanwarc_crawler::RecordId;
use std::collections::{HashMap, HashSet};
use std::io;

use leanwarc_archive::fingerprint;
use leanwarc_crawler::{Origin, Page, PageLinks, Use};

use crate::capture::loader::Loader;
use crate::context::browsers::Worker;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::read::pages::FoundPages;
use crate::state::checkpoint::SavedVisit;

/// Takes out the `guesses` that have proved to be the documents of `pages`, or frames of any page.
fn remove_parts(guesses: &mut Vec<PageRow>, pages: &[PageRow], origin: &Origin) -> io::Result<()> {
    let content = |id: RecordId| {
        let record = origin.recording.record(id)?;
        io::Result::Ok(fingerprint((record.target_uri(), record.payload)))
    };
    let mut frames = HashSet::new();
    for row in pages.iter().chain(guesses.iter()) {
        let own = row.facts.document.map(content).transpose()?;
        for seen in row.observations_with_trials(&origin.store) {
            for (id, _) in seen?
                .served
                .into_iter()
                .filter(|(_, purpose)| *purpose == Use::Frame)
            {
                frames.extend(Some(content(id)?).filter(|frame| own != Some(*frame)));
            }
        }
    }
    let shown: HashSet<_> = pages.iter().filter_map(|row| row.facts.document).collect();
    for row in std::mem::take(guesses) {
        match row.facts.document {
            Some(id) if shown.contains(&id) || frames.contains(&content(id)?) => {}
            _ => guesses.push(row),
        }
    }
    Ok(())
}

/// The `guesses` that another of them has asked for, and which may thus be its frames.
fn asked_by_others(guesses: &[PageRow], origin: &Origin) -> io::Result<HashSet<Page>> {
    let urls: HashSet<_> = guesses.iter().map(|row| row.url().as_str()).collect();
    let mut asked = HashSet::new();
    for row in guesses {
        let request = row.facts.document.map(|id| origin.recording.request(id));
        if let Some(request) = request.transpose()?.flatten()
            && let Some(referrer) = request.header("referer")
            && referrer != row.url().as_str()
            && urls.contains(referrer)
        {
            asked.insert(row.facts.page.clone());
        }
    }
    Ok(asked)
}

async fn load_each(
    loader: &Loader<'_>,
    stage: &str,
    rows: impl IntoIterator<Item = &mut PageRow>,
    saved: &mut HashMap<Page, SavedVisit>,
) -> io::Result<()> {
    let run = loader.run;
    let mut unvisited = Vec::new();
    for row in rows {
        match saved.remove(&row.facts.page) {
            Some(visit) => *row = loader.row_of(visit.load(run.store())?.0)?,
            None => unvisited.push((row.url().to_string(), row)),
        }
    }
    let job = async |mut worker: Worker, row: &mut PageRow| {
        let visit = loader.visit_recorded(&mut worker, &row.facts).await?;
        *row = loader.keep(visit, &PageLinks::default())?;
        io::Result::Ok(())
    };
    run.browsers
        .map(stage, "pages", run.progress, unvisited, job)
        .await?;
    Ok(())
}

/// `stage` is the name that progress is told.
pub(crate) async fn load_recorded(
    loader: &Loader<'_>,
    stage: &str,
    found: FoundPages,
) -> io::Result<PageTable> {
    let origin = loader.run.origin();
    let saved = loader.checkpoint.take_first_visits().into_iter();
    let mut saved = saved.map(|visit| (visit.page.clone(), visit)).collect();
    let rows = found.to_visit.into_iter().map(PageRow::unvisited);
    let (mut guesses, mut rows): (Vec<_>, Vec<_>) = rows.partition(|row| row.facts.is_guess);
    let mut others = found.others.into_iter().map(PageRow::unvisited).collect();

    // The sure pages go first, since they show which of the guesses are only their frames.
    load_each(loader, stage, &mut rows, &mut saved).await?;
    remove_parts(&mut guesses, &rows, origin)?;
    let asked = asked_by_others(&guesses, origin)?;
    for is_asked in [false, true] {
        let is_due = |row: &&mut PageRow| asked.contains(&row.facts.page) == is_asked;
        load_each(loader, stage, guesses.iter_mut().filter(is_due), &mut saved).await?;
        remove_parts(&mut guesses, &[], origin)?;
    }
    rows.extend(guesses);
    remove_parts(&mut others, &rows, origin)?;
    Ok(PageTable::new(&origin.store, rows, others))
}
