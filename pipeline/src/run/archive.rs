//! The commands `crawl` and `reduce`.

use leanwarc_archive::Codec;
use leanwarc_eval::Report;

use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::Source;
use crate::error::Error;
use crate::report::files::finish_with_report;
use crate::run::disk_watch::watching_disk;
use crate::run::open::Opened;
use crate::run::start::{Job, Start};
use crate::write::stream::Finality;

/// Archives the pages of `source`. If this fails or is dropped once pages are being visited, a
/// later call that resumes the folder goes on from there.
pub async fn run(
    source: &Source,
    config: &Config,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    archive(
        Job {
            source,
            config,
            progress,
        },
        config.pins,
    )
    .await
}

/// Which records can be written while pages are being visited, if any.
fn finality_of(codec: Codec, alters_records: bool, is_live: bool) -> Option<Finality> {
    match codec {
        Codec::Gzip if alters_records => Some(Finality::UsedParts),
        Codec::Gzip if is_live => Some(Finality::Everything),
        // A zstd dictionary is trained on the whole archive, and a `reduce` that alters nothing
        // visits no page.
        _ => None,
    }
}

/// Pages may be pinned while they are visited, and still be stored without pins.
pub(crate) async fn archive(job: Job<'_>, stores_pins: bool) -> Result<Report, Error> {
    let Job {
        source,
        config,
        progress,
    } = job;
    let alters_records = config.filters.is_some() || config.pruning.level.is_some() || stores_pins;
    let finality = if config.writing.per_file {
        None
    } else {
        finality_of(
            config.writing.codec,
            alters_records,
            source.crawl().is_some(),
        )
    };
    let opened = Start::archiving(job).await?.open(&[], finality.is_some())?;
    watching_disk(source, progress, stages(opened, finality, stores_pins))
        .await
        .map_err(Error::resumable)
}

async fn stages(
    mut opened: Opened<'_>,
    finality: Option<Finality>,
    stores_pins: bool,
) -> Result<Report, Error> {
    let Opened { run, destination } = &mut opened;
    let writer = destination.start_writing(run, finality)?;
    run.capture().await?;
    run.follow_filters(destination.earlier_verdicts())?;
    run.take_snapshots().await?;
    run.explore(destination.earlier_verdicts()).await?;
    let sink = writer.finish(run).await?;

    run.prune(|id| sink.has_written(id))?;
    run.follow_verdicts(destination.earlier_verdicts())?;
    run.verify().await?;
    run.end_visits().await?;
    let pinning = if stores_pins {
        run.pinning(run.pages().first_date())?
    } else {
        None
    };
    let written = destination.write(run, sink, pinning)?;
    let report = run.report(&written)?;
    finish_with_report(report, run.finished_crawl(), opened.destination.output)
}
