//! Audits a store.

use std::path::Path;

use leanwarc_archive::PackStore;

use crate::audit::runs::{Audit, AuditedRun, Originals, scratch_store};
use crate::context::config::Reading;
use crate::context::progress::Progress;
use crate::damage::Damage;
use crate::error::Error;

/// Checks every byte and every body of the store in `dir`. With `repairs`, it first mends each file that
/// it can.
pub fn audit_store(
    dir: &Path,
    repairs: bool,
    reading: Reading,
    progress: &dyn Progress,
) -> Result<Audit, Error> {
    let packs = PackStore::open(dir, reading.max_unpacked())?;
    let mut audit = Audit::new();
    progress.stage("Auditing", packs.pack_count(), "packs");
    for flaw in packs.flaws() {
        let path = flaw.path.display();
        if repairs && flaw.is_mendable {
            packs.mend(&flaw)?;
            audit.repaired.push(path.to_string());
        } else if flaw.is_missing_index() {
            audit.notes.push(format!("{path} is missing. The store is whole without it, and --repair or the next pack makes it again"));
        } else {
            let advice = if flaw.is_mendable {
                "; nothing is lost yet, and --repair mends it"
            } else {
                ""
            };
            audit
                .damage
                .push(Damage::new(&flaw.path, format!("{}{advice}", flaw.cause)));
        }
    }

    let (store, _folder) = scratch_store(reading)?;
    let losses = packs.losses(&store, &|| progress.step())?;
    for fault in &losses.faults {
        Damage::of(fault, dir).add_to(&mut audit.damage);
    }
    let is_whole = losses.files.is_empty() && packs.lost_packs().is_empty();
    audit.lost.extend(
        losses
            .records
            .iter()
            .map(|record| record.url.clone())
            .filter(|url| !url.is_empty()),
    );
    audit.pages.extend(
        packs
            .pages()
            .into_iter()
            .map(|page| page.url)
            .filter(|url| audit.lost.contains(url)),
    );
    audit.runs.push(AuditedRun {
        folder: dir.display().to_string(),
        files: packs.files().len(),
        records: losses.whole_records,
        originals: if is_whole {
            Originals::Whole
        } else {
            Originals::Damaged
        },
    });
    (audit.lost_files, audit.lost_records) = (losses.files, losses.records);
    Ok(audit)
}
