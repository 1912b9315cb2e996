//! The measures of an evaluation, in their order.

use fs_err as fs;
use leanwarc_archive::write_whole;
use leanwarc_eval::{Evaluation, Headline, PageScores, Report, Summary};

use crate::error::Error;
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
) -> Result<(), Error> {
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
    let levels = evaluator.prune_at_other_levels(output).await?;
    let (storage, mut arms) = evaluator
        .write_arms(report, &own_drops, &levels, output)
        .await?;
    drop(levels);
    let storage_by_snapshots = evaluator.storage_by_snapshots(output)?;
    let trials = evaluator
        .time_captures(&own_policy, &output.work(""))
        .await?;
    let pictures = output.replace(screenshots::FOLDER)?;
    let mut pages = vec![PageScores::default(); rows.len()];
    if plan.visits > 0 {
        let forms = Forms::open(&subject.run.crawl, &output.dir, report)?;
        evaluator.score_visits(&forms, &mut pages).await?;
        evaluator.score_arms(&forms, &mut arms, &output.dir).await?;
        evaluator
            .score_screenshots(&forms, &mut pages, &pictures)
            .await?;
    }
    pages.iter_mut().for_each(PageScores::raise_alarms);

    let mut evaluation = Evaluation {
        method: evaluator.method(report)?,
        summary: Summary::default(),
        storage,
        storage_by_snapshots,
        trials,
        stages: measures.stage_costs(subject.config),
        pages,
        unmeasured: evaluator.into_unmeasured(),
    };
    evaluation.summarise(&report.pages);
    report.evaluation = Some(evaluation);
    let folder = output.replace("csv")?;
    fs::create_dir(&folder)?;
    let mut tables = report.to_csv()?;
    tables.push(("end_to_end", report.arm_visits_to_csv(&arms)?));
    for (name, table) in tables {
        write_whole(&folder.join(format!("{name}.csv")), |out| {
            out.write_all(&table)
        })?;
    }
    report.headline = Headline::new(report, &arms);
    if let Some(headline) = &report.headline {
        for (name, bytes) in [
            ("summary.csv", headline.to_csv()?),
            ("summary.tex", headline.to_latex(report).into()),
        ] {
            write_whole(&output.replace(name)?, |out| out.write_all(&bytes))?;
        }
    }
    Ok(())
}
