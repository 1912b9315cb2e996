//! Takes the screenshot and the text of each page. That is done once the filters are settled, so
//! they show what the archive will.

use std::io;

use leanwarc_archive::{Blob, Store};
use leanwarc_crawler::{NetworkAccess, ObservationSink, Page, VisitOptions, portray};

use crate::capture::loader::Loader;
use crate::context::browsers::Worker;
use crate::context::source::Crawl;
use crate::pages::results::Snapshot;
use crate::pages::row::{PageRow, with_url};
use crate::pages::table::PageTable;

/// Whether a snapshot that an earlier process took has all that `crawl` asks for.
fn is_complete(snapshot: Snapshot, crawl: &Crawl, store: &Store) -> io::Result<bool> {
    let has = |body: Option<Blob>| body.map_or(Ok(false), |body| store.has(body));
    Ok((!crawl.screenshots || has(snapshot.picture)?) && (!crawl.text || has(snapshot.text)?))
}

/// Takes those of the pages from the place `first` on.
pub(crate) async fn take_snapshots(
    crawl: &Crawl,
    loader: &Loader<'_>,
    pages: &mut PageTable,
    first: usize,
) -> io::Result<()> {
    if !crawl.screenshots && !crawl.text {
        return Ok(());
    }
    let Loader {
        run,
        policy,
        checkpoint,
        ..
    } = *loader;
    let options = VisitOptions {
        access: NetworkAccess::Recorded,
        ..policy.visit_options(run)
    };
    let take = async |worker: &mut Worker, page: &Page| {
        let sink = ObservationSink::default();
        let visit = async |browser: &mut _| {
            portray(
                browser,
                &run.crawl,
                page,
                options.clone(),
                crawl.screenshots,
                &sink,
            )
            .await
        };
        let mut snapshot = Snapshot::default();
        match worker.visit(visit).await {
            Ok(portrait) => {
                snapshot.picture = portrait
                    .picture
                    .map(|picture| run.store().put(&picture))
                    .transpose()?;
                snapshot.text = crawl
                    .text
                    .then(|| run.store().put(portrait.text.as_bytes()))
                    .transpose()?;
            }
            Err(error) => run
                .progress
                .warn(&format!("{} has no screenshot or text: {error}", page.url)),
        }
        checkpoint.save_snapshot(page, &snapshot)?;
        io::Result::Ok(snapshot)
    };
    let job = async |mut worker: Worker, (at, row): (usize, &PageRow)| match checkpoint
        .take_snapshot(&row.facts.page)
    {
        Some(saved) if is_complete(saved, crawl, run.store())? => io::Result::Ok((at, saved)),
        _ => Ok((at, take(&mut worker, &row.facts.page).await?)),
    };
    let browsers = if crawl.screenshots {
        run.browsers.drawing()
    } else {
        run.browsers.clone()
    };
    let stage = if crawl.screenshots {
        "Taking screenshots"
    } else {
        "Saving text"
    };
    let taken = browsers
        .map(
            stage,
            "pages",
            run.progress,
            pages.shown().filter(|(at, _)| *at >= first).map(with_url),
            job,
        )
        .await?;
    for (at, snapshot) in taken {
        pages.set_snapshot(at, snapshot);
    }
    Ok(())
}
