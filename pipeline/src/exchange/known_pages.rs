//! Describes the pages of a run for a later one, which may find them unchanged.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use leanwarc_archive::Digest;
use leanwarc_crawler::{Observation, Origin, Use};
use leanwarc_determinism::Markup;

use crate::capture::repeats::{exploring_settings, screening_settings};
use crate::context::config::Config;
use crate::explore::templates::without_data;
use crate::pages::results::PageKeys;
use crate::pages::row::PageRow;
use crate::pages::table::PageTable;
use crate::prune::table::ScriptTable;
use crate::state::known_page::{Ending, KnownPage, KnownResponse, Screening, Served};
use crate::state::verdicts::Line;

/// Hashes all that decides what exploring finds on a page, as far as its first visit shows. Code in a
/// document counts without its strings and numbers, which are mostly the day's data.
pub(crate) fn keys_of(
    row: &PageRow,
    config: &Config,
    origin: &Origin,
) -> io::Result<Option<PageKeys>> {
    let first = row.first_seen(&origin.store)?;
    let Some(Observation {
        features: Some(features),
        served,
        registered,
        ..
    }) = first
    else {
        return Ok(None);
    };
    let handlers = BTreeSet::from_iter(registered.iter().map(|code| without_data(code)));
    let mut code = BTreeSet::new();
    for (id, purpose) in served {
        let body = origin.recording.record(id)?.payload;
        if purpose == Use::Script {
            code.insert(body.digest);
        } else if matches!(purpose, Use::Page | Use::Frame) {
            let html = origin.store.get(body)?;
            let inline = Markup::scan(&html).inline_scripts.into_iter();
            let texts = inline.map(|range| without_data(&String::from_utf8_lossy(&html[range])));
            code.extend(texts.map(|text| Digest::of(text.as_bytes())));
        }
    }
    let all = serde_json::to_vec(&(row.url(), exploring_settings(config), code, features))?;
    Ok(Some(PageKeys {
        page: Digest::of(&all),
        handlers: Digest::of(&serde_json::to_vec(&handlers)?),
    }))
}

/// `None` if a later try may come to another end.
fn ending_of(row: &PageRow, origin: &Origin) -> Option<Ending> {
    match row.explored {
        // A live page is tried again, since it may have more to load.
        _ if row.has_broken_off && !origin.is_live() => Some(Ending::CutShort),
        // It may have more time then.
        Some(done) if done.is_out_of_time => None,
        Some(done) if done.cut_short => Some(Ending::CutShort),
        _ if row.holds_back => None,
        Some(_) => Some(Ending::Finished),
        None => row.is_passed_over.then_some(Ending::PassedOver),
    }
}

/// `first` is what the page was served in its first load.
fn screening_of(
    row: &PageRow,
    first: &Served,
    settings: Digest,
    origin: &Origin,
) -> io::Result<Screening> {
    let (page, recording) = (&row.facts.page, &origin.recording);
    let (mut blocked, mut unused) = (BTreeMap::new(), Served::new());
    let mut asked = BTreeSet::new();
    for seen in row.observations(&origin.store) {
        let seen = seen?;
        for (url, rule) in seen.blocked {
            if let Some(id) = recording.find_near(&url, page)? {
                unused.insert((id, Use::Script));
                blocked.insert(url, rule);
            }
        }
        asked.extend(seen.answered.into_iter().map(String::from));
    }
    let mut initiators = BTreeMap::<_, BTreeSet<_>>::new();
    for trial in &row.trials {
        let trial = origin.store.load(*trial)?;
        unused.extend(trial.served);
        for (url, causes) in trial.initiators {
            if !asked.contains(&url) {
                initiators.entry(url).or_default().extend(causes);
            }
        }
    }
    unused.retain(|own| row.served.binary_search(own).is_err());
    blocked.retain(|url, _| !asked.contains(url.as_str()));
    Ok(Screening {
        settings,
        served: KnownResponse::all(first, page, recording)?,
        spared: row.facts.spared.clone(),
        blocked,
        unused: KnownResponse::all(&unused, page, recording)?,
        initiators,
    })
}

/// The lines by which a later run knows `pages`, in order.
pub(crate) fn page_lines(
    config: &Config,
    pages: &PageTable,
    scripts: Option<&ScriptTable>,
    origin: &Origin,
) -> io::Result<Vec<Line>> {
    let recording = &origin.recording;
    let settings = (!origin.is_live()).then(|| screening_settings(config));
    let mut all = Vec::new();
    for (at, row) in pages.shown() {
        let Some((ending, document)) = ending_of(row, origin).zip(row.document(recording)?) else {
            continue;
        };
        let first = row.first_seen(&origin.store)?.unwrap_or_default();
        let loaded = &Served::from_iter(row.served.iter().copied()) - &first.served;
        let mut missed = BTreeMap::new();
        for seen in row.observations(&origin.store).skip(1) {
            for (url, cause) in seen?.missing {
                // Exploring also makes requests fail that have an answer.
                if recording.find_near(&url, &row.facts.page)?.is_none() {
                    missed.insert(url, cause);
                }
            }
        }
        let recalled = row.recalled.as_ref();
        let ran = scripts.iter().flat_map(|all| &all.used_by_page()[at]);
        let ran = ran.filter(|key| key.is_worth_cutting()).map(|key| key.body);
        let keys_then = recalled.and_then(|earlier| earlier.keys.clone());
        let screening = settings.map(|own| screening_of(row, &first.served, own, origin));
        all.push(Box::new(KnownPage {
            name: KnownPage::name_of(row.url(), document.payload),
            keys: keys_of(row, config, origin)?.or(keys_then),
            document: document.payload,
            ending,
            scripts: ran.collect(),
            loaded: KnownResponse::all(&loaded, &row.facts.page, recording)?,
            missed,
            screening: screening.transpose()?,
        }));
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all.into_iter().map(Line::Page).collect())
}
