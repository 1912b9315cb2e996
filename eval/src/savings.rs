//! What each filter rule, and each category of rules, has saved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Dropped;

/// The records that a rule or a category has dropped, and their bytes on disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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

/// What each category has dropped, or each rule if `by_rule`. The largest comes first.
pub fn savings(dropped: &[Dropped], by_rule: bool) -> Vec<RuleSaving> {
    summed(dropped.iter().map(
        |Dropped {
             filtered,
             stored_bytes,
             loaded_by,
             ..
         }| {
            let (list, rule) = by_rule
                .then(|| (filtered.rule.list.clone(), filtered.rule.rule.clone()))
                .unzip();
            let row = RuleSaving {
                category: filtered.rule.category.clone(),
                list,
                rule,
                ..RuleSaving::default()
            };
            match loaded_by {
                Some(_) => RuleSaving {
                    loaded_records: 1,
                    loaded_bytes: *stored_bytes,
                    ..row
                },
                None => RuleSaving {
                    records: 1,
                    bytes: *stored_bytes,
                    ..row
                },
            }
        },
    ))
}

/// One row for each rule or category, the largest first.
pub(crate) fn summed(all: impl Iterator<Item = RuleSaving>) -> Vec<RuleSaving> {
    let mut rows = BTreeMap::<_, RuleSaving>::new();
    for row in all {
        let add = |sum: &mut RuleSaving| {
            (sum.records, sum.bytes) = (sum.records + row.records, sum.bytes + row.bytes);
            sum.loaded_records += row.loaded_records;
            sum.loaded_bytes += row.loaded_bytes;
        };
        rows.entry((row.category.clone(), row.list.clone(), row.rule.clone()))
            .and_modify(add)
            .or_insert(row);
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.bytes + row.loaded_bytes));
    rows
}
