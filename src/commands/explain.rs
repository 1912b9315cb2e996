//! The `explain` command.

use std::path::Path;

use anyhow::ensure;
use leanwarc_eval::Bytes;
use leanwarc_filters::Rule;
use leanwarc_js_prune::{Ground, Landmark, Reason, Split};
use leanwarc_pipeline::{Explainer, Explanation, Treatment};
use url::Url;

use crate::ui::terminal::say;

/// A minified name may belong to hundreds of functions.
const MAX_CHAINS: usize = 10;

pub fn execute(dir: &Path, url: &Url, function: Option<&str>) -> anyhow::Result<()> {
    let explainer = Explainer::open(dir)?;
    let treatments = explainer.treatments(url)?;
    ensure!(
        !treatments.is_empty(),
        "the run in {} lists no script at {url}. Give a URL from the table of scripts in its report.html",
        dir.display()
    );
    for treatment in treatments {
        match (treatment, function) {
            (Treatment::Pruned(script), None) => show_split(&script),
            (Treatment::Pruned(script), Some(name)) => show_chains(&explainer, &script, name)?,
            (Treatment::Unexplained, _) => say(format!(
                "{url} was pruned by a release that saved no explanations."
            )),
            (Treatment::Whole(reason), _) => say(format!("{url} is stored whole: {reason}.")),
            (Treatment::Dropped(Rule { rule, list, .. }), _) => {
                say(format!("{url} is left out, by the rule {rule} in {list}."));
            }
        }
    }
    Ok(())
}

fn parts(split: &Split) -> [(&'static str, u64); 9] {
    [
        ("Ran, or is outside all functions", split.ran),
        ("Margin: handlers that no input reached", split.handlers),
        ("Margin: branches that were not taken", split.branches),
        ("Margin: callbacks that were not called", split.callbacks),
        ("Kept: a page reads its source", split.read),
        ("Kept: other shards or runs need it", split.elsewhere),
        ("Kept: shorter than a stub", split.short),
        ("Cut", split.cut),
        ("Removed comments and white space", split.white_space),
    ]
}

fn show_split(script: &Explanation) {
    let parts = parts(&script.split);
    let total: u64 = parts.iter().map(|(_, bytes)| bytes).sum();
    let kind = if script.inline { "A script in " } else { "" };
    say(format!(
        "{kind}{}: {} uncompressed",
        script.url,
        Bytes(total)
    ));
    for (label, bytes) in parts {
        let share = bytes as f64 * 100.0 / total.max(1) as f64;
        say(format!("  {label:<40}{:>10}{share:>7.1}%", Bytes(bytes)));
    }
}

/// Names come from the page, and so are quoted with their control characters escaped.
fn describe(function: &Landmark) -> String {
    match function.names.first() {
        Some(name) => format!("{name:?} at byte {}", function.offset.0),
        None => format!("the function at byte {}", function.offset.0),
    }
}

fn show_chains(explainer: &Explainer, script: &Explanation, name: &str) -> anyhow::Result<()> {
    let is_meant = |reason: &&Reason| {
        let function = &reason.function;
        function.names.iter().any(|own| own == name) || name.parse() == Ok(function.offset.0)
    };
    let meant: Vec<_> = script.margin.iter().filter(is_meant).collect();
    if meant.is_empty() {
        say(format!(
            "No function {name:?} is in the margin of {}. Only the margin is explained by function: the functions that never ran and were kept all the same.",
            script.url
        ));
    }
    for reason in meant.iter().take(MAX_CHAINS) {
        say(format!(
            "In {}, {} stays:",
            script.url,
            describe(&reason.function)
        ));
        for (at, (url, link)) in explainer.chain(script, reason)?.iter().enumerate() {
            say(format!(
                "  {}",
                sentence(link, at == 0, (*url != script.url).then_some(url))
            ));
        }
    }
    if meant.len() > MAX_CHAINS {
        let more = meant.len() - MAX_CHAINS;
        say(format!(
            "{more} more have that name. Give the byte at which one starts."
        ));
    }
    Ok(())
}

/// One link of a chain. `url` is the script of its function, if that is not the one in question.
fn sentence(reason: &Reason, is_first: bool, url: Option<&String>) -> String {
    let of = |url: Option<&String>| url.map(|url| format!(" of {url}")).unwrap_or_default();
    let function = describe(&reason.function) + &of(url);
    let Some(link) = &reason.from else {
        return format!("{function} waits for an event or a timer, and no real input reached it.");
    };
    let source = match &link.function {
        Some(source) => describe(source),
        None => "the code outside all functions".into(),
    };
    let source = match (is_first, reason.ground) {
        (false, _) => "That".into(),
        (true, Ground::Branch) => format!(
            "{source}{} ran. A branch that it did not take",
            of(link.url.as_ref().or(url))
        ),
        (true, _) => format!("{source}{} ran. It", of(link.url.as_ref().or(url))),
    };
    match &link.through {
        Some(name) => format!("{source} refers to {name:?}, which may mean {function}."),
        None => format!("{source} creates {function}."),
    }
}
