//! The flags that fit a run's output into an existing collection.

use std::path::PathBuf;

use clap::Args;
use regex::Regex;

/// The fields of a `warcinfo` that tell how to read its file.
const OWN_FIELDS: [&str; 4] = ["software", "format", "conformsTo", "leanwarc-format"];

fn parse_prefix(prefix: &str) -> Result<String, &'static str> {
    let is_plain = |character: char| character.is_alphanumeric() || "._-+".contains(character);
    if prefix.starts_with(char::is_alphanumeric) && prefix.chars().all(is_plain) {
        Ok(prefix.into())
    } else {
        Err("start with a letter or a digit, and use only those and . _ - +")
    }
}

fn parse_field(field: &str) -> Result<(String, String), String> {
    let (name, value) = field.split_once('=').unwrap_or_default();
    let name = name.trim();
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    if name.is_empty() || !name.chars().all(is_plain) {
        Err("give KEY=VALUE, with only letters, digits and . _ - in the key".into())
    } else if OWN_FIELDS.iter().any(|own| name.eq_ignore_ascii_case(own)) {
        Err(format!("leanwarc sets {name} itself; choose another key"))
    } else {
        Ok((name.into(), value.trim().into()))
    }
}

fn parse_pattern(pattern: &str) -> Result<Regex, String> {
    if pattern.is_empty() {
        return Err("an empty pattern would match every URL".into());
    }
    Regex::new(pattern).map_err(|fault| format!("{fault}\nFor any text, write .* and not *"))
}

/// What a WACZ says of itself.
#[derive(Args, Default)]
pub struct PackageFlags {
    /// The title of the WACZ [default: that of its first page]
    #[arg(long, value_name = "TEXT", requires = "wacz")]
    pub title: Option<String>,
    /// The description of the WACZ [default: the number and the dates of its pages]
    #[arg(long, value_name = "TEXT", requires = "wacz")]
    pub description: Option<String>,
}

/// Whether pruned scripts get marked URLs.
#[derive(Args, Default)]
#[command(next_help_heading = "Collections")]
pub struct SharingFlags {
    /// Store pruned scripts under their own URLs, and not under marked ones that only this run's pages
    /// request. That saves a little more, and the archive then needs a replay collection of its own
    #[arg(long)]
    pub own_collection: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Collections")]
pub struct CollectionFlags {
    #[command(flatten)]
    pub sharing: SharingFlags,
    /// Leave scripts and pages whose URL matches this regular expression unchanged, with all that
    /// those pages load (repeatable)
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern)]
    pub keep_whole: Vec<Regex>,
    /// Write a revisit record for each payload that this CDX or CDXJ index already lists
    #[arg(long, value_name = "FILE", conflicts_with = "wacz")]
    pub dedupe_index: Vec<PathBuf>,
    /// What the names of the WARC files start with [default: leanwarc]
    #[arg(long, value_name = "NAME", value_parser = parse_prefix)]
    pub warc_prefix: Option<String>,
    /// Add a field to each warcinfo record, as in operator="City Library" (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_field)]
    pub warc_info: Vec<(String, String)>,
}
