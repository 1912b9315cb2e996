//! Takes from V8 which functions have run. That needs no rewriting of the page's code.
//!
//! Block coverage would also tell which branches were taken. It saves only about one point more at
//! the same safety, and makes each take dearer.

use chromiumoxide_cdp::cdp::js_protocol::{debugger, profiler};
use futures_util::future::join_all;

use crate::error::Error;
use crate::scripts::{Script, ScriptRun};
use crate::tab::Tab;

/// The range of a function that ran and that the source spells out. V8 also lists the script
/// itself, default constructors, and made-up functions for class fields.
fn written_function(function: &profiler::FunctionCoverage, script: &Script) -> Option<(u32, u32)> {
    let name = &function.function_name;
    let profiler::CoverageRange {
        start_offset: start,
        end_offset: end,
        count,
    } = *function.ranges.first()?;
    let is_script = name.is_empty() && start == 0 && end == script.length;
    let is_made_up = start >= end || (name.starts_with('<') && name.ends_with("initializer>"));
    (count != 0 && !is_script && !is_made_up).then_some((start as u32, end as u32))
}

/// The length of the first of `functions` without those that lie in it. V8 lists a script's
/// functions in order, each before its inner ones, and with them the idle ones that they create.
fn own_length(functions: &[profiler::FunctionCoverage]) -> u32 {
    let mut ranges = functions
        .iter()
        .filter_map(|function| function.ranges.first());
    let Some(outer) = ranges.next() else {
        return 0;
    };
    let mut length = outer.end_offset - outer.start_offset;
    let mut reached = outer.start_offset;
    for inner in ranges.take_while(|inner| inner.start_offset < outer.end_offset) {
        length -= (inner.end_offset - inner.start_offset.max(reached)).max(0);
        reached = reached.max(inner.end_offset);
    }
    length.max(0) as u32
}

impl Tab {
    /// What ran since the last call, in all frames and workers. Navigating loses what was not
    /// taken.
    pub async fn take_coverage(&self) -> Result<Vec<ScriptRun>, Error> {
        let sessions: Vec<_> = {
            let state = self.watcher.state.lock();
            let asked = |(session, kind): &(&String, &String)| {
                !self.watcher.options.skips_coverage
                    && *kind != "service_worker"
                    && !state.scripts.silent.contains(*session)
            };
            state
                .sessions
                .iter()
                .filter(asked)
                .map(|(session, _)| session.clone())
                .collect()
        };
        let takes = sessions.iter().map(|session| {
            self.watcher
                .connection
                .call(session, profiler::TakePreciseCoverageParams::default())
        });
        let takes = join_all(takes).await;
        self.check_alive()?;
        let scripts = &mut self.watcher.state.lock().scripts;
        let mut measured = Vec::new();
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
            for entry in taken.result {
                let key = (session.clone(), entry.script_id.into());
                let Some(script) = scripts.known.get(&key).cloned() else {
                    continue;
                };
                let listed = scripts.listed.entry(key).or_default();
                let new = entry
                    .functions
                    .iter()
                    .enumerate()
                    .filter_map(|(at, function)| Some((at, written_function(function, &script)?)))
                    .filter(|(_, function)| listed.insert(*function));
                let (functions, lengths) = new
                    .map(|(at, function)| (function, own_length(&entry.functions[at..])))
                    .unzip();
                measured.push(ScriptRun {
                    script,
                    functions,
                    lengths,
                    is_complete: true,
                });
            }
        }
        let mut runs: Vec<_> = scripts.news.drain(..).chain(measured).collect();
        for run in &mut runs {
            run.is_complete &= !scripts.silent.contains(&run.script.session);
        }
        Ok(runs)
    }

    /// The text of a script, unless its frame or worker is gone.
    pub async fn source(&self, script: &Script) -> Option<String> {
        let asked = self.watcher.connection.call(
            &script.session,
            debugger::GetScriptSourceParams::new(script.id.clone()),
        );
        Some(asked.await.ok()?.script_source)
    }
}
