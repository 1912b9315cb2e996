//! The CPU time of this program with all that it has started, as Linux's `/proc` gives it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::process::{Pid, getpid};

use crate::launch::RUNNING;

/// `/proc` counts in these on every machine.
const TICK_MILLIS: u64 = 10;

/// The ticks of browsers' processes that were killed with their parents, and so are counted nowhere
/// else.
static ENDED: AtomicU64 = AtomicU64::new(0);

struct Usage {
    id: i32,
    group: i32,
    /// Its own, and those of the children that it has waited for.
    ticks: u64,
}

#[cfg(target_os = "linux")]
fn processes() -> impl Iterator<Item = Usage> {
    let all = procfs::process::all_processes().into_iter().flatten();
    let stats = all.filter_map(|process| process.ok()?.stat().ok());
    stats.map(|stat| Usage {
        id: stat.pid,
        group: stat.pgrp,
        ticks: (stat.utime + stat.stime).saturating_add_signed(stat.cutime + stat.cstime),
    })
}

#[cfg(not(target_os = "linux"))]
fn processes() -> impl Iterator<Item = Usage> {
    std::iter::empty()
}

/// `None` if no process counts.
fn time_of(counts: impl Fn(&Usage) -> bool) -> Option<Duration> {
    let counted = processes().filter(counts);
    let ticks = counted.map(|process| process.ticks).reduce(|a, b| a + b)?;
    Some(Duration::from_millis(ticks * TICK_MILLIS))
}

/// To be called before a browser is killed. Its first process is our child, and counts as that.
pub(crate) fn note_end(group: Pid) {
    let group = group.as_raw_nonzero().get();
    let others = processes().filter(|process| process.group == group && process.id != group);
    ENDED.fetch_add(others.map(|process| process.ticks).sum(), Ordering::Relaxed);
}

/// The user and system time of the processes in one browser's `group`.
pub(crate) fn cpu_time_of(group: Pid) -> Option<Duration> {
    let group = group.as_raw_nonzero().get();
    time_of(|process| process.group == group)
}

/// The user and system time that this process, its browsers and its other children have used so
/// far. `None` on a system that does not tell.
pub fn cpu_time() -> Option<Duration> {
    let groups: Vec<_> = RUNNING
        .lock()
        .iter()
        .map(|(group, _)| group.as_raw_nonzero().get())
        .collect();
    let own = getpid().as_raw_nonzero().get();
    let running = time_of(|process| process.id == own || groups.contains(&process.group))?;
    Some(running + Duration::from_millis(ENDED.load(Ordering::Relaxed) * TICK_MILLIS))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn work_shows_as_cpu_time() {
        let (before, started) = (cpu_time().unwrap(), std::time::Instant::now());
        while cpu_time().unwrap() < before + Duration::from_millis(50) {
            assert!(started.elapsed() < Duration::from_secs(30));
        }
    }
}
