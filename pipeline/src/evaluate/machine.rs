//! The computer that an evaluation runs on.

use std::env::consts::{ARCH, OS};
use std::fs::read_to_string;

use leanwarc_eval::Machine;

/// The value of the first line of a `/proc` file that has this name.
fn field(path: &str, name: &str) -> Option<String> {
    let text = read_to_string(path).ok()?;
    text.lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(key, _)| key.trim() == name)
        .map(|(_, value)| value.trim().into())
}

pub(super) fn this_one() -> Machine {
    let kibibytes = field("/proc/meminfo", "MemTotal")
        .and_then(|text| text.strip_suffix(" kB")?.parse::<u64>().ok());
    Machine {
        system: format!("{OS} {ARCH}"),
        kernel: read_to_string("/proc/sys/kernel/osrelease")
            .ok()
            .map(|release| release.trim().into()),
        processor: field("/proc/cpuinfo", "model name"),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        memory_bytes: kibibytes.map(|size| size << 10),
    }
}
