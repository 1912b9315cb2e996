//! The `filters` commands.

use std::fs;
use std::io::Write;

use anyhow::{Context, anyhow};
use leanwarc_archive::Store;
use leanwarc_filters::{List, Query, Rule, Verdict};
use leanwarc_pipeline::Progress;
use url::Url;

use crate::flags::cli::FiltersCommand;
use crate::flags::lists::{NAMES, saved_folder};
use crate::ui::terminal::say;

pub async fn execute(command: FiltersCommand, progress: &dyn Progress) -> anyhow::Result<()> {
    let describe = |rule: &Rule| {
        format!(
            "{} in {} ({}: {})",
            rule.rule, rule.list, rule.category, rule.reason
        )
    };
    match command {
        FiltersCommand::Update { from } => update(&from).await?,
        FiltersCommand::List { rules, lists } => {
            let filters = lists.filters(false, progress)?;
            filters.lists().iter().for_each(|list| {
                say(format!(
                    "{:>7} rules  {}  {}",
                    list.rules, list.digest, list.name
                ))
            });
            if rules {
                filters
                    .built_in_rules()
                    .for_each(|rule| say(describe(rule)));
            }
        }
        FiltersCommand::Check { url, page, lists } => {
            let page = page.map_or_else(|| Url::parse("https://page.invalid/"), Ok)?;
            say(
                match lists.filters(false, progress)?.check(&Query {
                    url: &url,
                    page: &page,
                    kind: "script",
                }) {
                    Verdict::Allow => "allowed: no rule matches".into(),
                    Verdict::Excepted(rule) => {
                        format!("allowed by the exception {} in {}", rule.rule, rule.list)
                    }
                    Verdict::Block(rule) => format!("blocked by {}", describe(&rule)),
                },
            );
        }
    }
    Ok(())
}

/// Replaces the saved lists only when all have arrived and are lists.
async fn update(from: &Url) -> anyhow::Result<()> {
    let folder =
        saved_folder().context("there is no home folder to save lists in. Set XDG_DATA_HOME")?;
    let unwritable = |cause| {
        anyhow!(
            "cannot write to {}: {cause}. Set XDG_DATA_HOME to a folder of yours",
            folder.display()
        )
    };
    let scratch = fs::create_dir_all(&folder)
        .and_then(|()| tempfile::tempdir_in(&folder))
        .map_err(unwritable)?;
    let store = Store::create(scratch.path()).map_err(unwritable)?;
    let mut arrived = Vec::new();
    for name in NAMES {
        let url = Url::parse(&format!("{}/{name}", from.as_str().trim_end_matches('/')))?;
        let failed = |cause: String| {
            anyhow!(
                "cannot download {url}: {cause}. The saved lists are unchanged; check the network, or name a mirror with --from"
            )
        };
        let bytes = leanwarc_crawler::download(&url, &store)
            .await
            .map_err(|cause| failed(cause.to_string()))?;
        let list = List::new(name, &bytes);
        if list.summary().rules == 0 || list.is_markup() {
            return Err(failed("it is not a filter list".into()));
        }
        arrived.push((folder.join(name), bytes));
    }
    for (path, bytes) in arrived {
        let mut file = tempfile::NamedTempFile::new_in(&folder).map_err(unwritable)?;
        file.write_all(&bytes)
            .and_then(|()| Ok(file.persist(&path)?))
            .map_err(unwritable)?;
        say(format!(
            "Saved {} rules to {}",
            List::new("", bytes).summary().rules,
            path.display()
        ));
    }
    Ok(())
}
