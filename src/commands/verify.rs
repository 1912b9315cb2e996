//! The `verify` command.

use leanwarc_pipeline::{REMAINDER_NAME, Reading, check, check_through};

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
    let pages = match &replayer {
        Some(server) => check_through(&dir, server, seed, reading, workers, &terminal).await?,
        None => {
            check(
                &dir,
                remainder.as_deref(),
                seed,
                reading,
                workers,
                &terminal,
            )
            .await?
        }
    };
    drop(terminal);
    let broken: Vec<_> = pages
        .iter()
        .filter_map(|page| Some((page, page.fault.as_ref()?)))
        .collect();
    broken
        .iter()
        .for_each(|(page, fault)| say(format!("{} ({}): {fault}", page.url, page.timestamp)));
    let test = match (replayer, remainder) {
        (Some(server), _) => format!("reach no removed function and show their text at {server}"),
        (None, Some(_)) => "behave as their unpruned forms do".into(),
        (None, None) => "reach no removed function".into(),
    };
    say(format!(
        "{} of {} pages {test}.",
        pages.len() - broken.len(),
        pages.len()
    ));
    Ok(Exit::done(!broken.is_empty()))
}
