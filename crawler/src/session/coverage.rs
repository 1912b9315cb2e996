//! Notes in the observation what a page has run and said.

use std::collections::BTreeSet;
use std::io;
use std::sync::atomic::Ordering;

use leanwarc_archive::Digest;
use leanwarc_browser::Error;
use leanwarc_determinism::PINS_URL;
use url::Url;

use crate::context::finds::FunctionKey;
use crate::context::observation::{ScriptUse, Use};
use crate::session::visit::{Cause, Visit};

fn note_functions(used: &mut ScriptUse, functions: Vec<(u32, u32)>, cause: Cause) {
    match cause {
        Cause::Load => used.ran.extend(functions),
        Cause::Reader => {
            used.active.extend(&functions);
            used.ran.extend(functions);
        }
        Cause::MadeUpEvents => used.forced.extend(functions),
    }
}

impl Visit {
    /// Notes what has run, and says how many functions of files and documents are new to the run.
    pub async fn take_coverage(&self) -> Result<usize, Error> {
        let texts = &self.server.context.texts;
        let mut new = 0;
        for run in self.tab.take_coverage().await? {
            let script = run.script;
            let has_source = script.url.starts_with("http") && script.url != PINS_URL;
            let mut text = texts.lock().get(&script.hash).copied();
            if has_source && text.is_none() {
                text = self
                    .tab
                    .source(&script)
                    .await
                    .map(|source| Digest::of(source.as_bytes()));
                texts
                    .lock()
                    .extend(text.map(|text| (script.hash.clone(), text)));
            }
            // A page may evaluate the text of one of its scripts again, and that counts too.
            if !has_source && text.is_none() {
                continue;
            }
            let mut observation = self.sink.observation.lock();
            let used = observation.scripts.entry(script.hash).or_default();
            used.text = text;
            used.urls.insert(script.url);
            used.is_module |= script.is_module;
            used.is_incomplete |= !run.is_complete;
            if let Some(text) = text {
                let mut finds = self.server.context.finds.lock();
                let is_real = self.cause != Cause::MadeUpEvents;
                for (function, length) in run.functions.iter().zip(run.lengths) {
                    let key = FunctionKey::new(text, *function);
                    let is_new = finds.note(key, length, self.finder, is_real);
                    new += usize::from(is_new);
                }
            }
            note_functions(used, run.functions, self.cause);
        }
        self.take_log();
        self.finds.fetch_add(new, Ordering::Relaxed);
        Ok(new)
    }

    /// Notes what the page has said and asked for.
    pub fn take_log(&self) {
        let log = self.tab.take_log();
        if self.is_in_series
            && let Err(fault) = self.note_reused(&log.reused)
        {
            self.server.context.origin.note_disk_fault(fault);
        }
        let queries = log
            .notes
            .iter()
            .filter_map(|note| note.strip_prefix("media "));
        self.sink
            .media_queries
            .lock()
            .extend(queries.map(String::from));
        self.sink.observation.lock().add_log(log);
    }

    /// Notes what the tab had from an earlier page as if it had been asked for.
    fn note_reused(&self, reused: &BTreeSet<(String, bool)>) -> io::Result<()> {
        let recording = &self.server.context.origin.recording;
        for (url, is_script) in reused {
            let Ok(url) = Url::parse(url) else { continue };
            let is_noted = self.sink.observation.lock().answered.contains(&url);
            if !is_noted && let Some(id) = recording.find(&url, &self.server.page)? {
                let purpose = if *is_script { Use::Script } else { Use::Other };
                let mut seen = self.sink.observation.lock();
                seen.note_answer(id, purpose, Some(url));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn made_up_events_do_not_count_as_use() {
        for (cause, expect) in [
            (Cause::Load, [1, 0, 0]),
            (Cause::Reader, [1, 1, 0]),
            (Cause::MadeUpEvents, [0, 0, 1]),
        ] {
            let mut used = ScriptUse::default();
            note_functions(&mut used, vec![(1, 2)], cause);
            assert_eq!(
                [used.ran, used.active, used.forced].map(|set| set.len()),
                expect
            );
        }
    }
}
