//! Which scripts V8 compiled, and which of their functions it ran.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{Error, Tab};

/// Counting slows hot loops, but without it each take makes V8 forget the functions that it has compiled
/// and not yet run. It compiles those in parentheses early, so a bundle's lazy modules would never be listed.
pub(crate) fn precise_coverage() -> Value {
    json!({"callCount": true, "detailed": false})
}

/// A script that V8 compiled.
#[derive(Clone, Debug)]
pub struct Script {
    session: String,
    id: String,
    length: u64,
    /// V8's hash of its text. How that is worked out differs between versions.
    pub hash: String,
    /// The URL of its file or document; empty for `eval` and the like.
    pub url: String,
    /// Whether it is an ES module.
    pub is_module: bool,
}

/// What a script did since coverage was last taken.
#[derive(Clone, Debug)]
pub struct ScriptRun {
    /// The script.
    pub script: Script,
    /// The functions that ran for the first time, as ranges of UTF-16 units.
    pub functions: Vec<(u32, u32)>,
    /// False if it may have run more: its worker ended, or gets events that we cannot cause.
    pub is_complete: bool,
}

#[derive(Default)]
pub(crate) struct Scripts {
    known: HashMap<(String, String), Script>,
    /// The functions of each script that have been given out.
    listed: HashMap<(String, String), HashSet<(u32, u32)>>,
    /// Compiled or lost since the last take.
    news: Vec<ScriptRun>,
    /// Workers that did not answer a take. They are not asked again.
    silent: HashSet<String>,
}

impl Scripts {
    pub fn parsed(&mut self, session: String, event: &Value, is_complete: bool) {
        let text = |name: &str| event[name].as_str().unwrap_or_default().to_owned();
        let script = Script {
            session: session.clone(),
            id: text("scriptId"),
            length: event["length"].as_u64().unwrap_or(0),
            hash: text("hash"),
            // `url` would be whatever a `sourceURL` comment says.
            url: text("embedderName"),
            is_module: event["isModule"] == true,
        };
        self.listed.remove(&(session.clone(), script.id.clone()));
        self.known.insert((session, script.id.clone()), script.clone());
        self.news.push(ScriptRun { script, functions: Vec::new(), is_complete });
    }

    /// The page is being left on purpose, so the end of its workers loses nothing.
    pub fn forget(&mut self) {
        self.known.clear();
        self.listed.clear();
    }

    pub fn lose(&mut self, session: &str) {
        let lost = self.known.extract_if(|(owner, _), _| owner == session);
        self.news.extend(lost.map(|(_, script)| ScriptRun { script, functions: Vec::new(), is_complete: false }));
    }
}

/// The range of a function that ran and that the source spells out. V8 also lists the script
/// itself, default constructors, and made-up functions for class fields.
fn written_function(function: &Value, script: &Script) -> Option<(u32, u32)> {
    let (name, range) = (function["functionName"].as_str()?, &function["ranges"][0]);
    let (start, end) = (range["startOffset"].as_u64()?, range["endOffset"].as_u64()?);
    let is_script = name.is_empty() && start == 0 && end == script.length;
    let is_made_up = start >= end || (name.starts_with('<') && name.ends_with("initializer>"));
    (range["count"] != 0 && !is_script && !is_made_up).then_some((start as u32, end as u32))
}

impl Tab {
    /// What ran since the last call, in all frames and workers. Navigating loses what was not taken.
    pub async fn take_coverage(&self) -> Result<Vec<ScriptRun>, Error> {
        let sessions: Vec<_> = {
            let state = self.watcher.state.lock();
            let asked = |(session, kind): &(&String, &String)| {
                !self.watcher.options.skips_coverage
                    && *kind != "service_worker"
                    && !state.scripts.silent.contains(*session)
            };
            state.sessions.iter().filter(asked).map(|(session, _)| session.clone()).collect()
        };
        let takes = sessions
            .iter()
            .map(|session| self.watcher.connection.call(session, "Profiler.takePreciseCoverage", json!({})));
        let takes = join_all(takes).await;
        self.check_alive()?;
        let scripts = &mut self.watcher.state.lock().scripts;
        for (session, taken) in sessions.into_iter().zip(takes) {
            let taken = match taken {
                Ok(taken) => taken,
                Err(error) if session == self.session => return Err(error),
                Err(_) => {
                    scripts.lose(&session);
                    scripts.silent.insert(session);
                    continue;
                }
            };
            for entry in taken["result"].as_array().into_iter().flatten() {
                let key = (session.clone(), entry["scriptId"].as_str().unwrap_or_default().into());
                let Some(script) = scripts.known.get(&key).cloned() else { continue };
                let ran = entry["functions"].as_array().into_iter().flatten();
                let ran = ran.filter_map(|function| written_function(function, &script));
                let listed = scripts.listed.entry(key).or_default();
                let functions = ran.filter(|function| listed.insert(*function)).collect();
                scripts.news.push(ScriptRun { script, functions, is_complete: true });
            }
        }
        let mut runs = take(&mut scripts.news);
        runs.iter_mut().for_each(|run| run.is_complete &= !scripts.silent.contains(&run.script.session));
        Ok(runs)
    }

    /// The text of a script, unless its frame or worker is gone.
    pub async fn source(&self, script: &Script) -> Option<String> {
        let asked =
            self.watcher.connection.call(&script.session, "Debugger.getScriptSource", json!({"scriptId": script.id}));
        asked.await.ok()?["scriptSource"].as_str().map(Into::into)
    }
}
