//! The computer that an evaluation runs on.

use std::env::consts::{ARCH, OS};

use leanwarc_eval::Machine;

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
