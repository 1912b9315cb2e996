//! The start of pruning: the table of scripts, with those marked that have to stay whole.

use std::io;

use leanwarc_crawler::RecordId;

use crate::context::options::Level;
use crate::context::run_context::RunContext;
use crate::pages::table::PageTable;
use crate::pages::unseen::hold_back_unseen;
use crate::prune::known::KnownFunctions;
use crate::prune::outlines::Outlines;
use crate::prune::table::ScriptTable;
use crate::prune::whole::keep_forbidden_whole;

/// The scripts of `pages`, before anything is cut. One whose record `is_written` already stays whole.
pub(crate) fn gather_scripts(
    run: &RunContext,
    level: Level,
    (outlines, known): (Outlines, KnownFunctions),
    pages: &mut PageTable,
    is_written: impl Fn(RecordId) -> bool,
) -> io::Result<ScriptTable> {
    hold_back_unseen(pages, run.origin())?;
    let mut scripts = ScriptTable::new((level, run.effort), outlines, known, pages, run.store());
    keep_forbidden_whole(&mut scripts, pages, run, is_written)?;
    Ok(scripts)
}
