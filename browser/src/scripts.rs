//! The scripts that V8 has compiled in a tab.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

/// A script that V8 compiled.
#[derive(Clone, Debug)]
pub struct Script {
    pub(crate) session: String,
    pub(crate) id: String,
    pub(crate) length: i64,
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
    /// The length of each in UTF-16 units, without the functions inside it.
    pub lengths: Vec<u32>,
    /// False if it may have run more: its worker ended, or gets events that we cannot cause.
    pub is_complete: bool,
}

#[derive(Default)]
pub(crate) struct Scripts {
    pub known: HashMap<(String, String), Script>,
    /// The functions of each script that have been given out.
    pub listed: HashMap<(String, String), HashSet<(u32, u32)>>,
    /// Compiled or lost since the last take.
    pub news: Vec<ScriptRun>,
    /// Workers that did not answer a take. They are not asked again.
    pub silent: HashSet<String>,
}

impl Scripts {
    pub fn parsed(&mut self, session: String, event: &Value, is_complete: bool) {
        let text = |name: &str| event[name].as_str().unwrap_or_default().to_owned();
        let script = Script {
            session: session.clone(),
            id: text("scriptId"),
            length: event["length"].as_i64().unwrap_or(0),
            hash: text("hash"),
            // `url` would be whatever a `sourceURL` comment says.
            url: text("embedderName"),
            is_module: event["isModule"] == true,
        };
        self.listed.remove(&(session.clone(), script.id.clone()));
        self.known
            .insert((session, script.id.clone()), script.clone());
        self.news.push(ScriptRun {
            script,
            functions: Vec::new(),
            lengths: Vec::new(),
            is_complete,
        });
    }

    /// The page is being left on purpose, so the end of its workers loses nothing.
    pub fn forget(&mut self) {
        self.known.clear();
        self.listed.clear();
    }

    pub fn lose(&mut self, session: &str) {
        let lost = self.known.extract_if(|(owner, _), _| owner == session);
        self.news.extend(lost.map(|(_, script)| ScriptRun {
            script,
            functions: Vec::new(),
            lengths: Vec::new(),
            is_complete: false,
        }));
    }
}
