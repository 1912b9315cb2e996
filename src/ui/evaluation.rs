//! The closing lines of an evaluation.

use leanwarc_eval::{Bytes, Estimate, Evaluation};

pub fn tables(evaluation: &Evaluation) -> String {
    let summary = &evaluation.summary;
    let percent = |share: Option<Estimate>| {
        share.map_or("-".into(), |share| format!("{:.1}%", share.value * 100.0))
    };
    let line = |[first, a, b, c, d]: [&str; 5]| format!("{first:11}{a:>14}{b:>15}{c:>15}{d:>16}\n");
    let mut text = line(["Arm", "On disk", "Saved", "Of scripts", "Pages a minute"]);
    for row in &summary.storage {
        let speed = summary.throughput.iter().find(|timed| timed.arm == row.arm);
        let speed = speed.map_or("-".into(), |timed| {
            format!("{:.1}", timed.pages_a_minute.median)
        });
        text += &line([
            row.arm.name(),
            &Bytes(row.stored.bytes).to_string(),
            &percent(row.saving),
            &percent(row.js_saving),
            &speed,
        ]);
    }
    if !summary.behaviour.is_empty() {
        text += &format!(
            "\n{}",
            line([
                "Comparison",
                "Intact visits",
                "Same layout",
                "Same picture",
                "Median SSIM"
            ])
        );
    }
    for (visits, layout) in summary.behaviour.iter().zip(&summary.layout) {
        let shots = summary
            .screenshots
            .iter()
            .find(|shots| shots.comparison == visits.comparison);
        text += &line([
            visits.comparison.name(),
            &format!(
                "{} of {}",
                visits.summary.intact_visits, visits.summary.visits
            ),
            &format!(
                "{} of {}",
                layout.visits - layout.differing_visits,
                layout.visits
            ),
            &shots.map_or("-".into(), |shots| {
                format!("{} of {}", shots.pages - shots.differing_pages, shots.pages)
            }),
            &shots.map_or("-".into(), |shots| {
                format!("{:.4}", shots.ssim.median.value)
            }),
        ]);
    }
    if let Some(speed) = summary.pruning_pages_a_minute {
        text += &format!(
            "\nSpeed      {speed:.1} pages a minute with screening, exploring, pruning and verifying"
        );
    }
    if !evaluation.unmeasured.is_empty() {
        text += &format!(
            "\nUnmeasured {}; csv/unmeasured.csv names each page and measure",
            evaluation.unmeasured.len()
        );
    }
    text
}
