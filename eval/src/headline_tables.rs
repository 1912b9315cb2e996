//! The headline of an evaluation as CSV, as LaTeX and as text.

use std::io;

use serde_json::json;

use crate::tables::{BEHAVIOUR, PAGE, behaviour, row, table};
use crate::{ArmFigures, Estimate, Evaluation, Headline, MeasuredArm, Report};

/// One headline figure.
struct Column {
    /// Its name in JSON and in CSV.
    name: &'static str,
    /// Its heading, in two lines.
    heading: [&'static str; 2],
    is_share: bool,
    of: fn(&ArmFigures) -> Option<Estimate>,
}

#[rustfmt::skip]
const COLUMNS: [Column; 12] = [
    Column { name: "saving", heading: ["All bytes", "saved"], is_share: true, of: |arm| arm.saving },
    Column { name: "net_saving", heading: ["Net of", "remainder"], is_share: true, of: |arm| arm.net_saving },
    Column { name: "js_saving", heading: ["Scripts", "saved"], is_share: true, of: |arm| arm.js_saving },
    Column { name: "js_functions", heading: ["Functions", "removed"], is_share: true, of: |arm| arm.js_functions },
    Column { name: "js_white_space", heading: ["Spaces", "removed"], is_share: true, of: |arm| arm.js_white_space },
    Column { name: "intact", heading: ["Intact", "visits"], is_share: true, of: |arm| arm.intact },
    Column { name: "same_layout", heading: ["Same", "layout"], is_share: true, of: |arm| arm.same_layout },
    Column { name: "same_screenshot", heading: ["Same", "picture"], is_share: true, of: |arm| arm.same_screenshot },
    Column { name: "ssim", heading: ["Mean", "SSIM"], is_share: false, of: |arm| arm.ssim },
    Column { name: "cpu_seconds_a_page", heading: ["CPU s", "a page"], is_share: false, of: |arm| arm.cpu_seconds_a_page },
    Column { name: "pages_a_minute", heading: ["Pages a", "minute"], is_share: false, of: |arm| arm.pages_a_minute },
    Column { name: "relative_speed", heading: ["Relative", "speed"], is_share: false, of: |arm| arm.relative_speed },
];

impl Column {
    /// A share in per cent, and any other figure with three digits that count.
    fn number(&self, value: f64) -> String {
        if self.is_share {
            // Adding zero takes the sign from a share that is rounded to nothing.
            return format!("{:.1}", (value * 1000.0).round() / 10.0 + 0.0);
        }
        let decimals = 2.0 - value.abs().max(0.001).log10().floor();
        format!("{value:.*}", decimals.max(0.0) as usize)
    }

    fn value(&self, arm: &ArmFigures) -> Option<String> {
        let unit = if self.is_share { "%" } else { "" };
        Some(self.number((self.of)(arm)?.value) + unit)
    }

    fn interval(&self, arm: &ArmFigures) -> Option<String> {
        let Estimate { low, high, .. } = (self.of)(arm)?;
        // Ends that print alike would claim a precision that nothing shows.
        let [low, high] = [low?, high?].map(|end| self.number(end));
        (low != high).then(|| format!("[{low}, {high}]"))
    }
}

impl Headline {
    /// One row for each arm and figure that was measured.
    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let rows = self.arms.iter().flat_map(|arm| {
            COLUMNS.iter().filter_map(move |column| {
                let estimate = (column.of)(arm)?;
                let note = match estimate.low {
                    Some(_) => self.caveat.as_deref(),
                    None => Some("no interval, since it rests on one page or one measurement"),
                };
                let own = json!({"arm": arm.arm, "figure": column.name, "pages": self.pages, "visits": arm.visits, "note": note});
                Some(row([own, json!(estimate)]))
            })
        });
        table(&["arm figure value low high pages visits note"], rows)
    }

    /// A `table` that stands alone, and needs the packages booktabs and graphicx.
    pub fn to_latex(&self, report: &Report) -> String {
        let line = |first: [&str; 3], cell: &dyn Fn(&Column) -> String| {
            let cells = Vec::from_iter(COLUMNS.iter().map(cell)).join(" & ");
            // In math mode a hyphen is a minus sign.
            format!(
                "{} & {} \\\\\n",
                first.join(" & "),
                cells.replace('%', "\\%").replace('-', "$-$")
            )
        };
        let mut text = format!(
            "% It needs \\usepackage{{booktabs,graphicx}}.\n\\begin{{table*}}\n\\centering\\setlength{{\\tabcolsep}}{{3pt}}\n\\resizebox{{\\linewidth}}{{!}}{{\\begin{{tabular}}{{lrr{}}}\n\\toprule\n",
            "r".repeat(COLUMNS.len())
        );
        text += &line([""; 3], &|column| column.heading[0].into());
        text += &line(["Arm", "Bytes", "Visits"], &|column| {
            column.heading[1].into()
        });
        text += "\\midrule\n";
        for arm in &self.arms {
            let visits = if arm.visits > 0 {
                arm.visits.to_string()
            } else {
                String::new()
            };
            text += &line([&arm.arm, &arm.bytes.to_string(), &visits], &|column| {
                column.value(arm).unwrap_or_default()
            });
            text += &line([""; 3], &|column| column.interval(arm).unwrap_or_default());
        }
        let caption = self.caption(report).replace('%', "\\%").replace('_', "\\_");
        text + &format!(
            "\\bottomrule\n\\end{{tabular}}}}\n\\caption{{{caption}}}\n\\label{{tab:leanwarc}}\n\\end{{table*}}\n"
        )
    }

    fn caption(&self, report: &Report) -> String {
        let mut text = format!(
            "Each arm against the baseline, on {} pages, with 95% intervals in brackets. A blank was not measured. Made with {}",
            self.pages, report.software
        );
        if let Some(Evaluation { method, .. }) = &report.evaluation {
            text.extend(
                method
                    .commit
                    .as_ref()
                    .map(|commit| format!(" (commit {commit})")),
            );
            text += &format!(", seed {} and {} timed rounds", method.seed, method.repeats);
        }
        text += ".";
        text.extend(
            self.caveat
                .as_ref()
                .map(|caveat| format!(" There are {caveat}.")),
        );
        text.extend(self.busy.as_ref().map(|busy| format!(" Note that {busy}.")));
        text
    }

    /// A line for each figure that prints otherwise than in an `earlier` evaluation.
    pub fn differences(&self, earlier: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        for arm in &self.arms {
            let before = earlier.arms.iter().find(|own| own.arm == arm.arm);
            for column in &COLUMNS {
                let [then, now] = [before, Some(arm)]
                    .map(|own| own.and_then(|own| column.value(own)).unwrap_or("-".into()));
                lines.extend((then != now).then(|| {
                    format!(
                        "{:18}{:19}{then:>8} -> {now}",
                        arm.arm,
                        column.heading.join(" ")
                    )
                }));
            }
        }
        lines
    }

    /// A table for a terminal, without intervals.
    pub fn to_text(&self) -> String {
        let line = |first: &str, cell: &dyn Fn(&Column) -> String| {
            let cells = COLUMNS.iter().map(|column| format!("{:>10}", cell(column)));
            format!("{first:17}{}\n", String::from_iter(cells))
        };
        let mut text = line("", &|column| column.heading[0].into());
        text += &line("Arm", &|column| column.heading[1].into());
        for arm in &self.arms {
            text += &line(&arm.arm, &|column| column.value(arm).unwrap_or("-".into()));
        }
        text
    }
}

impl Report {
    /// The table of all visits to `arms`, each against the baseline.
    pub fn arm_visits_to_csv(&self, arms: &[MeasuredArm]) -> io::Result<Vec<u8>> {
        let rows = arms.iter().flat_map(|arm| {
            arm.visits.iter().map(|own| {
                let key = json!({"arm": arm.name, "visit": own.visit, "same_layout": own.layout.differing_moments == 0});
                row([self.key(own.page), key, behaviour(&own.behaviour)])
            })
        });
        table(&[PAGE, "arm visit", BEHAVIOUR, "same_layout"], rows)
    }
}
