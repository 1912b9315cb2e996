//! Works out what each stage saves, by weighing the drafts of the archive.

use std::collections::BTreeMap;
use std::io;

use leanwarc_crawler::Origin;
use leanwarc_eval::{Breakdown, Change, Report, Size, Storage, savings};

use crate::report::ledger::{Ledger, Weighed};
use crate::report::record_rows::dropped_rows;
use crate::report::script_sizer::ScriptSizer;
use crate::write::archive::WrittenArchive;
use crate::write::drafts::{AS_READ, FILTERED};

/// A size after each stage: as read, filtered, pruned, finished, and as written beside an earlier
/// run.
fn size([before, filtered, pruned, finished, after]: [u64; 5], is_live: bool) -> Size {
    let less = |from: u64, to: u64| from as i64 - to as i64;
    Size {
        // What a crawl drops, it fetched only to check a filter.
        before: if is_live { filtered } else { before },
        after,
        removed_by_filtering: (!is_live).then(|| less(before, filtered)),
        removed_by_pruning: less(filtered, pruned),
        added: less(finished, pruned),
        removed_by_earlier_run: less(finished, after),
    }
}

/// Gives each type of resource and each page its bytes.
pub(crate) fn set_shares(report: &mut Report, before: &Breakdown, after: &Breakdown) {
    let bytes = |all: &Breakdown, kind| all.by_type.get(kind).map_or(0, |stored| stored.bytes);
    let types = before.by_type.keys().chain(after.by_type.keys());
    report.storage.by_type = types
        .map(|kind| {
            (
                *kind,
                Change {
                    before: bytes(before, kind),
                    after: bytes(after, kind),
                },
            )
        })
        .collect();
    for (page, (before, after)) in report
        .pages
        .iter_mut()
        .zip(before.by_page.iter().zip(&after.by_page))
    {
        page.total_bytes = Change {
            before: before.bytes,
            after: after.bytes,
        };
        page.js_bytes = Change {
            before: before.js_bytes,
            after: after.js_bytes,
        };
    }
}

/// The sizes of a run.
pub(crate) struct Sizes {
    pub storage: Storage,
    pub dropped: Vec<leanwarc_eval::Dropped>,
    pub before: Breakdown,
    pub after: Breakdown,
}

/// `explored_from` is the ID of the first record that a crawl has fetched after its first visits.
pub(crate) fn measure(
    written: &WrittenArchive,
    origin: &Origin,
    ledger: &Ledger,
    sizer: &ScriptSizer,
    explored_from: Option<usize>,
) -> io::Result<Sizes> {
    let WrittenArchive {
        decisions,
        drafts,
        in_shards,
        sink,
        remainder_bytes,
    } = written;
    let after = ledger.tally(&Weighed::written(sink), sizer)?;
    let mut before = after.clone();
    let mut dropped = Vec::new();
    let mut total = [0; 5];
    let mut scripts = [0; 5];
    let baseline = if origin.is_live() { FILTERED } else { AS_READ };
    for (stage, (draft, elsewhere)) in drafts.all().into_iter().zip(in_shards).enumerate() {
        let sizes = &sink.weigh(draft, elsewhere)?;
        total[stage] = sink.overhead + sizes.iter().sum::<u64>();
        if sink.is_same_as(draft, elsewhere) {
            scripts[stage] = after.total.js_bytes;
            continue;
        }
        scripts[stage] = sizer.total(&draft.records, elsewhere)?;
        if stage == AS_READ {
            dropped = dropped_rows(&decisions.drops, draft, sizes, &origin.recording, sizer)?;
        }
        if stage == baseline {
            let weighed = Weighed {
                draft,
                sizes,
                undeduped_sizes: sizes,
                overhead: sink.overhead,
                elsewhere,
            };
            before = ledger.tally(&weighed, sizer)?;
        }
    }
    for file in &sink.files {
        total[4] += file.metadata()?.len();
    }
    scripts[4] = after.total.js_bytes;
    let draft = drafts.all()[baseline];
    let is_as_written = sink.revisits_made == 0 && sink.is_same_as(draft, &in_shards[baseline]);
    let with_repeats = if is_as_written {
        &sink.sizes
    } else {
        &sink.weigh_with_repeats(draft)?
    };
    let added_by_exploring = explored_from.map(|start| {
        let is_explored = |at: &usize| {
            draft
                .source(*at)
                .is_some_and(|id| (start..origin.recording.count()).contains(&id.0))
        };
        (0..draft.len())
            .filter(is_explored)
            .map(|at| with_repeats[at])
            .sum()
    });
    let storage = Storage {
        input_bytes: None,
        removed_by_deduplication: Some(
            (sink.overhead + with_repeats.iter().sum::<u64>()) as i64 - total[baseline] as i64,
        ),
        added_by_exploring,
        earlier_runs: None,
        total_bytes: size(total, origin.is_live()),
        js_bytes: size(scripts, origin.is_live()),
        remainder_bytes: *remainder_bytes,
        by_type: BTreeMap::new(),
        by_rule: savings(&dropped, true),
        by_category: savings(&dropped, false),
    };
    Ok(Sizes {
        storage,
        dropped,
        before,
        after,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crawl_claims_no_saving_for_what_it_fetched_only_to_check_a_filter() {
        let stages = [100, 70, 50, 55, 20];
        let reduced = size(stages, false);
        let crawled = size(stages, true);
        assert_eq!(
            (reduced.before, reduced.removed_by_filtering),
            (100, Some(30))
        );
        assert_eq!((crawled.before, crawled.removed_by_filtering), (70, None));
        assert_eq!(
            (
                crawled.removed_by_pruning,
                crawled.added,
                crawled.removed_by_earlier_run
            ),
            (20, 5, 35)
        );
    }
}
