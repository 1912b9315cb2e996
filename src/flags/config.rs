//! Flags that are not typed: those of a TOML file, and those that a run began with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, CommandFactory};
use leanwarc_crawler::is_secret;
use leanwarc_pipeline::{finished_command, unfinished_command};

use crate::flags::cli::Cli;
use crate::flags::config_file::read_file;
use crate::flags::earlier_evaluation::EarlierEvaluation;

/// Stands in a saved command for a value that holds a secret.
const WITHHELD: &str = "(secret)";

/// The values of one argument. A switch has none.
pub type Given = (Arg, Vec<String>);

/// A command line with all that it stands for spelt out.
pub struct Expanded {
    pub args: Vec<OsString>,
    /// Its arguments with no secret in them, to keep with the run.
    pub saved: Vec<String>,
    pub has_typed_secret: bool,
}

fn typed(command: &Command, matches: &ArgMatches) -> Vec<Given> {
    let given = command.get_arguments().filter(|arg| {
        matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
    });
    let values = |arg: &Arg| {
        let raw = if arg.get_action().takes_values() {
            matches.get_raw(arg.get_id().as_str())
        } else {
            None
        };
        raw.into_iter()
            .flatten()
            .map(|value| value.to_string_lossy().into_owned())
            .collect()
    };
    given.map(|arg| (arg.clone(), values(arg))).collect()
}

pub fn spell((arg, values): &Given) -> Vec<String> {
    match arg.get_long() {
        Some(name) if values.is_empty() => vec![format!("--{name}")],
        Some(name) => values
            .iter()
            .map(|value| format!("--{name}={value}"))
            .collect(),
        None => values
            .iter()
            .map(|value| {
                if value.starts_with('-') {
                    format!("./{value}")
                } else {
                    value.clone()
                }
            })
            .collect(),
    }
}

fn holds_secret(arg: &Arg, value: &str) -> bool {
    let has_login = || {
        value
            .split_once("://")
            .and_then(|(_, rest)| rest.split('/').next())
            .is_some_and(|host| host.contains('@'))
    };
    match arg.get_id().as_str() {
        "header" => is_secret(value.split(':').next().unwrap_or_default()),
        "proxy" => value.contains('@'),
        _ => has_login(),
    }
}

/// Those of `below` that `above` neither replaces nor rules out.
fn under(command: &Command, mut below: Vec<Given>, above: &[Given]) -> Vec<Given> {
    let clash = |a: &Arg, b: &Arg| a == b || command.get_arg_conflicts_with(a).contains(&b);
    below.retain(|(arg, _)| {
        !above
            .iter()
            .any(|(other, _)| clash(arg, other) || clash(other, arg))
    });
    below
}

/// Adds the flags of `--config` and of `--again`; and for `--retry-failed`, or `--resume` with no pages or inputs
/// named, those that the run began with.
pub fn expand(mut args: Vec<OsString>) -> anyhow::Result<Expanded> {
    let mut cli = Cli::command().ignore_errors(true);
    cli.build();
    let matches = cli.clone().try_get_matches_from(&args).unwrap_or_default();
    let found = matches
        .subcommand()
        .and_then(|(name, matches)| Some((cli.find_subcommand(name)?, matches)));
    let Some((command, matches)) =
        found.filter(|(command, _)| command.get_arguments().any(|arg| arg.get_id() == "config"))
    else {
        return Ok(Expanded {
            args,
            saved: Vec::new(),
            has_typed_secret: false,
        });
    };
    let mut all = typed(command, matches);
    let typed_count = all.len();
    let has_typed_secret = all
        .iter()
        .any(|(arg, values)| values.iter().any(|value| holds_secret(arg, value)));
    if let Some(path) = matches.get_one::<PathBuf>("config") {
        all.extend(under(command, read_file(path, command, &cli)?, &all));
    }
    if let Ok(Some(path)) = matches.try_get_one::<PathBuf>("again") {
        add_evaluated(&mut all, path, command)?;
    }
    let value = |id: &str| {
        all.iter()
            .find(|(arg, _)| arg.get_id() == id)
            .map(|(_, values)| values.first())
    };
    let names_pages = ["urls", "seeds", "files", "mirrors"]
        .iter()
        .any(|id| value(id).is_some());
    let is_retry = value("retry_failed").is_some();
    if (is_retry || (value("resume").is_some() && !names_pages))
        && let Some(dir) = value("output").flatten().cloned()
    {
        let saved = match is_retry {
            true => finished_command(dir.as_ref())?,
            false => unfinished_command(dir.as_ref())?,
        };
        let mut earlier = begun_with(saved, dir.as_ref(), command)?;
        // A finished crawl knows its seeds, and their list may be gone.
        earlier.retain(|(arg, _)| !(is_retry && arg.get_id() == "seeds"));
        // Only another secret takes the place of one.
        let has_secret =
            |(arg, values): &Given| values.iter().any(|value| holds_secret(arg, value));
        let is_replaced = |arg: &Arg| {
            all.iter()
                .any(|own| own.0 == *arg && (has_secret(own) || arg.get_id() != "header"))
        };
        let lacks = |(arg, values): &&Given| {
            values.iter().any(|value| value == WITHHELD) && !is_replaced(arg)
        };
        let withheld = earlier.iter().find(lacks).cloned();
        all.extend(under(command, earlier, &all));
        let is_piped = |(arg, values): &Given| arg.get_id() == "seeds" && values == &["-"];
        ensure!(
            is_retry || !all.iter().any(is_piped),
            "the run in {dir} read its seeds from standard input. Give its whole command again, with --resume"
        );

        if let Some((arg, _)) = withheld {
            bail!(
                "the run in {dir} began with a secret in {arg}, which is not stored. Give that again"
            );
        }
    }

    let at = args
        .iter()
        .position(|arg| arg == command.get_name())
        .map_or(args.len(), |at| at + 1);
    args.splice(
        at..at,
        all[typed_count..]
            .iter()
            .flat_map(spell)
            .map(OsString::from),
    );
    all.retain(|(arg, _)| {
        !["config", "output", "resume", "retry_failed"].contains(&arg.get_id().as_str())
    });
    for (arg, values) in &mut all {
        values
            .iter_mut()
            .filter(|value| holds_secret(arg, value))
            .for_each(|value| *value = WITHHELD.into());
    }
    Ok(Expanded {
        args,
        has_typed_secret,
        saved: std::iter::once(command.get_name().into())
            .chain(all.iter().flat_map(spell))
            .collect(),
    })
}

/// Adds the flags of the evaluation whose report is at `path`. Live pages have changed since, so its
/// recording takes the place of its seeds.
fn add_evaluated(all: &mut Vec<Given>, path: &Path, command: &Command) -> anyhow::Result<()> {
    let mut saved = EarlierEvaluation::read(path)?.evaluation.method.command;
    saved.retain(|word| !word.starts_with("--again="));
    if saved.iter().any(|word| word.starts_with("--seeds=")) {
        let recording = vec![
            "eval".into(),
            path.with_file_name("recording").display().to_string(),
        ];
        all.extend(under(
            command,
            begun_with(Some(recording), path, command)?,
            all,
        ));
    }
    all.extend(under(command, begun_with(Some(saved), path, command)?, all));
    Ok(())
}

fn begun_with(
    saved: Option<Vec<String>>,
    dir: &Path,
    command: &Command,
) -> anyhow::Result<Vec<Given>> {
    let Some(saved) = saved else {
        return Ok(Vec::new());
    };
    let name = saved.first().cloned().unwrap_or_default();
    ensure!(
        name == command.get_name(),
        "the run in {} is a {name}. Resume it with leanwarc {name}",
        dir.display()
    );
    let given = command.get_arguments().filter_map(|arg| {
        let flag = arg.get_long().map(|name| format!("--{name}"));
        let own = saved[1..].iter().filter(|word| {
            word.starts_with("--")
                .then(|| word.split('=').next())
                .flatten()
                == flag.as_deref()
        });
        let own: Vec<_> = own.collect();
        let values = own.iter().filter_map(|word| {
            if flag.is_some() {
                Some(word.split_once('=')?.1)
            } else {
                Some(word.as_str())
            }
        });
        (!own.is_empty()).then(|| (arg.clone(), values.map(String::from).collect()))
    });
    Ok(given.collect())
}
