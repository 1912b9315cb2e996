//! The rows of the report for scripts, for dropped records and for truncated ones.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::io;

use leanwarc_archive::{RecordType, Records, Tag, timestamp14};
use leanwarc_crawler::{RecordId, Recording};
use leanwarc_eval as eval;
use leanwarc_eval::Report;
use leanwarc_filters::Rule;

use crate::filter_check::drops::{Cause, Drops};
use crate::pages::results::ScriptKey;
use crate::pages::row::cut_because;
use crate::prune::table::{PrunedScript, ScriptTable};
use crate::report::ledger::Ledger;
use crate::report::script_sizer::ScriptSizer;
use crate::write::draft::Draft;

pub(crate) fn filtered(url: &str, rule: &Rule) -> eval::Filtered {
    eval::Filtered {
        url: url.into(),
        rule: rule.clone(),
    }
}

pub(crate) fn truncated_rows(recording: &Recording) -> io::Result<Vec<eval::Truncated>> {
    let mut rows = Vec::new();
    for found in recording.records().tagged(Tag::Truncated) {
        let (at, record) = found?;
        if record.is(RecordType::Response)
            && let Some((url, reason)) = record.target_uri().zip(cut_because(&record))
        {
            let page = recording.fetched_for(RecordId(at))?.map(Into::into);
            rows.push(eval::Truncated {
                url: url.into(),
                reason: reason.into(),
                bytes: record.payload.len,
                page,
            });
        }
    }
    Ok(rows)
}

/// Each script among the records that were `kept`, and each other one that was cut. Largest first.
pub(crate) fn script_rows(
    kept: &Records,
    scripts: Option<&ScriptTable>,
    sizer: &ScriptSizer,
) -> io::Result<Vec<eval::Script>> {
    let uncut = |key: ScriptKey, url: &str| {
        let size = sizer.gzipped(key.body)?;
        io::Result::Ok(eval::Script {
            url: url.into(),
            digest: key.body.digest.to_string(),
            inline: key.inline,
            before: size,
            after: size,
            cuts: 0,
            kept_whole: None,
        })
    };
    let mut rows = BTreeMap::new();
    for PrunedScript { key, url, edit } in scripts.into_iter().flat_map(ScriptTable::pruned) {
        rows.insert(
            key,
            eval::Script {
                after: sizer.gzipped(edit.body)?,
                cuts: edit.functions,
                ..uncut(key, url)?
            },
        );
    }
    for found in kept.tagged(Tag::Script) {
        let (_, record) = found?;
        let key = ScriptKey {
            body: record.payload,
            inline: false,
        };
        if let Entry::Vacant(row) = rows.entry(key) {
            let kept_whole = scripts
                .and_then(|scripts| scripts.why_whole(key.body))
                .map(Into::into);
            row.insert(eval::Script {
                kept_whole,
                ..uncut(key, record.target_uri().unwrap_or_default())?
            });
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.before));
    Ok(rows)
}

/// `sizes` are those of the records of `as_read`, which has the dropped ones too.
pub(crate) fn dropped_rows(
    drops: &Drops,
    as_read: &Draft,
    sizes: &[u64],
    recording: &Recording,
    sizer: &ScriptSizer,
) -> io::Result<Vec<eval::Dropped>> {
    let mut size_by_id = vec![0; sizes.len()];
    for (at, size) in sizes.iter().enumerate() {
        if let Some(id) = as_read.source(at) {
            size_by_id[id.0] = *size;
        }
    }
    let row = |(id, cause): (&RecordId, &Cause)| {
        let record = recording.record(*id)?;
        let request_size = recording
            .partner(*id)
            .map_or(0, |request| size_by_id[request.0]);
        Ok(eval::Dropped {
            filtered: filtered(record.target_uri().unwrap_or_default(), &cause.rule),
            timestamp: timestamp14(record.date().unwrap_or_default()),
            record_id: record.record_id().into(),
            bytes: sizer.gzipped(record.payload)?,
            stored_bytes: size_by_id[id.0] + request_size,
            loaded_by: cause.loaded_by.clone(),
        })
    };
    drops.iter().map(row).collect()
}

/// Tells each page which of the report's scripts and dropped records are its own.
pub(crate) fn link_pages(
    report: &mut Report,
    ledger: &Ledger,
    originals: &Records,
    drops: &Drops,
    scripts: Option<&ScriptTable>,
) -> io::Result<()> {
    let rows: HashMap<_, _> = report
        .scripts
        .iter()
        .map(|row| (row.digest.clone(), row.inline))
        .zip(0..)
        .collect();
    let mut link = |page: usize, key: ScriptKey| {
        if let Some(page) = report.pages.get_mut(page) {
            page.scripts
                .extend(rows.get(&(key.body.digest.to_string(), key.inline)));
        }
    };
    for found in originals.tagged(Tag::Script) {
        let (at, record) = found?;
        if !drops.contains_key(&RecordId(at)) {
            ledger.pages_of(RecordId(at)).for_each(|page| {
                link(
                    page,
                    ScriptKey {
                        body: record.payload,
                        inline: false,
                    },
                )
            });
        }
    }
    for (page, keys) in scripts
        .into_iter()
        .flat_map(ScriptTable::used_by_page)
        .enumerate()
    {
        keys.iter().for_each(|key| link(page, *key));
    }
    for page in &mut report.pages {
        page.scripts.sort_unstable();
        page.scripts.dedup();
    }
    for (row, id) in drops.keys().enumerate() {
        for page in ledger.pages_of(*id) {
            if let Some(page) = report.pages.get_mut(page) {
                page.dropped.push(row);
            }
        }
    }
    Ok(())
}
