//! Does what each command asks, or hands it to its module.

use leanwarc_pipeline::{Reading, Source, finished_with_failures};

use crate::commands::archive::{ArchiveJob, archive, retry};

use crate::commands::{
    audit, cluster, convert, demo, doctor, estimate, evaluate, explain, filters, login, manual,
    pack, replay, restore, slurm, verify,
};
use crate::flags::cli::Command;
use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

pub async fn execute(
    command: Command,
    saved: Vec<String>,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let is_dry = matches!(&command, Command::Crawl { crawl, .. } if crawl.dry_run);
    let is_retry = command.is_retry();
    if let Some(run) = command
        .folder_flags()
        .filter(|run| run.resume && !is_dry && !is_retry)
        && let Some(some_failed) = finished_with_failures(&run.output)
    {
        say(format!(
            "The run in {} is finished; there is nothing to resume.",
            run.output.display()
        ));
        // It may have been stopped while it was being packed.
        return pack::after_run(
            Exit::done(some_failed),
            &run.output,
            command.store().as_deref(),
            reading,
            terminal,
        );
    }
    match command {
        Command::Crawl { crawl, run } if is_dry => {
            let (crawl, has_bad_lines) = crawl.crawl(&run.folder.output, &terminal.unabridged())?;
            say(Vec::from_iter(crawl.seeds.iter().map(url::Url::as_str)).join("\n"));
            Ok(Exit::done(has_bad_lines))
        }
        Command::Crawl { .. } | Command::Reduce { .. } => {
            let job = ArchiveJob::of(command, saved, reading, &terminal)?;
            let exit = match &job.source {
                Source::Live(crawl) if is_retry => retry(crawl, &job.config, terminal).await?,
                source => archive(source, &job.config, terminal).await?,
            };
            let exit = if job.has_bad_lines {
                Exit::SomeFailed
            } else {
                exit
            };
            pack::after_run(
                exit,
                &job.config.folder.path,
                job.store.as_deref(),
                reading,
                Terminal::new(job.log_format),
            )
        }
        Command::Pack(flags) => pack::execute(flags, reading, terminal),
        Command::Login(flags) => login::execute(flags).await.map(|()| Exit::Done),
        Command::Cluster(command) => cluster::execute(command, reading, terminal).await,
        Command::Eval(flags) => evaluate::execute(*flags, saved, reading, terminal).await,
        Command::Replay(flags) => replay::execute(flags, reading, &terminal)
            .await
            .map(|()| Exit::Done),
        Command::Demo {
            output,
            eval,
            browser,
        } => demo::execute(output, eval, browser, reading, terminal).await,
        Command::Verify(flags) => verify::execute(flags, reading, terminal).await,
        Command::Explain { dir, url, function } => {
            explain::execute(&dir, &url, function.as_deref()).map(|()| Exit::Done)
        }
        Command::Restore(flags) => restore::execute(flags, reading, &terminal),
        Command::Audit(flags) => audit::execute(flags, reading, terminal),
        Command::Estimate(flags) => estimate::execute(*flags, reading, terminal).await,
        Command::Convert(flags) => convert::execute(flags, reading, terminal),
        Command::Filters(command) => filters::execute(command, &terminal)
            .await
            .map(|()| Exit::Done),
        Command::Doctor {
            dir,
            lists,
            browser,
        } => Ok(doctor::execute(&dir, &lists, browser.workers().browser.as_deref()).await),
        Command::Completions { shell } => {
            manual::completions(shell);
            Ok(Exit::Done)
        }
        Command::Man { output } => manual::man(output.as_deref()).map(|()| Exit::Done),
        Command::SubmitNext(relay) => slurm::go_on(&relay),
        Command::ParseScript => Ok(Exit::Done),
    }
}
