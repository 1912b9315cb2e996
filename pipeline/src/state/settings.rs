//! What a run began with. A process that resumes it has to agree on all that shapes the archive.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use fs_err::{self as fs, File};
use itertools::Itertools;
use leanwarc_archive::Digest;
use leanwarc_crawler::Credentials;
use leanwarc_determinism::ClientProfile;
use leanwarc_filters::Filters;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::context::config::Config;
use crate::context::source::{Crawl, Source};
use crate::error::Error;
use crate::state::commands::{migrate_command, migrate_settings};
use crate::state::output::{Output, STEPS_NAME, WORK_NAME, read_versioned, write_json};

const NAME: &str = "run.json";
/// From version 2 on, a crawl may have bodies only in its WARC files. The first release would
/// delete those.
const VERSION: u64 = 2;

/// Whether URLs are marked. A run that began in a release without this setting goes on without markers.
const SHARING: &str = "--shared-collection";

pub(crate) const SEEDS: &str = "the seed list";
/// The value of the setting that names a credential. A later process may have more, but not fewer.
const GIVEN: &str = "given";

#[derive(Serialize, Deserialize)]
struct SavedSettings {
    version: u64,
    command: Vec<String>,
    /// By the flag that sets each.
    settings: BTreeMap<String, String>,
    /// The digests of the filter lists.
    lists: Vec<String>,
    profile: ClientProfile,
}

/// What stands for the built-in lists in saved state: their digests in the first release. A later
/// release has more rules, and still has to go on from that state. That is safe, since a script
/// that any saved visit was served stays, whatever matches it now.
const BUILT_IN_DIGESTS: [&str; 3] = [
    "sha256:1d9ebc0c2ae6d9c86e9a36db4bb134a604710d798aebbfb076eaedc46e823164",
    "sha256:5c6b9e5cfe7b73fb5a2d501c6eb484eaf703f5a26516e8baa8427adaecbd264e",
    "sha256:49b2caa2d2fcb333206925aa5ccac5583fe0c2b0f6fe2577cff3276d01f23255",
];

fn list_digests(filters: Option<&Filters>) -> Vec<String> {
    let Some(filters) = filters else {
        return Vec::new();
    };
    let lists = filters.lists().into_iter();
    let added = lists.filter(|list| !list.name.starts_with("built-in:"));
    let built_in = BUILT_IN_DIGESTS.map(String::from).into_iter();
    built_in.chain(added.map(|list| list.digest)).collect()
}

/// A short name for a set of lists.
pub(crate) fn lists_digest(filters: Option<&Filters>) -> String {
    Digest::of(list_digests(filters).concat().as_bytes()).hex()[..16].into()
}

/// Stands for a set of seeds, in whatever order.
fn name_of_seeds(seeds: &[Url]) -> String {
    match seeds {
        [only] => only.to_string(),
        _ => {
            let digest = Digest::of(seeds.iter().sorted().join(" ").as_bytes());
            format!(
                "{} URLs with the digest {}",
                seeds.len(),
                &digest.hex()[..12]
            )
        }
    }
}

pub(crate) fn settings_of(
    command: &str,
    crawl: Option<&Crawl>,
    config: &Config,
) -> BTreeMap<String, String> {
    let Config {
        pruning, writing, ..
    } = config;
    let word = |is_on| if is_on { "on" } else { "off" }.to_owned();
    let actions = crawl.map(|crawl| crawl.actions.clone()).unwrap_or_default();
    let listed = |text: String| (!text.is_empty()).then_some(text);
    let remainder = config.writing.remainder.as_ref().map(|path| {
        let own = path.strip_prefix(&config.folder.path).map(Path::to_owned);
        own.or_else(|_| std::path::absolute(path))
            .unwrap_or_default()
            .display()
            .to_string()
    });
    let patterns = config.keep_whole.iter().join(" ");
    let credentials = crawl.map(|crawl| &crawl.network.credentials);
    let all = [
        ("the command", Some(command.into())),
        (
            "--no-browser",
            Some(word(crawl.is_some_and(|crawl| !crawl.uses_browser))),
        ),
        (
            "--user-agent",
            crawl.and_then(|crawl| crawl.user_agent.clone()),
        ),
        (
            "--record-credentials",
            Some(word(credentials.is_some_and(|own| own.are_recorded))),
        ),
        (SEEDS, crawl.map(|crawl| name_of_seeds(&crawl.seeds))),
        (
            "--consent",
            actions
                .consent_answer()
                .map(|answer| format!("{answer:?}").to_lowercase()),
        ),
        ("--behavior", listed(actions.behavior_names().join(" "))),
        ("--click", listed(actions.clicks.join(", "))),
        ("filtering", Some(word(config.filters.is_some()))),
        ("exploring", config.exploring.effort_name().map(Into::into)),
        ("pruning", pruning.level.map(|level| level.to_string())),
        ("verifying", Some(word(config.verify))),
        ("--pywb", Some(word(pruning.pywb.is_some()))),
        (SHARING, Some(word(config.pruning.marks_urls))),
        ("--per-file", Some(word(writing.per_file))),
        ("--keep-whole", listed(patterns)),
        (
            "--dedupe-index",
            Some(word(!writing.dedupe_indexes.is_empty())),
        ),
        ("--warc-prefix", Some(writing.prefix().into())),
        ("pinning", Some(word(config.pins))),
        ("--remainder", remainder),
        (
            "--since",
            writing
                .since
                .as_ref()
                .map(|dir| dir.canonicalize().unwrap_or_default().display().to_string()),
        ),
    ];
    all.into_iter()
        .map(|(name, value)| (name.into(), value.unwrap_or_else(|| "off".into())))
        .chain(
            credentials
                .into_iter()
                .flat_map(Credentials::names)
                .map(|name| (name, GIVEN.into())),
        )
        .collect()
}

fn read(dir: &Path) -> Result<Option<SavedSettings>, Error> {
    let unusable = |cause: String| Error::State(dir.into(), cause);
    match fs::read(dir.join(WORK_NAME).join(NAME)) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(fault) => Err(unusable(fault.to_string())),
        Ok(bytes) => {
            let mut saved: SavedSettings =
                read_versioned(&bytes, VERSION).map_err(|fault| unusable(fault.to_string()))?;
            migrate_command(&mut saved.command);
            migrate_settings(&mut saved.settings);
            Ok(Some(saved))
        }
    }
}

/// The command of the unfinished run in `dir`, if there is one.
pub fn unfinished_command(dir: &Path) -> Result<Option<Vec<String>>, Error> {
    Ok(read(dir)?.map(|saved| saved.command))
}

/// Says how each setting differs from what the run began with.
pub(crate) fn changes(
    begun: &BTreeMap<String, String>,
    given: &BTreeMap<String, String>,
) -> Vec<String> {
    let describe = |(name, then): (&String, &String)| {
        if then == GIVEN && !given.contains_key(name) {
            return Some(format!("it had {name}, and would now go on signed out"));
        }
        let now = given.get(name)?;
        let name = if name == SHARING {
            "marking URLs"
        } else {
            name
        };
        (now != then).then(|| format!("{name} was {then} and is {now}"))
    };
    begun.iter().filter_map(describe).collect()
}

/// What a process takes over from the start of its run.
pub(crate) struct Agreed {
    pub profile: ClientProfile,
    /// Whether the filter lists have changed, so that all that followed from the old ones is void.
    pub has_new_lists: bool,
    pub marks_urls: bool,
}

/// Checks the settings of a run that has begun, or saves those of a new one. `command` is the name
/// of its command.
pub(crate) fn agree(
    output: &Output,
    command: &str,
    source: &Source,
    config: &Config,
    profile: ClientProfile,
) -> Result<Agreed, Error> {
    let mut given = SavedSettings {
        version: VERSION,
        command: config.folder.command.clone(),
        settings: settings_of(command, source.crawl(), config),
        lists: list_digests(config.filters.as_deref()),
        profile,
    };
    let mut has_new_lists = false;
    if let Some(begun) = read(&output.dir)? {
        let changes = changes(&begun.settings, &given.settings);
        if !changes.is_empty() {
            return Err(Error::Changed(output.dir.clone(), changes.join("; ")));
        }
        // An update may have replaced the lists, so this cannot be refused.
        has_new_lists = begun.lists != given.lists;
        if has_new_lists {
            File::create(output.work(STEPS_NAME))?;
        } else {
            given.command = begun.command;
        }
        given.profile = begun.profile;
        if !begun.settings.contains_key(SHARING) {
            given.settings.remove(SHARING);
        }
    } else if let Some(path) = &config.writing.remainder
        && path.symlink_metadata().is_ok()
    {
        return Err(Error::RemainderExists(path.clone()));
    }
    write_json(&output.work(NAME), &given)?;
    Ok(Agreed {
        profile: given.profile,
        has_new_lists,
        marks_urls: config.pruning.marks_urls && given.settings.contains_key(SHARING),
    })
}
