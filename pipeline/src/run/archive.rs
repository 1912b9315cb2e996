//! The commands `crawl` and `reduce`.

use leanwarc_archive::Codec;
use leanwarc_eval::Report;

use crate::context::config::Config;
use crate::context::progress::Progress;
use crate::context::source::Source;
use crate::error::Error;
use crate::report::costs::CostMeter;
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
    // With a login, any record may yet prove to hold a secret.
    let has_login = source
        .crawl()
        .is_some_and(|crawl| crawl.network.credentials.has_secrets());
    let finality = if config.writing.per_file || has_login {
        None
    } else {
        finality_of(
            config.writing.codec,
            alters_records,
            source.crawl().is_some(),
        )
    };
    let mut resumed = config.clone();
    resumed.folder.resume = true;
    let mut start = Start::archiving(job).await?;
    let time = start.time;
    loop {
        let opened = start.open(&[], finality.is_some())?;
        let ending = watching_disk(source, progress, stages(opened, job, finality, stores_pins));
        let costs = match ending.await.map_err(Error::resumable)? {
            Ending::Finished(report) => return Ok(*report),
            Ending::HasSavedSecret(costs) => costs,
        };
        progress.stage("Removing a token that has become known", 0, "pages");
        start = Start {
            time,
            costs,
            ..Start::archiving(Job {
                config: &resumed,
                ..job
            })
            .await?
        };
    }
}

enum Ending {
    Finished(Box<Report>),
    /// The run has to be opened again, and goes on from its saved steps.
    HasSavedSecret(CostMeter),
}

async fn stages(
    mut opened: Opened<'_>,
    job: Job<'_>,
    finality: Option<Finality>,
    stores_pins: bool,
) -> Result<Ending, Error> {
    let Opened { run, destination } = &mut opened;
    let earlier = destination.earlier_verdicts();
    let writer = destination.start_writing(run, finality)?;
    run.capture(earlier.clone()).await?;
    if opened.has_saved_secret().await? {
        return Ok(Ending::HasSavedSecret(opened.run.into_costs()));
    }
    let run = &mut opened.run;
    run.follow_filters(earlier.clone())?;
    run.take_snapshots().await?;
    run.explore(earlier.clone()).await?;
    let sink = writer.finish(run).await?;

    run.prune(|id| sink.has_written(id), earlier)?;
    run.verify().await?;
    run.end_visits().await?;
    if opened.has_saved_secret().await? {
        return Ok(Ending::HasSavedSecret(opened.run.into_costs()));
    }
    let Opened { run, destination } = &mut opened;
    let pinning = if stores_pins {
        run.pinning(run.pages().first_date())?
    } else {
        None
    };
    let written = destination.write(run, sink, pinning)?;
    let report = run.report(&written)?;
    let report = finish_with_report(
        report,
        run.finished_crawl(),
        job.source.secrets(),
        opened.destination.output,
    )?;
    Ok(Ending::Finished(report.into()))
}
