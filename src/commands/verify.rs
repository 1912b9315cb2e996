//! The `verify` command.

use leanwarc_pipeline::{Against, REMAINDER_NAME, Reading, check};

use crate::flags::finished::VerifyFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

pub async fn execute(
    flags: VerifyFlags,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let VerifyFlags {
        dir,
        remainder,
        replayer,
        seed,
        browser,
    } = flags;
    let workers = &browser.workers();
    let remainder =
        remainder.or_else(|| Some(dir.join(REMAINDER_NAME)).filter(|path| path.exists()));
    let against = match (replayer, remainder) {
        (Some(server), _) => Against::Replayer(server),
        (None, Some(path)) => Against::Remainder(path.display().to_string()),
        (None, None) => Against::Nothing,
    };
    let done = check(&dir, against, seed, reading, workers, &terminal).await?;
    drop(terminal);
    if !done.damage.is_empty() {
        done.damage
            .iter()
            .for_each(|damage| say(damage.to_string()));
        say(
            "No page was checked, since the run is not whole. leanwarc audit tells which pages this affects.",
        );
        return Ok(Exit::SomeFailed);
    }
    let pages = done.pages;
    if let count @ 1.. = pages.iter().filter(|page| !page.visited).count() {
        say(format!(
            "Pages that pruning has not altered, and that needed no browser: {count}."
        ));
    }
    let broken: Vec<_> = pages
        .iter()
        .filter_map(|page| Some((page, page.fault.as_ref()?)))
        .collect();
    broken
        .iter()
        .for_each(|(page, fault)| say(format!("{} ({}): {fault}", page.url, page.timestamp)));
    let test = match done.against {
        Against::Replayer(server) => {
            format!("reach no removed function and show their text at {server}")
        }
        Against::Remainder(_) => "behave as their unpruned forms do".into(),
        Against::Nothing => "reach no removed function".into(),
    };
    say(format!(
        "{} of {} pages {test}.",
        pages.len() - broken.len(),
        pages.len()
    ));
    Ok(Exit::done(!broken.is_empty()))
}
