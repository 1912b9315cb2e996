//! The CPU time of this program with all that it has started, as Linux's `/proc` gives it.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::process::Pid;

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

fn usage(name: &str) -> Option<Usage> {
    let stat = fs::read_to_string(format!("/proc/{name}/stat")).ok()?;
    // The name between the ID and the other fields may hold any character.
    let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let ticks = fields
        .get(11..15)?
        .iter()
        .map(|field| field.parse::<u64>().ok())
        .sum::<Option<_>>()?;
    Some(Usage {
        id: stat.split(' ').next()?.parse().ok()?,
        group: fields[2].parse().ok()?,
        ticks,
    })
}

fn processes() -> impl Iterator<Item = Usage> {
    let names = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    names
        .filter(|name| name.bytes().all(|byte| byte.is_ascii_digit()))
        .filter_map(|name| usage(&name))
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
    let members = processes().filter(|process| process.group == group);
    let ticks = members.map(|process| process.ticks).reduce(|a, b| a + b)?;
    Some(Duration::from_millis(ticks * TICK_MILLIS))
}

/// The user and system time that this process, its browsers and its other children have used so
/// far. `None` on a system that does not tell.
pub fn cpu_time() -> Option<Duration> {
    let groups: Vec<_> = RUNNING
        .lock()
        .iter()
        .map(|(group, _)| group.as_raw_nonzero().get())
        .collect();
    let browsers: u64 = processes()
        .filter(|process| groups.contains(&process.group))
        .map(|process| process.ticks)
        .sum();
    Some(Duration::from_millis(
        (usage("self")?.ticks + browsers + ENDED.load(Ordering::Relaxed)) * TICK_MILLIS,
    ))
}
