//! The flags that say what a crawl does on each page.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use clap::{Args, ValueEnum};
use leanwarc_crawler::{ConsentAnswer, PageActions};

use crate::flags::text::read_text;
use crate::flags::units::parse_time;

const PACKAGE: &str = "@duckduckgo/autoconsent";
const SCRIPT: &str = "dist/autoconsent.cjs.js";
const RULES: &str = "rules/rules.json";

#[derive(Clone, Copy, Default, ValueEnum)]
enum ConsentFlag {
    /// Refuse all that can be refused
    Reject,
    /// Agree, and store what the page then loads
    Accept,
    /// Answer no banner
    #[default]
    Leave,
}

#[derive(Args, Default)]
#[command(next_help_heading = "On each page")]
pub struct ActionFlags {
    /// How to answer cookie banners
    #[arg(
        long,
        value_name = "ANSWER",
        value_enum,
        default_value_t,
        conflicts_with = "no_browser"
    )]
    consent: ConsentFlag,
    /// Where the npm package @duckduckgo/autoconsent is installed [default: in the current folder, or
    /// in leanwarc's data folder]
    #[arg(long, value_name = "DIR", env = "LEANWARC_CONSENT_RULES")]
    consent_rules: Option<PathBuf>,
    /// Run this script, a class in Browsertrix's form, on the pages that it matches (repeatable)
    #[arg(
        long,
        value_name = "FILE",
        alias = "behaviour",
        conflicts_with = "no_browser"
    )]
    behavior: Vec<PathBuf>,
    /// Press what matches this CSS selector until nothing new comes (repeatable)
    #[arg(long, value_name = "SELECTOR", conflicts_with = "no_browser")]
    click: Vec<String>,
    /// The most time for one behavior or one --click on a page [default: 90s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    behavior_timeout: Option<Duration>,
}

/// The folder of autoconsent: `named` itself, or one that npm has installed.
fn find_autoconsent(named: Option<&Path>) -> anyhow::Result<PathBuf> {
    let own = dirs::data_dir().unwrap_or_default().join("leanwarc");
    let prefixes = named.map_or(vec![Path::new("."), &own], |folder| vec![folder]);
    let installed = prefixes
        .iter()
        .map(|prefix| prefix.join("node_modules").join(PACKAGE));
    let mut folders = named.map(PathBuf::from).into_iter().chain(installed);
    folders.find(|folder| folder.join(SCRIPT).is_file()).ok_or_else(|| {
        let prefix = named.unwrap_or(&own).display().to_string();
        let prefix = shlex::try_quote(&prefix).unwrap_or_default();
        anyhow!("--consent needs the rules of autoconsent, which are not installed. Run: npm install --prefix {prefix} {PACKAGE}")
    })
}

impl ActionFlags {
    pub fn actions(&self) -> anyhow::Result<PageActions> {
        let mut actions = PageActions::default();
        actions.clicks = self.click.clone();
        actions.time_limit = self.behavior_timeout.unwrap_or(actions.time_limit);
        for path in &self.behavior {
            actions = actions.with_behavior(&path.display().to_string(), &read_text(path)?);
        }
        let answer = match self.consent {
            ConsentFlag::Leave => return Ok(actions),
            ConsentFlag::Reject => ConsentAnswer::Reject,
            ConsentFlag::Accept => ConsentAnswer::Accept,
        };
        let folder = find_autoconsent(self.consent_rules.as_deref())?;
        let path = folder.join(RULES);
        let rules = serde_json::from_str(&read_text(&path)?).map_err(|fault| {
            anyhow!(
                "{} is damaged: {fault}. Install {PACKAGE} again",
                path.display()
            )
        })?;
        Ok(actions.answering(answer, &read_text(&folder.join(SCRIPT))?, &rules))
    }
}
