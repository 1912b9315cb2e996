//! The `leanwarc` program: it parses flags, wires the crates together, and prints.

mod commands;
mod flags;
mod ui;

use std::process::ExitCode;

use clap::Parser;
use leanwarc_pipeline::Reading;
use serde_json::json;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::prelude::*;

use crate::commands::dispatch::execute;
use crate::flags::cli::{Cli, Command};
use crate::flags::{config, units};
use crate::ui::exit::Exit;
use crate::ui::signals::unless_interrupted;
use crate::ui::terminal::{LogFormat, Terminal};

/// With glibc's, the aligned buffers of each gzip member leave holes that add up to 170 kB a page.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let expanded = match config::expand(std::env::args_os().collect()) {
        Ok(expanded) => expanded,
        Err(error) => {
            LogFormat::Text.tell("error", &error.to_string());
            return ExitCode::from(Exit::BadUsage as u8);
        }
    };
    let command = Cli::parse_from(expanded.args).command;
    let format = command
        .folder_flags()
        .map(|run| run.log_format)
        .unwrap_or_default();
    if let Some(misuse) = command.misuse() {
        format.tell("error", misuse);
        return ExitCode::from(Exit::BadUsage as u8);
    }
    let limit = std::env::var("LEANWARC_MAX_UNPACKED").ok();
    let reading = match limit.map(|size| units::parse_size(&size)).transpose() {
        Ok(max_unpacked) => Reading { max_unpacked },
        Err(advice) => {
            format.tell(
                "error",
                &format!("LEANWARC_MAX_UNPACKED is no size: {advice}"),
            );
            return ExitCode::from(Exit::BadUsage as u8);
        }
    };
    if let Some(targets) = std::env::var("LEANWARC_LOG")
        .ok()
        .and_then(|levels| levels.parse::<Targets>().ok())
    {
        tracing_subscriber::registry()
            .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
            .with(targets)
            // The libraries beneath our client see secrets.
            .with(filter_fn(|event| event.target().starts_with("leanwarc")))
            .init();
    }
    let outcome = match command {
        Command::ParseScript => leanwarc_js_prune::serve_parser()
            .map(|()| Exit::Done)
            .map_err(Into::into),
        command => until_interrupted(command, expanded.saved, reading, format),
    };
    let exit = outcome.unwrap_or_else(|error| {
        format.tell("error", &error.to_string());
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

#[tokio::main]
async fn until_interrupted(
    command: Command,
    saved: Vec<String>,
    reading: Reading,
    format: LogFormat,
) -> anyhow::Result<Exit> {
    let is_server = matches!(command, Command::Replay(_));
    let is_resumable = command.folder_flags().is_some();
    let is_retry = command.is_retry();
    let interrupted = move || {
        let message = if is_retry {
            "Interrupted. Give the same command again to go on from here."
        } else if is_resumable {
            "Interrupted. Add --resume to go on from here."
        } else {
            "Interrupted."
        };
        format.log(
            "interrupted",
            if is_server { "" } else { message },
            json!({"message": message}),
        );
        if is_server {
            Exit::Done
        } else {
            Exit::Interrupted
        }
    };
    let give_up = move || {
        leanwarc_pipeline::remove_scraps();
        leanwarc_browser::exit_now(interrupted() as i32)
    };
    let outcome = unless_interrupted(
        execute(command, saved, reading, Terminal::new(format)),
        give_up,
    )
    .await?;
    outcome.unwrap_or_else(|| Ok(interrupted()))
}
