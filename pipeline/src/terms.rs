//! What a run began with. A process that resumes it has to agree on all that shapes the archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use leanwarc_archive::Digest;
use leanwarc_crawler::Strategy;
use leanwarc_determinism::ClientProfile;
use leanwarc_filters::Filters;
use serde::{Deserialize, Serialize};

use crate::output::{Output, WORK_NAME};
use crate::steps::STEPS_NAME;
use crate::writing::write_new;
use crate::{Error, Options, Progress, Source};

const NAME: &str = "run.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Terms {
    version: u32,
    command: Vec<String>,
    /// By the flag that sets each.
    settings: BTreeMap<String, String>,
    /// The digests of the filter lists.
    lists: Vec<String>,
    profile: ClientProfile,
}

/// A short name for a set of lists.
pub(crate) fn lists_digest(filters: Option<&Filters>) -> String {
    let digests: String = filters.iter().flat_map(|filters| filters.lists()).map(|list| list.digest).collect();
    Digest::of(digests.as_bytes()).hex()[..16].into()
}

fn settings(command: &str, source: &Source, options: &Options) -> BTreeMap<String, String> {
    let word = |is_on| if is_on { "on" } else { "off" }.to_owned();
    let crawl = source.crawl();
    let explore = options.explore.map(|strategy| if strategy == Strategy::Once { "once" } else { "full" });
    let remainder = options.remainder.as_ref().map(|path| {
        let own = path.strip_prefix(&options.output).map(Path::to_owned);
        own.or_else(|_| std::path::absolute(path)).unwrap_or_default().display().to_string()
    });
    let all = [
        ("the command", Some(command.into())),
        ("--no-browser", Some(word(crawl.is_some_and(|crawl| !crawl.uses_browser)))),
        ("--user-agent", crawl.and_then(|crawl| crawl.user_agent.clone())),
        ("filtering", Some(word(options.filters.is_some()))),
        ("exploring", explore.map(Into::into)),
        ("pruning", options.prune.map(|level| level.to_string())),
        ("verifying", Some(word(options.verify))),
        ("pinning", Some(word(options.pins))),
        ("--remainder", remainder),
        ("--since", options.since.as_ref().map(|dir| dir.canonicalize().unwrap_or_default().display().to_string())),
    ];
    all.into_iter().map(|(name, value)| (name.into(), value.unwrap_or_else(|| "off".into()))).collect()
}

fn read(dir: &Path) -> Result<Option<Terms>, Error> {
    let unusable = |cause: String| Error::State(dir.into(), cause);
    match fs::read(dir.join(WORK_NAME).join(NAME)) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(fault) => Err(unusable(fault.to_string())),
        Ok(bytes) => match serde_json::from_slice::<serde_json::Value>(&bytes).map(|terms| terms["version"].as_u64()) {
            Ok(Some(version)) if version > VERSION.into() => {
                Err(unusable(format!("its format {version} needs a later leanwarc")))
            }
            _ => serde_json::from_slice(&bytes).map_err(|fault| unusable(fault.to_string())),
        },
    }
}

/// The [command](Options::command) of the unfinished run in `dir`, if there is one.
pub fn unfinished_command(dir: &Path) -> Result<Option<Vec<String>>, Error> {
    Ok(read(dir)?.map(|terms| terms.command))
}

/// Checks the terms of a run that has begun, or sets those of a new one. Gives the run's profile.
pub(crate) fn agree(
    output: &Output,
    (command, source): (&str, &Source),
    options: &Options,
    profile: ClientProfile,
    progress: &dyn Progress,
) -> Result<ClientProfile, Error> {
    let lists = options.filters.iter().flat_map(|filters| filters.lists()).map(|list| list.digest).collect();
    let mut terms = Terms {
        version: VERSION,
        command: options.command.clone(),
        settings: settings(command, source, options),
        lists,
        profile,
    };
    if let Some(begun) = read(&output.dir)? {
        let changes = begun.settings.iter().filter_map(|(name, then)| {
            terms.settings.get(name).filter(|now| *now != then).map(|now| format!("{name} was {then} and is {now}"))
        });
        let changes: Vec<_> = changes.collect();
        if !changes.is_empty() {
            return Err(Error::Changed(output.dir.clone(), changes.join("; ")));
        }
        if begun.lists == terms.lists {
            return Ok(begun.profile);
        }
        // An update may have replaced the lists, so this cannot be refused.
        progress
            .warn("the filter lists have changed, so all pages are visited again. What is stored is not fetched again");
        File::create(output.work(STEPS_NAME))?;
        terms.profile = begun.profile;
    } else if let Some(path) = options.remainder.as_ref().filter(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::RemainderExists(path.clone()));
    }
    write_new(&output.work(NAME), &serde_json::to_vec_pretty(&terms).map_err(io::Error::other)?)?;
    Ok(terms.profile)
}
