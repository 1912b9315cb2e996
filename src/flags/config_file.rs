//! The flags in a TOML file.

use std::path::Path;

use anyhow::{anyhow, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};
use toml::{Table, Value};

use crate::flags::config::{Given, spell};
use crate::flags::text::read_text;

pub fn read_file(path: &Path, command: &Command, cli: &Command) -> anyhow::Result<Vec<Given>> {
    let name = path.display();
    let text = read_text(path)?;
    let all: Table = text
        .parse()
        .map_err(|cause| anyhow!("{name} is not valid TOML: {cause}"))?;
    let mut flags = Table::new();
    let mut own = Table::new();
    let mut faults = Vec::new();
    for (key, value) in all {
        match value {
            Value::Table(table) if key.eq_ignore_ascii_case(command.get_name()) => own = table,
            Value::Table(_) if cli.find_subcommand(key.to_lowercase()).is_some() => {}
            Value::Table(_) => {
                let advice = advice(
                    &key,
                    cli.get_subcommands()
                        .map(|command| command.get_name().into()),
                );
                faults.push((
                    line_of(&key, &text),
                    format!("[{key}] is no command of leanwarc. {advice}"),
                ));
            }
            value => drop(flags.insert(key, value)),
        }
    }
    let mut given = Vec::<Given>::new();
    for (key, value) in flags.iter().chain(&own) {
        given.retain(|(arg, _)| key_of(arg) != flag_of(key, value));
        match read_entry(key, value, command) {
            Ok(entry) => given.extend(entry),
            Err(fault) => faults.push((line_of(key, &text), fault)),
        }
    }
    faults.sort();
    let told = faults.iter().map(|(line, fault)| {
        format!(
            "{name}{}: {fault}",
            line.map(|line| format!(" line {line}")).unwrap_or_default()
        )
    });
    ensure!(faults.is_empty(), Vec::from_iter(told).join("\n"));
    Ok(given)
}

fn line_of(key: &str, text: &str) -> Option<usize> {
    let is_its = |line: &str| {
        line.split(['=', ']'])
            .next()
            .is_some_and(|start| start.trim_matches([' ', '\t', '[', '"', '\'']) == key)
    };
    text.lines().position(is_its).map(|at| at + 1)
}

fn advice(wanted: &str, known: impl Iterator<Item = String>) -> String {
    let nearest = known.min_by_key(|known| strsim::damerau_levenshtein(known, wanted));
    let hint = nearest.filter(|known| strsim::normalized_damerau_levenshtein(known, wanted) >= 0.5);
    hint.map_or_else(
        || "Its --help lists them".into(),
        |known| format!("Did you mean {known:?}?"),
    )
}

fn key_of(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).into()
}

fn flag_of(key: &str, value: &Value) -> String {
    let flag = key
        .trim()
        .trim_start_matches('-')
        .to_lowercase()
        .replace(['_', ' '], "-");
    if flag == "seeds" && value.is_array() {
        "urls".into()
    } else {
        flag
    }
}

/// `None` for a switch that is off, and for an empty list.
fn read_entry(key: &str, value: &Value, command: &Command) -> Result<Option<Given>, String> {
    let wanted = flag_of(key, value);
    let known = || {
        command
            .get_arguments()
            .filter(|arg| !["config", "help"].contains(&arg.get_id().as_str()))
    };
    let Some(arg) = known().find(|arg| key_of(arg) == wanted) else {
        let advice = advice(&wanted, known().map(key_of));
        return Err(format!(
            "{key:?} is no flag of leanwarc {}. {advice}",
            command.get_name()
        ));
    };
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => Err(format!(
            "{key:?} takes text or a number, not {}",
            value.type_str()
        )),
    };
    let values: Vec<_> = match (arg.get_action(), value) {
        (ArgAction::SetTrue, Value::Boolean(is_on)) => {
            return Ok(is_on.then(|| (arg.clone(), Vec::new())));
        }
        (ArgAction::SetTrue, _) => {
            return Err(format!("{key:?} takes true or false, without quotes"));
        }
        (ArgAction::Append, Value::Array(items)) => {
            items.iter().map(text).collect::<Result<_, _>>()?
        }
        (_, value) => vec![text(value)?],
    };
    let values: Vec<_> = values
        .into_iter()
        .map(|value| checked(value, arg, command))
        .collect::<Result<_, _>>()?;
    Ok((!values.is_empty()).then(|| (arg.clone(), values)))
}

/// A value as its flag takes it. Left to the command line's parser, only the first bad one would be
/// named, and not its line.
fn checked(value: String, arg: &Arg, command: &Command) -> Result<String, String> {
    let choice = arg
        .get_possible_values()
        .into_iter()
        .find(|choice| choice.matches(value.trim(), true));
    let value = choice.map_or(value, |choice| choice.get_name().into());
    let words = spell(&(arg.clone(), vec![value.clone()]));
    match command
        .clone()
        .ignore_errors(false)
        .no_binary_name(true)
        .try_get_matches_from(words)
    {
        Err(fault)
            if matches!(
                fault.kind(),
                ErrorKind::InvalidValue | ErrorKind::ValueValidation
            ) =>
        {
            let text = fault.to_string();
            let cause = text
                .trim_start_matches("error: ")
                .split("\n\nFor more")
                .next()
                .unwrap_or_default();
            Err(Vec::from_iter(cause.split_whitespace()).join(" "))
        }
        _ => Ok(value),
    }
}
