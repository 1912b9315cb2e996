//! Writes the archive that pywb is to show.

use std::io;
use std::path::Path;

use leanwarc_archive::{Index, WarcWriter, index_line};
use leanwarc_crawler::Origin;

use crate::state::output::INDEX_NAME;
use crate::write::drafts::Decisions;

const WARC_NAME: &str = "trial.warc.gz";

/// Writes the captures of `origin` with `decisions` into `dir`, and their index. All of them go in,
/// since pywb may answer a request with a capture that no visit of ours was served.
pub(crate) fn write_collection(
    dir: &Path,
    origin: &Origin,
    decisions: &Decisions,
) -> io::Result<()> {
    let Origin {
        recording, store, ..
    } = origin;
    let draft = decisions.apply(recording)?;
    let mut warc = WarcWriter::create(&dir.join(WARC_NAME), Default::default())?;
    let mut index = Index::new(&dir.join(INDEX_NAME));
    for at in 0..draft.len() {
        let item = draft.item(at, recording)?;
        if item.record.is_response_or_resource() {
            let place = warc.write(&item.record, store)?;
            let request = item.request.as_ref();
            index.add(index_line(&item.record, request, WARC_NAME, place, store)?)?;
        }
    }
    warc.finish()?;
    index.finish()
}
