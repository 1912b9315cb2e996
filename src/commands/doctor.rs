//! The `doctor` command: tries what a run needs of this machine.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use leanwarc_browser::{Browser, Executable, TabOptions};
use leanwarc_crawler::free_space;
use leanwarc_eval::Bytes;
use leanwarc_pipeline::Silent;

use crate::flags::lists::{ListFlags, NO_LISTS};
use crate::flags::network::MIN_FREE_SPACE;
use crate::ui::exit::Exit;
use crate::ui::terminal::say;

/// What a check has found, unless a run cannot work.
enum Finding {
    Good(String),
    Doubtful(String),
}

pub async fn execute(dir: &Path, lists: &ListFlags, browser: Option<&Path>) -> Exit {
    let checks = [
        ("Browser", try_browser(browser).await),
        ("Lists", try_lists(lists)),
        (
            "Output",
            try_disk(dir, "Name a folder that you can write to"),
        ),
        (
            "Scratch",
            try_disk(
                &std::env::temp_dir(),
                "Set TMPDIR to a folder that you can write to",
            ),
        ),
    ];
    for (name, outcome) in &checks {
        let (grade, text) = match outcome {
            Ok(Finding::Good(text)) => ("ok", text.clone()),
            Ok(Finding::Doubtful(text)) => ("warning", text.clone()),
            Err(fault) => ("failed", fault.to_string()),
        };
        say(format!("{name:10} {grade:8} {text}"));
    }
    if checks.iter().all(|(_, outcome)| outcome.is_ok()) {
        Exit::Done
    } else {
        Exit::CouldNotRun
    }
}

/// Shows it a page, and asks which of the page's two functions has run.
async fn try_browser(named: Option<&Path>) -> anyhow::Result<Finding> {
    const PAGE: &[u8] = include_bytes!("../site/doctor.html");
    let executable = Executable::find(named)?;
    let mut browser = Browser::launch(&executable, false).await?;
    let name = format!("{} at {}", browser.product(), executable.path().display());
    let trial = async {
        let tab = browser
            .open(TabOptions::default(), |request| {
                request.respond(200, &[], PAGE)
            })
            .await?;
        tab.navigate("https://doctor.invalid/").await?;
        tab.loaded(Duration::from_secs(20)).await;
        ensure!(
            tab.take_coverage()
                .await?
                .iter()
                .any(|run| run.functions.len() == 1),
            "it does not say which functions run"
        );
        Ok(())
    };
    let outcome = tokio::time::timeout(Duration::from_secs(60), trial)
        .await
        .unwrap_or_else(|fault| Err(fault.into()));
    outcome.map_err(|cause| {
        anyhow!("{name} starts, but cannot be used: {cause}. Name another with --browser")
    })?;
    Ok(Finding::Good(format!(
        "{name} loads a page and reports its coverage"
    )))
}

fn try_lists(flags: &ListFlags) -> anyhow::Result<Finding> {
    let lists = flags.filters(false, &Silent)?.lists();
    let rules: usize = lists.iter().map(|list| list.rules).sum();
    let names: Vec<_> = lists
        .into_iter()
        .map(|list| list.name)
        .filter(|name| !name.starts_with("built-in:"))
        .collect();
    Ok(match flags.standard().is_empty() {
        true => Finding::Doubtful(NO_LISTS.into()),
        false => Finding::Good(format!(
            "{rules} rules, built in and from {}",
            names.join(", ")
        )),
    })
}

fn try_disk(dir: &Path, advice: &str) -> anyhow::Result<Finding> {
    // A run creates its folder.
    let whole = std::path::absolute(dir)?;
    let dir = whole.ancestors().find(|dir| dir.exists()).unwrap_or(dir);
    let written = tempfile::tempfile_in(dir)
        .and_then(|mut file| file.write_all(b"leanwarc").and_then(|()| file.sync_all()));
    written.map_err(|cause| anyhow!("cannot write to {}: {cause}. {advice}", dir.display()))?;
    Ok(match free_space(dir) {
        None => Finding::Doubtful(format!(
            "{} does not tell how much room it has",
            dir.display()
        )),
        Some(free) if free < MIN_FREE_SPACE => Finding::Doubtful(format!(
            "{} has only {} free. A crawl pauses below {}",
            dir.display(),
            Bytes(free),
            Bytes(MIN_FREE_SPACE)
        )),
        Some(free) => Finding::Good(format!(
            "{} can be written, and has {} free",
            dir.display(),
            Bytes(free)
        )),
    })
}
