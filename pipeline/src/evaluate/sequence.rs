//! The measures of an evaluation, in their order.

use std::{fs, io};

use leanwarc_archive::write_whole;
use leanwarc_eval::{Evaluation, PageScores, Report, Summary};

use crate::evaluate::evaluator::{Evaluator, Plan, Subject};
use crate::evaluate::forms::Forms;
use crate::evaluate::measures::Measures;
use crate::evaluate::screenshots;
use crate::state::output::Output;

/// Adds the evaluation to `report`, and writes the other arms, the pictures and the tables.
pub(crate) async fn measure_subject(
    subject: &Subject<'_>,
    plan: &Plan,
    measures: &Measures,
    report: &mut Report,
    output: &mut Output,
) -> io::Result<()> {
    let evaluator = Evaluator::new(subject, plan, measures)?;
    let rows = subject.pages.rows();
    for (at, row) in rows
        .iter()
        .enumerate()
        .filter(|(_, row)| !row.facts.is_shown)
    {
        let reason = row
            .outcome()
            .1
            .unwrap_or("it is a download, which no browser shows");
        evaluator.note_unmeasured(at, "all but storage", reason.into());
    }
    let (own_policy, own_drops) = evaluator.check_own_lists(output).await?;
    let storage = evaluator.write_arms(report, &own_drops, output).await?;
    let trials = evaluator.time_captures(&own_policy).await?;
    let pictures = output.path(screenshots::FOLDER)?;
    let mut pages = vec![PageScores::default(); rows.len()];
    if plan.visits > 0 {
        let forms = Forms::open(&subject.run.crawl, &output.dir, report)?;
        evaluator.score_visits(&forms, &mut pages).await?;
        evaluator
            .score_screenshots(&forms, &mut pages, &pictures)
            .await?;
    }
    pages.iter_mut().for_each(PageScores::raise_alarms);

    let mut evaluation = Evaluation {
        method: evaluator.method()?,
        summary: Summary::default(),
        storage,
        trials,
        stages: measures.stage_costs(subject.run.options),
        pages,
        unmeasured: evaluator.into_unmeasured(),
    };
    evaluation.summarise(&report.pages);
    report.evaluation = Some(evaluation);
    let folder = output.path("csv")?;
    fs::create_dir(&folder)?;
    for (name, table) in report.to_csv()? {
        write_whole(&folder.join(format!("{name}.csv")), |out| {
            out.write_all(&table)
        })?;
    }
    Ok(())
}
