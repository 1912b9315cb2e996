//! Finds and reads the filter lists on this machine.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use clap::Args;
use leanwarc_filters::{Filters, List};
use leanwarc_pipeline::Progress;

use crate::flags::text::read_bytes;

pub const NAMES: [&str; 2] = ["easylist.txt", "easyprivacy.txt"];
/// The saved rules of a catalogue of services.
pub const CATALOGUE_NAME: &str = "catalogue.txt";
pub const NO_LISTS: &str = "EasyList and EasyPrivacy were not found, so only the built-in rules apply. Run `leanwarc filters \
    update`, install Debian's webext-ublock-origin-chromium, or give --filter-list";
const DEBIAN_FOLDER: &str =
    "/usr/share/chromium/extensions/ublock-origin/assets/thirdparties/easylist";

#[derive(Args, Default)]
#[command(next_help_heading = "Filters")]
pub struct ListFlags {
    /// Use this Adblock Plus list in place of EasyList and EasyPrivacy (repeatable)
    #[arg(long, value_name = "FILE")]
    filter_list: Vec<PathBuf>,
    /// Add this Adblock Plus list to the others (repeatable)
    #[arg(long, value_name = "FILE")]
    extra_list: Vec<PathBuf>,
    /// Add a rule, such as '||ads.example^', or an exception, such as '@@||example.org^'
    /// (repeatable)
    #[arg(long, value_name = "RULE")]
    filter_rule: Vec<String>,
}

impl ListFlags {
    /// EasyList and EasyPrivacy, or what takes their place.
    pub fn standard(&self) -> Vec<PathBuf> {
        if self.filter_list.is_empty() {
            installed_lists()
        } else {
            self.filter_list.clone()
        }
    }

    pub fn filters(&self, all_types: bool, progress: &dyn Progress) -> anyhow::Result<Filters> {
        let standard = self.standard();
        let mut lists = Vec::new();
        if standard.is_empty() {
            progress.warn(NO_LISTS);
        }
        let catalogue = saved_folder().map(|folder| folder.join(CATALOGUE_NAME));
        let catalogue = catalogue.filter(|path| self.filter_list.is_empty() && path.is_file());
        for path in standard.iter().chain(&catalogue).chain(&self.extra_list) {
            let list = read_list(path)?;
            let is_named = self.filter_list.contains(path) || self.extra_list.contains(path);
            if is_named && let Some(fault) = faults_of(&list) {
                progress.warn(&format!("{} {fault}", path.display()));
            }
            lists.push(if is_named {
                list
            } else {
                list.under_built_in()
            });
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
    ensure!(
        !list.is_markup(),
        "{} is a web page, not a filter list. Save the list itself, as text",
        path.display()
    );
    Ok(list)
}

fn faults_of(list: &List) -> Option<String> {
    const SHOWN: usize = 20;
    let lines = list.invalid_lines();
    let numbers = Vec::from_iter(lines.iter().take(SHOWN).map(ToString::to_string)).join(", ");
    match lines.len() {
        0 => (list.summary().rules == 0).then(|| "holds no rule".into()),
        1 => Some(format!(
            "line {numbers} is not a valid rule, and is left out"
        )),
        2..=SHOWN => Some(format!(
            "lines {numbers} are not valid rules, and are left out"
        )),
        count => Some(format!(
            "lines {numbers} and {} more are not valid rules, and are left out",
            count - SHOWN
        )),
    }
}

pub fn saved_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("leanwarc/filters"))
}

/// The copy that `filters update` saved, or else the system's.
fn installed_lists() -> Vec<PathBuf> {
    let system = std::env::var_os("LEANWARC_SYSTEM_LISTS")
        .map_or_else(|| DEBIAN_FOLDER.into(), PathBuf::from);
    let folders: Vec<_> = saved_folder().into_iter().chain([system]).collect();
    NAMES
        .iter()
        .filter_map(|name| {
            folders
                .iter()
                .map(|folder| folder.join(name))
                .find(|path| path.is_file())
        })
        .collect()
}
