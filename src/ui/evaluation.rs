//! The closing lines of an evaluation.

use leanwarc_eval::{Arm, Evaluation, Headline};

/// How fast the whole pipeline is, beside a capture alone.
fn speed_line(headline: &Headline) -> Option<String> {
    let figures_of = |arm: Arm| headline.arms.iter().find(|own| own.arm == arm.name());
    let whole = figures_of(Arm::Pruned)?;
    let speed = whole.pages_a_minute?.value;
    let capture = figures_of(Arm::Baseline).and_then(|baseline| baseline.pages_a_minute);
    let beside = capture.map(|capture| {
        let times = capture.value / speed;
        format!(
            "; the baseline's capture alone does {:.1}, or {times:.1} times as many",
            capture.value
        )
    });
    Some(format!(
        "Speed      {speed:.1} pages a minute with all stages{}",
        beside.unwrap_or_default()
    ))
}

pub fn tables(evaluation: &Evaluation, headline: &Headline) -> String {
    let summary = &evaluation.summary;
    let line = |[first, a, b, c, d]: [&str; 5]| format!("{first:11}{a:>16}{b:>15}{c:>15}{d:>16}\n");
    let mut text = headline.to_text();
    if !summary.behaviour.is_empty() {
        text += &format!(
            "\n{}",
            line([
                "Effect of",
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
    text.extend(speed_line(headline).map(|line| format!("\n{line}")));
    text.extend(
        headline
            .busy
            .as_ref()
            .map(|busy| format!("\nBusy       {busy}")),
    );
    let caveat = headline
        .caveat
        .as_ref()
        .map(|caveat| format!("; there are {caveat}"));
    text += &format!(
        "\nIntervals  in summary.csv and summary.tex{}",
        caveat.unwrap_or_default()
    );
    if !evaluation.unmeasured.is_empty() {
        text += &format!(
            "\nUnmeasured {}; csv/unmeasured.csv names each page and measure",
            evaluation.unmeasured.len()
        );
    }
    text
}
