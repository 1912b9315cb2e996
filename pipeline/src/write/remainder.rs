//! Writes what the archive lacks of the records and the files that it was made from.

use std::io;

use fs_err::File;
use leanwarc_archive::{MediaKind, Record, Records, RemainderWriter, is_signed_package};
use leanwarc_crawler::RecordId;

use crate::context::progress::Progress;
use crate::error::Error;
use crate::filter_check::drops::Drops;
use crate::read::names::InputFile;
use crate::write::drafts::Drafts;
use crate::write::sink::FinishedSink;

/// Sorting by this puts the builds of one library or tracker side by side, whichever site has them.
fn likeness(record: &Record) -> (bool, String, String) {
    let is_script = record.media_kind() == MediaKind::Script;
    let Some(url) = record.url() else {
        return Default::default();
    };
    let file = url.path().rsplit('/').next().unwrap_or_default();
    let word = file.chars().take_while(char::is_ascii_alphabetic);
    let host = url.host_str().unwrap_or_default();
    (is_script, word.collect(), host.into())
}

/// Starts a remainder with all that it needs to give back the original records.
pub(crate) fn start_remainder(
    file: File,
    drafts: &Drafts,
    drops: &Drops,
    sink: &FinishedSink,
) -> io::Result<RemainderWriter> {
    let originals = &drafts.originals;
    let mut remainder = RemainderWriter::new(file, &drafts.finished.draft.records)?;
    let patches = &drafts.finished.patches;
    let altered = patches
        .iter()
        .map(|(base, patch)| (patch.source, Some(base)));
    let mut lacking = Vec::new();
    for (id, base) in altered.chain(drops.keys().map(|id| (*id, None))) {
        lacking.push((likeness(&originals.read(id.0)?), id, base));
    }
    lacking.sort();
    for (_, id, base) in lacking {
        let original = originals.read(id.0)?;
        let Some(base) = base else {
            remainder.add_dropped(&original)?;
            continue;
        };
        let cuts = originals.store().load(patches[base].cuts)?;
        let changes = cuts.iter().map(|cut| {
            let range = cut.span.start.0.into()..cut.span.end.0.into();
            (range, cut.stub.len() as u64)
        });
        remainder.add_original(original.payload, *base, changes)?;
    }
    for found in originals.scan() {
        let (at, record) = found?;
        remainder.add_record(&record, sink.forms.of(RecordId(at))?.as_ref())?;
    }
    Ok(remainder)
}

/// Adds the `inputs` as files if the run is to give those back, and else notes the signatures that
/// it will not.
pub(crate) fn add_inputs(
    remainder: &mut RemainderWriter,
    inputs: &[InputFile],
    originals: &Records,
    is_per_file: bool,
    progress: &dyn Progress,
) -> Result<(), Error> {
    if !is_per_file {
        for input in inputs.iter().filter(|input| is_signed_package(&input.path)) {
            progress.warn(&format!(
                "{} is signed, and restoring will give back its records without that. \
                 With --per-file it gives back the file itself",
                input.path.display()
            ));
            remainder.add_lost_signature(&input.name)?;
        }
        return Ok(());
    }
    progress.stage("Indexing the input files", inputs.len(), "files");
    for input in inputs {
        if !input.path.is_file() {
            return Err(Error::InputGone(input.path.clone()));
        }
        remainder.add_file(&input.path, &input.name, originals, input.records.clone())?;
        progress.step();
    }
    Ok(())
}
