//! The report as tidy CSV tables: one row for each observation, and the same columns whatever was
//! measured.

use std::io;

use serde::Serialize;
use serde_json::{Value, json};

use crate::{Behaviour, Evaluation, Report};

/// The columns that say which page a row is of. `page` is its place in the report, from 0.
pub(crate) const PAGE: &str = "page url";
const STORED: &str = "bytes undeduped_bytes js_bytes";
pub(crate) const BEHAVIOUR: &str =
    "intact reached_removed new_errors other_text broke_off failed_requests new_failed_requests";

/// Text cannot break a line or start a formula. `TRUE` and `FALSE` are what both pandas and R take
/// for logical.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(is_so) => if *is_so { "TRUE" } else { "FALSE" }.into(),
        Value::String(text) => {
            let text = text.replace(char::is_control, " ");
            let is_formula = text
                .trim_start()
                .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
            if is_formula { format!("'{text}") } else { text }
        }
        other => other.to_string(),
    }
}

/// The fields of all `parts`. A later one's replace an earlier one's.
pub(crate) fn row<const N: usize>(parts: [Value; N]) -> Value {
    let fields = parts.into_iter().filter_map(|part| {
        if let Value::Object(fields) = part {
            Some(fields)
        } else {
            None
        }
    });
    fields.flatten().collect()
}

pub(crate) fn table(
    columns: &[&str],
    rows: impl IntoIterator<Item = impl Serialize>,
) -> io::Result<Vec<u8>> {
    let columns = columns.join(" ");
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(columns.split(' '))?;
    for row in rows {
        let row = serde_json::to_value(row)?;
        csv.write_record(columns.split(' ').map(|column| cell(&row[column])))?;
    }
    csv.into_inner().map_err(|fault| fault.into_error())
}

/// Fourteen digits would be read as a number.
fn iso_date(timestamp: &str) -> Option<String> {
    let parts = [0..4, 4..6, 6..8, 8..10, 10..12, 12..14].map(|range| timestamp.get(range));
    let [
        Some(year),
        Some(month),
        Some(day),
        Some(hour),
        Some(minute),
        Some(second),
    ] = parts
    else {
        return None;
    };
    Some(format!("{year}-{month}-{day}T{hour}:{minute}:{second}Z"))
}

pub(crate) fn behaviour(visit: &Behaviour) -> Value {
    json!({
        "intact": visit.is_intact(),
        "reached_removed": visit.reached_removed,
        "new_errors": visit.new_errors.len(),
        "other_text": visit.text_difference.is_some(),
        "broke_off": visit.broke_off.is_some(),
        "failed_requests": visit.failed_requests,
        "new_failed_requests": visit.new_failed_requests.len(),
    })
}

type Tables = Vec<(&'static str, io::Result<Vec<u8>>)>;

impl Report {
    /// The name and the bytes of each table of an evaluation.
    pub fn to_csv(&self) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
        let Some(evaluation) = &self.evaluation else {
            return Ok(Vec::new());
        };
        let groups = [
            self.run_tables(evaluation),
            self.cost_tables(evaluation),
            self.fidelity_tables(evaluation),
        ];
        groups
            .into_iter()
            .flatten()
            .map(|(name, table)| Ok((name, table?)))
            .collect()
    }

    pub(crate) fn key(&self, page: usize) -> Value {
        json!({"page": page, "url": self.pages[page].url})
    }

    fn run_tables(&self, evaluation: &Evaluation) -> Tables {
        let pages = self.pages.iter().zip(&evaluation.pages).enumerate().map(|(at, (page, scores))| {
            let blocked = page.blocked.len();
            let missing = page.missing.len();
            let alarms = scores.alarms.len();
            let more =
                json!({"date": iso_date(&page.timestamp), "blocked": blocked, "missing": missing, "alarms": alarms, "ended_early": page.has_ended_early()});
            row([json!(page), more, self.key(at)])
        });
        let dropped = self
            .dropped
            .iter()
            .map(|record| row([json!(record), json!({"date": iso_date(&record.timestamp)})]));
        vec![
            (
                "pages",
                table(
                    &[
                        PAGE,
                        "site date title http_status status reason blocked missing alarms ended_early",
                    ],
                    pages,
                ),
            ),
            (
                "unmeasured",
                table(&[PAGE, "measure reason is_failure"], &evaluation.unmeasured),
            ),
            (
                "scripts",
                table(
                    &["url digest inline before after cuts kept_whole"],
                    &self.scripts,
                ),
            ),
            (
                "dropped",
                table(
                    &["url date category list rule loaded_by bytes stored_bytes"],
                    dropped,
                ),
            ),
            (
                "rules",
                table(
                    &["category list rule records bytes loaded_records loaded_bytes"],
                    &self.storage.by_rule,
                ),
            ),
            (
                "categories",
                table(
                    &["category records bytes loaded_records loaded_bytes"],
                    &self.storage.by_category,
                ),
            ),
        ]
    }

    fn cost_tables(&self, evaluation: &Evaluation) -> Tables {
        let arms = || {
            evaluation
                .storage
                .iter()
                .map(|storage| (storage.arm, &storage.stored))
        };
        let totals = arms().map(|(arm, stored)| row([json!({"arm": arm}), json!(stored.total)]));
        let types = arms().flat_map(|(arm, stored)| {
            stored
                .by_type
                .iter()
                .map(move |(kind, stored)| row([json!({"arm": arm, "type": kind}), json!(stored)]))
        });
        let sites = arms().flat_map(|(arm, stored)| {
            stored
                .by_site
                .iter()
                .map(move |(site, stored)| row([json!({"arm": arm, "site": site}), json!(stored)]))
        });
        let pages =
            arms().flat_map(|(arm, stored)| {
                stored.by_page.iter().enumerate().map(move |(at, stored)| {
                    row([json!({"arm": arm}), self.key(at), json!(stored)])
                })
            });
        let trials = evaluation.trials.iter().map(|trial| {
            row([
                json!(trial),
                json!({"round": trial.repeat, "pages_a_minute": trial.pages_a_minute()}),
            ])
        });
        let stages = evaluation
            .stages
            .iter()
            .map(|stage| row([json!(stage), json!(stage.cost)]));
        vec![
            ("storage", table(&["arm", STORED], totals)),
            ("storage_by_type", table(&["arm type", STORED], types)),
            ("storage_by_site", table(&["arm site", STORED], sites)),
            ("storage_by_page", table(&["arm", PAGE, STORED], pages)),
            // `repeat` is a reserved word in R.
            (
                "throughput",
                table(
                    &[
                        "arm round pages failed_pages seconds pages_a_minute cpu_seconds requests fetched_bytes other_load",
                    ],
                    trials,
                ),
            ),
            (
                "storage_by_snapshots",
                table(
                    &["arm snapshots undeduped_bytes bytes packed_bytes"],
                    &evaluation.storage_by_snapshots,
                ),
            ),
            ("stages", table(&["stage seconds cpu_seconds"], stages)),
        ]
    }

    fn fidelity_tables(&self, evaluation: &Evaluation) -> Tables {
        let pages = || evaluation.pages.iter().enumerate();
        let screenshots = pages().flat_map(|(at, page)| {
            page.screenshots.iter().map(move |shot| {
                row([
                    self.key(at),
                    json!(shot),
                    json!({"differs": shot.score.differs()}),
                ])
            })
        });
        let visits = || {
            pages().flat_map(|(at, page)| page.visits.iter().map(move |visit| (at, visit))).map(|(at, visit)| {
                let which = json!({"comparison": visit.comparison, "visit": visit.visit, "device": visit.device});
                (row([self.key(at), which]), visit)
            })
        };
        let elements = visits().flat_map(|(key, visit)| {
            let changes = [
                ("missing", &visit.layout.missing_elements),
                ("moved", &visit.layout.moved_elements),
            ];
            let named = changes.into_iter().flat_map(|(change, elements)| {
                elements.iter().map(move |element| (change, element))
            });
            named.map(move |(change, element)| {
                row([key.clone(), json!({"change": change}), json!(element)])
            })
        });
        let switches = pages().flat_map(|(at, page)| {
            page.switches
                .iter()
                .map(move |switch| row([self.key(at), json!(switch), behaviour(&switch.behaviour)]))
        });
        let visit = "comparison visit device";
        let layout = "elements set_aside moments differing_moments missing_at_load moved_at_load missing moved added";
        vec![
            (
                "screenshots",
                table(
                    &[PAGE, "comparison changed ssim pixels_beyond_noise differs"],
                    screenshots,
                ),
            ),
            (
                "layout",
                table(
                    &[PAGE, visit, layout],
                    visits().map(|(key, visit)| row([key, json!(visit.layout)])),
                ),
            ),
            (
                "elements",
                table(&[PAGE, visit, "change name step count"], elements),
            ),
            (
                "behaviour",
                table(
                    &[PAGE, visit, BEHAVIOUR],
                    visits().map(|(key, visit)| row([key, behaviour(&visit.behaviour)])),
                ),
            ),
            (
                "switches",
                table(&[PAGE, "pins matching", BEHAVIOUR], switches),
            ),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let cells = [
            json!("=1+1"),
            json!("\t@SUM(A1)"),
            json!("a,\"b\"\r\nc"),
            json!(-1.5),
            json!(null),
            json!(true),
        ];
        let csv = table(
            &["n cell"],
            cells.iter().map(|cell| json!({"n": 1, "cell": cell})),
        )
        .unwrap();
        assert_eq!(
            String::from_utf8(csv).unwrap(),
            "n,cell\n1,'=1+1\n1,' @SUM(A1)\n1,\"a,\"\"b\"\"  c\"\n1,-1.5\n1,\n1,TRUE\n"
        );
    }
}
