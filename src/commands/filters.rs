//! The `filters` commands.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use leanwarc_archive::Store;
use leanwarc_filters::{List, Query, Rule, Verdict, rules_of_catalogue};
use leanwarc_pipeline::Progress;
use url::Url;

use crate::flags::cli::FiltersCommand;
use crate::flags::lists::{CATALOGUE_NAME, NAMES, saved_folder};
use crate::flags::text::read_bytes;
use crate::ui::terminal::say;

pub async fn execute(command: FiltersCommand, progress: &dyn Progress) -> anyhow::Result<()> {
    let describe = |rule: &Rule| {
        format!(
            "{} in {} ({}: {})",
            rule.rule, rule.list, rule.category, rule.reason
        )
    };
    match command {
        FiltersCommand::Update { from, catalogue } => update(&from, catalogue.as_deref()).await?,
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
                match lists.filters(false, progress)?.check(
                    &Query {
                        url: &url,
                        page: &page,
                        kind: "script",
                    },
                    &page,
                ) {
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
async fn update(from: &Url, catalogue: Option<&Path>) -> anyhow::Result<()> {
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
    let arrived = match catalogue {
        Some(place) => vec![(CATALOGUE_NAME, read_catalogue(place, &store).await?)],
        None => download_lists(from, &store).await?,
    };
    for (name, bytes) in arrived {
        let path = folder.join(name);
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

async fn download(url: &Url, store: &Store) -> anyhow::Result<Vec<u8>> {
    let outcome = leanwarc_crawler::download(url, store).await;
    outcome.map_err(|cause| undownloadable(url, &cause.to_string()))
}

fn undownloadable(url: &Url, cause: &str) -> anyhow::Error {
    anyhow!(
        "cannot download {url}: {cause}. The saved lists are unchanged; check the network, or name a mirror"
    )
}

async fn download_lists(from: &Url, store: &Store) -> anyhow::Result<Vec<(&'static str, Vec<u8>)>> {
    let mut arrived = Vec::new();
    for name in NAMES {
        let url = Url::parse(&format!("{}/{name}", from.as_str().trim_end_matches('/')))?;
        let bytes = download(&url, store)
            .await
            .map_err(|fault| anyhow!("{fault} with --from"))?;
        let list = List::new(name, &bytes);
        if list.summary().rules == 0 || list.is_markup() {
            bail!(
                "{} with --from",
                undownloadable(&url, "it is not a filter list")
            );
        }
        arrived.push((name, bytes));
    }
    Ok(arrived)
}

/// The rules for the catalogue at `place`, which is a file or a URL.
async fn read_catalogue(place: &Path, store: &Store) -> anyhow::Result<Vec<u8>> {
    let url = Url::parse(&place.to_string_lossy()).ok();
    let json = match url.filter(|url| url.scheme().starts_with("http")) {
        Some(url) => download(&url, store).await?,
        None => read_bytes(place).map_err(|fault| anyhow!("the catalogue is unusable: {fault}"))?,
    };
    let unusable = |cause: String| {
        anyhow!(
            "{} is no catalogue of services: {cause}. Give the file entities.json of third-party-web",
            place.display()
        )
    };
    let rules = rules_of_catalogue(&json).map_err(|fault| unusable(fault.to_string()))?;
    ensure!(
        !rules.is_empty(),
        unusable("it names no ads or trackers".into())
    );
    Ok(rules.into())
}
