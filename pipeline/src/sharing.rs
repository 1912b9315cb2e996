//! Turns what a run has found into verdicts, and makes it follow those of other shards and of an earlier run.
//!
//! Their archives are replayed as one, so a page may get any copy of a script, and any script that another holds.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use leanwarc_archive::{Blob, fingerprint, own_names, sought_names};
use leanwarc_crawler::{RecordId, Use};
use leanwarc_determinism::canonical;
use leanwarc_eval::Status;

use crate::cluster::Refusal;
use crate::drops::Drops;
use crate::finishing::Run;
use crate::pinning::first_date;
use crate::reporting::is_script;
use crate::scripts::ScriptKey;
use crate::verdicts::{self, Line, Lines, Verdict};

/// The scripts that a run holds, and those that it lacks, by their canonical URLs.
#[derive(Default)]
struct Urls {
    held: BTreeMap<String, BTreeSet<Blob>>,
    /// With the places of the pages that ask for each.
    lacked: BTreeMap<String, Vec<usize>>,
}

impl Run<'_> {
    fn held_scripts(&self, drops: &Drops) -> BTreeMap<String, BTreeSet<Blob>> {
        let (origin, mut held) = (&self.setting.origin, BTreeMap::<_, BTreeSet<_>>::new());
        let served = self.pages.iter().flat_map(|run| run.served()).filter(|(_, purpose)| *purpose == Use::Script);
        let served: HashSet<_> = served.map(|(id, _)| id).collect();
        for (id, record) in (0..).map(RecordId).zip(origin.recording.records().iter()) {
            let is_code = is_script(&record) || (served.contains(&id) && record.status() < Some(400));
            if let Some(url) = record.url().filter(|_| is_code && !drops.contains_key(&id)) {
                held.entry(canonical(&url)).or_default().insert(record.payload);
            }
        }
        held
    }

    fn urls(&self) -> io::Result<Urls> {
        let mut urls = Urls { held: self.held_scripts(&self.drops(&self.held()?)), ..Urls::default() };
        for (at, run) in self.pages.iter().enumerate() {
            let asked = run
                .observations(&self.setting.origin.store)
                .flat_map(|seen| seen.lacking_scripts)
                .map(|url| canonical(&url));
            for url in BTreeSet::from_iter(asked.filter(|url| !urls.held.contains_key(url))) {
                urls.lacked.entry(url).or_default().push(at);
            }
        }
        Ok(urls)
    }

    fn script_lines(&self) -> Vec<Lines<'_>> {
        let Some(reduction) = &self.reduction else { return Vec::new() };
        let whole = BTreeMap::from_iter(&reduction.scripts.whole).into_iter();
        let whole =
            whole.map(|(body, reason)| Ok(Line::Script { body: *body, verdict: Verdict::Whole(reason.clone()) }));
        let cut = reduction.pruner.kept.iter().filter(|(key, _)| key.is_worth_cutting()).map(|(key, kept)| {
            let (reading, kept) =
                (reduction.scripts.ran[key].reading.clone(), self.setting.origin.store.unshelve(*kept));
            self.setting
                .origin
                .store
                .check()
                .map(|()| Line::Script { body: key.body, verdict: Verdict::Cut { reading, kept } })
        });
        vec![Box::new(whole), Box::new(cut)]
    }

    /// Writes what other shards have to know.
    pub fn write_share(&self, path: &Path) -> io::Result<()> {
        let (urls, origin) = (self.urls()?, &self.setting.origin);
        let profile = self.setting.profile.clone();
        let records = origin.recording.records();
        let revisits = records.iter().filter(|record| record.is("revisit"));
        let sought: BTreeSet<_> = revisits.flat_map(|record| sought_names(&record)).collect();
        let mut sources = self.script_lines();
        sources.extend([
            Box::new([Ok(Line::Terms { profile, first_date: first_date(&self.pages) })].into_iter()) as Lines,
            Box::new(urls.held.into_keys().map(|url| Ok(Line::Url { url, held: true, lacked: false }))),
            Box::new(urls.lacked.into_keys().map(|url| Ok(Line::Url { url, held: false, lacked: true }))),
            Box::new(sought.into_iter().map(|name| Ok(Line::Sought(name)))),
        ]);
        origin.check_disk()?;
        verdicts::write(path, sources, |_| true)
    }

    /// Writes what a later run has to know: of this one, and of the `earlier` that it builds on.
    pub fn write_verdicts(&self, path: &Path, drops: &Drops, earlier: Option<&Path>) -> io::Result<()> {
        let held = self.held_scripts(drops);
        let is_cut = |body: Blob| {
            self.reduction
                .as_ref()
                .is_some_and(|all| all.pruner.pruned.contains_key(&ScriptKey { body, inline: false }))
        };
        let whole: BTreeSet<_> = held.values().flatten().copied().filter(|body| !is_cut(*body)).collect();
        let verdict = || Verdict::Whole("an earlier run holds it whole".into());
        let mut sources = self.script_lines();
        sources.extend(earlier.map(verdicts::read).transpose()?);
        sources.push(Box::new(whole.into_iter().map(move |body| Ok(Line::Script { body, verdict: verdict() }))));
        sources.push(Box::new(held.into_keys().map(|url| Ok(Line::Url { url, held: true, lacked: false }))));
        verdicts::write(path, sources, |_| true)
    }

    /// Before pages are explored: lets through what the filters block here and `path` says is held.
    pub fn follow_filters(&mut self, path: &Path) -> io::Result<()> {
        let lacked = self.urls()?.lacked;
        let (records, mut originals) = (self.setting.origin.recording.records(), None);
        let responses = || records.iter().filter(|record| record.is("response") && record.http.is_some());
        let all_names = || responses().flat_map(|record| own_names(&record).map(fingerprint));
        for line in verdicts::read(path)? {
            match line? {
                Line::Url { url, held: true, .. } if lacked.contains_key(&url) => {
                    self.screen.iter_mut().for_each(|screen| Arc::make_mut(screen).spare_canonical(url.clone()));
                }
                Line::Sought(name)
                    if originals
                        .get_or_insert_with(|| HashSet::<_>::from_iter(all_names()))
                        .contains(&fingerprint(&name)) =>
                {
                    let cause = format!(
                        "another shard has a revisit of {name}, which this one holds. Give files that refer to each other as one folder"
                    );
                    return Err(io::Error::other(Refusal(cause)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// After pages are explored: keeps all that `path` keeps, and cuts the scripts that only others have run.
    pub fn follow_verdicts(&mut self, path: &Path) -> io::Result<()> {
        let (urls, origin) = (self.urls()?, &self.setting.origin);
        // The URL of each script, and none for any other body.
        let mut bodies = HashMap::<_, Option<String>>::new();
        for record in origin.recording.records().iter().filter(|record| !record.is("request")) {
            let is_download = record.header("content-disposition").is_some_and(|how| how.contains("attachment"));
            let url = bodies.entry(record.payload).or_default();
            *url = url.take().or_else(|| record.uri().filter(|_| is_script(&record) && !is_download).map(Into::into));
        }
        for line in verdicts::read(path)? {
            match (line?, &mut self.reduction) {
                (Line::Terms { first_date, .. }, _) => self.first_date = first_date,
                (Line::Script { body, verdict }, Some(reduction)) => {
                    let has_run = |inline| reduction.scripts.ran.contains_key(&ScriptKey { body, inline });
                    let url = bodies.get(&body).and_then(Option::as_deref);
                    match verdict {
                        Verdict::Whole(reason) if bodies.contains_key(&body) || has_run(true) => {
                            reduction.scripts.keep_whole(body, reason)
                        }
                        Verdict::Cut { reading, kept }
                            if has_run(reading.inline) || (url.is_some() && !reading.inline) =>
                        {
                            if !has_run(reading.inline) {
                                let url = url.and_then(|url| url.parse().ok());
                                reduction.scripts.code_urls.extend(url.as_ref().map(canonical));
                            }
                            let key = reduction.scripts.enter(body, url.unwrap_or_default(), reading, &origin.store)?;
                            reduction.pruner.keep(key, kept);
                        }
                        _ => {}
                    }
                }
                (Line::Url { url, held, lacked }, Some(reduction)) => {
                    for &at in urls.lacked.get(&url).filter(|_| held).into_iter().flatten() {
                        let reason = || {
                            format!(
                                "it asks for {}, which only another shard or an earlier run holds",
                                url.trim_end_matches('?')
                            )
                        };
                        Some(&mut self.pages[at])
                            .filter(|run| !run.holds_back)
                            .into_iter()
                            .for_each(|run| run.give_up(Status::KeptWhole, reason()));
                    }
                    for body in urls.held.get(&url).filter(|_| lacked).into_iter().flatten() {
                        reduction
                            .scripts
                            .keep_whole(*body, "a page of another shard asks for it, and was not explored with it");
                    }
                }
                _ => {}
            }
        }
        self.reduction.iter_mut().try_for_each(|reduction| reduction.update(&self.pages, &self.unobserved, origin))
    }
}
