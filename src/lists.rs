//! Finds the filter lists on this machine, and runs the `filters` commands.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use leanwarc_archive::Store;
use leanwarc_filters::{Filters, List, Query, Rule, Verdict};
use leanwarc_pipeline::Progress;
use url::Url;

use crate::cli::FiltersCommand;
use crate::terminal::say;
use crate::text::read_bytes;

const NAMES: [&str; 2] = ["easylist.txt", "easyprivacy.txt"];
pub const NO_LISTS: &str = "EasyList and EasyPrivacy were not found, so only the built-in rules apply. Run `leanwarc filters \
    update`, install Debian's webext-ublock-origin-chromium, or give --filter-list";
const DEBIAN_FOLDER: &str = "/usr/share/chromium/extensions/ublock-origin/assets/thirdparties/easylist";

#[derive(Args, Default)]
#[command(next_help_heading = "Filters")]
pub struct ListFlags {
    /// Use this Adblock Plus list in place of EasyList and EasyPrivacy (repeatable)
    #[arg(long, value_name = "FILE")]
    filter_list: Vec<PathBuf>,
    /// Add this Adblock Plus list to the others (repeatable)
    #[arg(long, value_name = "FILE")]
    extra_list: Vec<PathBuf>,
    /// Add a rule, such as '||ads.example^', or an exception, such as '@@||example.org^' (repeatable)
    #[arg(long, value_name = "RULE")]
    filter_rule: Vec<String>,
}

impl ListFlags {
    /// EasyList and EasyPrivacy, or what takes their place.
    pub fn standard(&self) -> Vec<PathBuf> {
        if self.filter_list.is_empty() { installed_lists() } else { self.filter_list.clone() }
    }

    pub fn filters(&self, all_types: bool, progress: &dyn Progress) -> anyhow::Result<Filters> {
        let (standard, mut lists) = (self.standard(), Vec::new());
        if standard.is_empty() {
            progress.warn(NO_LISTS);
        }
        for path in standard.iter().chain(&self.extra_list) {
            let list = read_list(path)?;
            let is_named = self.filter_list.contains(path) || self.extra_list.contains(path);
            if is_named {
                faults_of(&list).into_iter().for_each(|fault| progress.warn(&format!("{} {fault}", path.display())));
            }
            lists.push(if is_named { list } else { list.under_built_in() });
        }
        if !self.filter_rule.is_empty() {
            for rule in &self.filter_rule {
                ensure!(
                    List::new("", rule).invalid_lines().is_empty(),
                    "{rule:?} is not a valid rule. Use Adblock Plus syntax, such as '||ads.example^'"
                );
            }
            lists.push(List::new("--filter-rule", self.filter_rule.join("\n")));
        }
        Ok(Filters::new(lists, all_types))
    }
}

fn read_list(path: &Path) -> anyhow::Result<List> {
    let list = List::new(
        &path.display().to_string(),
        read_bytes(path).map_err(|fault| anyhow!("a filter list is unusable: {fault}"))?,
    );
    ensure!(!list.is_markup(), "{} is a web page, not a filter list. Save the list itself, as text", path.display());
    Ok(list)
}

fn faults_of(list: &List) -> Option<String> {
    const SHOWN: usize = 20;
    let lines = list.invalid_lines();
    let numbers = Vec::from_iter(lines.iter().take(SHOWN).map(ToString::to_string)).join(", ");
    match lines.len() {
        0 => (list.summary().rules == 0).then(|| "holds no rule".into()),
        1 => Some(format!("line {numbers} is not a valid rule, and is left out")),
        2..=SHOWN => Some(format!("lines {numbers} are not valid rules, and are left out")),
        count => Some(format!("lines {numbers} and {} more are not valid rules, and are left out", count - SHOWN)),
    }
}

fn saved_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("leanwarc/filters"))
}

/// The copy that `filters update` saved, or else the system's.
fn installed_lists() -> Vec<PathBuf> {
    let system = std::env::var_os("LEANWARC_SYSTEM_LISTS").map_or_else(|| DEBIAN_FOLDER.into(), PathBuf::from);
    let folders: Vec<_> = saved_folder().into_iter().chain([system]).collect();
    NAMES.iter().filter_map(|name| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())).collect()
}

pub async fn execute(command: FiltersCommand, progress: &dyn Progress) -> anyhow::Result<()> {
    let describe = |rule: &Rule| format!("{} in {} ({}: {})", rule.rule, rule.list, rule.category, rule.reason);
    match command {
        FiltersCommand::Update { from } => update(&from).await?,
        FiltersCommand::List { rules, lists } => {
            let filters = lists.filters(false, progress)?;
            filters
                .lists()
                .iter()
                .for_each(|list| say(format!("{:>7} rules  {}  {}", list.rules, list.digest, list.name)));
            filters.built_in_rules().filter(|_| rules).for_each(|rule| say(describe(rule)));
        }
        FiltersCommand::Check { url, page, lists } => {
            let page = page.map_or_else(|| Url::parse("https://page.invalid/"), Ok)?;
            say(match lists.filters(false, progress)?.check(&Query { url: &url, page: &page, kind: "script" }) {
                Verdict::Allow => "allowed: no rule matches".into(),
                Verdict::Excepted(rule) => format!("allowed by the exception {} in {}", rule.rule, rule.list),
                Verdict::Block(rule) => format!("blocked by {}", describe(&rule)),
            });
        }
    }
    Ok(())
}

/// Replaces the saved lists only when all have arrived and are lists.
async fn update(from: &Url) -> anyhow::Result<()> {
    let folder = saved_folder().context("there is no home folder to save lists in. Set XDG_DATA_HOME")?;
    let unwritable =
        |cause| anyhow!("cannot write to {}: {cause}. Set XDG_DATA_HOME to a folder of yours", folder.display());
    let scratch = fs::create_dir_all(&folder).and_then(|()| tempfile::tempdir_in(&folder)).map_err(unwritable)?;
    let store = Store::create(scratch.path()).map_err(unwritable)?;
    let mut arrived = Vec::new();
    for name in NAMES {
        let url = Url::parse(&format!("{}/{name}", from.as_str().trim_end_matches('/')))?;
        let failed = |cause: String| {
            anyhow!(
                "cannot download {url}: {cause}. The saved lists are unchanged; check the network, or name a mirror with --from"
            )
        };
        let bytes = leanwarc_crawler::download(&url, &store).await.map_err(|cause| failed(cause.to_string()))?;
        let list = List::new(name, &bytes);
        if list.summary().rules == 0 || list.is_markup() {
            return Err(failed("it is not a filter list".into()));
        }
        arrived.push((folder.join(name), bytes));
    }
    for (path, bytes) in arrived {
        let mut file = tempfile::NamedTempFile::new_in(&folder).map_err(unwritable)?;
        file.write_all(&bytes).and_then(|()| Ok(file.persist(&path)?)).map_err(unwritable)?;
        say(format!("Saved {} rules to {}", List::new("", bytes).summary().rules, path.display()));
    }
    Ok(())
}
