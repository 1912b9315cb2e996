//! The command `convert`.

use leanwarc_eval::Bytes;
use leanwarc_pipeline::{Reading, convert};

use crate::flags::finished::ConvertFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

pub fn execute(flags: ConvertFlags, reading: Reading, terminal: Terminal) -> anyhow::Result<Exit> {
    let ConvertFlags {
        input,
        mirror,
        output,
        packing,
    } = flags;
    let done = convert(
        input.as_deref(),
        &mirror.mirrors,
        &output,
        reading,
        &packing.writing(),
        &terminal,
    )?;
    drop(terminal);
    say(format!(
        "Wrote {} records to {}: {} -> {}.",
        done.records,
        output.display(),
        Bytes(done.before),
        Bytes(done.after)
    ));
    Ok(Exit::done(done.is_damaged))
}
