//! What each filter rule, and each category of rules, has saved.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Dropped;

/// The records that a rule or a category has dropped, and their bytes on disk.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RuleSaving {
    /// The category.
    pub category: String,
    /// The rule's list. A category has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<String>,
    /// The rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The responses that it matches.
    pub records: usize,
    /// Their bytes.
    pub bytes: u64,
    /// The responses that only those would have loaded.
    pub loaded_records: usize,
    /// Their bytes.
    pub loaded_bytes: u64,
}

/// The largest first.
pub fn savings_by_rule(dropped: &[Dropped]) -> Vec<RuleSaving> {
    group(dropped, true)
}

/// The largest first.
pub fn savings_by_category(dropped: &[Dropped]) -> Vec<RuleSaving> {
    group(dropped, false)
}

fn group(dropped: &[Dropped], by_rule: bool) -> Vec<RuleSaving> {
    let mut rows = BTreeMap::new();
    for Dropped { filtered, stored_bytes, loaded_by, .. } in dropped {
        let (list, rule) = by_rule.then_some((&filtered.list, &filtered.rule)).unzip();
        let row = rows.entry((&filtered.category, list, rule)).or_insert_with(|| RuleSaving {
            category: filtered.category.clone(),
            list: list.cloned(),
            rule: rule.cloned(),
            ..RuleSaving::default()
        });
        let (records, bytes) = match loaded_by {
            Some(_) => (&mut row.loaded_records, &mut row.loaded_bytes),
            None => (&mut row.records, &mut row.bytes),
        };
        *records += 1;
        *bytes += stored_bytes;
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.bytes + row.loaded_bytes));
    rows
}
