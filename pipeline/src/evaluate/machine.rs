//! The computer that an evaluation runs on.

use std::env::consts::{ARCH, OS};

use leanwarc_eval::{Cost, Machine};

pub(super) fn this_one() -> Machine {
    let machine = Machine {
        system: format!("{OS} {ARCH}"),
        kernel: None,
        processor: None,
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        memory_bytes: None,
    };
    #[cfg(target_os = "linux")]
    let machine = {
        use procfs::{CpuInfo, Current, Meminfo};
        let processors = CpuInfo::current().ok();
        Machine {
            kernel: Some(rustix::system::uname().release().to_string_lossy().into()),
            processor: processors.and_then(|all| all.model_name(0).map(Into::into)),
            memory_bytes: Meminfo::current().ok().map(|memory| memory.mem_total),
            ..machine
        }
    };
    machine
}

/// The CPU seconds that all cores have been busy and idle for.
#[derive(Clone, Copy)]
pub(super) struct Load {
    busy: f64,
    idle: f64,
}

impl Load {
    #[cfg(target_os = "linux")]
    pub fn now() -> Option<Self> {
        use procfs::{CurrentSI, KernelStats};
        let all = KernelStats::current().ok()?.total;
        let seconds = |ticks: u64| ticks as f64 / procfs::ticks_per_second() as f64;
        Some(Self {
            busy: seconds(all.user + all.nice + all.system + all.steal.unwrap_or(0)),
            idle: seconds(all.idle + all.iowait.unwrap_or(0)),
        })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn now() -> Option<Self> {
        None
    }

    /// The share of the machine that other programs have taken since, while our `own` work was done.
    pub fn share_of_others(self, own: Cost) -> Option<f64> {
        let now = Self::now()?;
        let (busy, idle) = (now.busy - self.busy, now.idle - self.idle);
        Some((busy - own.cpu_seconds?).max(0.0) / (busy + idle)).filter(|share| share.is_finite())
    }
}
