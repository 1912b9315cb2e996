//! The command `pack`, and the flag `--pack`.

use std::path::{Path, PathBuf};

use leanwarc_archive::{BodyKind, Effort, KindSizes};
use leanwarc_eval::{Bytes, Size};
use leanwarc_pipeline::{Packed, Packing, Reading, pack, size_on_disk};

use crate::flags::pack::PackFlags;
use crate::ui::exit::Exit;
use crate::ui::terminal::{Terminal, say};

pub fn execute(flags: PackFlags, reading: Reading, terminal: Terminal) -> anyhow::Result<Exit> {
    let effort = if flags.keep_images {
        Effort::KeepImages
    } else {
        Effort::Full
    };
    add(
        &flags.inputs,
        &flags.output,
        Packing {
            effort,
            shard: flags.shard,
            reading,
        },
        terminal,
    )
}

/// Adds the run in `dir`, which has ended with `exit`, to a `store` if there is one.
pub fn after_run(
    exit: Exit,
    dir: &Path,
    store: Option<&Path>,
    reading: Reading,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let Some(store) = store else {
        return Ok(exit);
    };
    let packing = Packing {
        effort: Effort::Full,
        shard: None,
        reading,
    };
    let packed = add(&[dir.into()], store, packing, terminal)?;
    Ok(if packed == Exit::Done { exit } else { packed })
}

fn add(
    inputs: &[PathBuf],
    store: &Path,
    packing: Packing,
    terminal: Terminal,
) -> anyhow::Result<Exit> {
    let done = pack(inputs, store, packing, &terminal)?;
    drop(terminal);
    if done.added > 0 {
        say(table(&done));
    }
    let present = if done.present > 0 {
        format!(" It had {} already.", done.present)
    } else {
        String::new()
    };
    say(format!(
        "Files added to {}: {}.{present} It now takes {}.",
        store.display(),
        done.added,
        Bytes(size_on_disk(store))
    ));
    Ok(Exit::done(done.has_failures))
}

fn table(done: &Packed) -> String {
    let row = |name: &str, sizes: KindSizes| {
        let change = Size {
            before: sizes.deduplicated,
            after: sizes.stored,
            ..Size::default()
        };
        let change = if sizes.deduplicated > 0 {
            change.change()
        } else {
            String::new()
        };
        let [input, deduplicated, stored] =
            [sizes.input, sizes.deduplicated, sizes.stored].map(Bytes);
        format!("{name:16} {input:>9} {deduplicated:>13} {stored:>9}  {change}")
            .trim_end()
            .to_owned()
    };
    let name = |kind| match kind {
        BodyKind::Script => "Scripts",
        BodyKind::Text => "Other text",
        BodyKind::Jpeg => "JPEG",
        BodyKind::Png => "PNG",
        BodyKind::Other => "Other bodies",
        BodyKind::Headers => "Headers",
        BodyKind::Index => "Index and parity",
    };
    let mut lines = vec![format!(
        "{:16} {:>9} {:>13} {:>9}",
        "", "Inputs", "Deduplicated", "Store"
    )];
    lines.extend(
        done.sizes
            .0
            .iter()
            .map(|(kind, sizes)| row(name(*kind), *sizes)),
    );
    lines.push(row("All", done.sizes.total()));
    lines.join("\n")
}
