//! Keeps downloads from filling the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(200);

/// The free bytes of the file system that holds `folder`, if it tells.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder)
        .ok()
        .filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// The free space that a crawl leaves. Below it no page starts; below a quarter of it no download
/// goes on.
#[derive(Clone)]
pub struct DiskSpaceGuard {
    minimum: u64,
    free: Arc<dyn Fn() -> u64 + Send + Sync>,
    awaited: Arc<AtomicU64>,
}

impl Default for DiskSpaceGuard {
    fn default() -> Self {
        Self::new(0, || u64::MAX)
    }
}

impl DiskSpaceGuard {
    /// `free` gives the free bytes.
    pub fn new(minimum: u64, free: impl Fn() -> u64 + Send + Sync + 'static) -> Self {
        Self {
            minimum,
            free: Arc::new(free),
            awaited: Arc::default(),
        }
    }

    /// On the file system of `folder`. One that does not tell its free space counts as having
    /// enough.
    pub fn at(folder: PathBuf, minimum: u64) -> Self {
        Self::new(minimum, move || free_space(&folder).unwrap_or(u64::MAX))
    }

    /// The free bytes that there are and that are waited for, if a request is waiting.
    pub fn shortage(&self) -> Option<(u64, u64)> {
        Some(((self.free)(), self.awaited.load(Ordering::Relaxed)))
            .filter(|(free, awaited)| free < awaited)
    }

    pub(crate) fn is_critical(&self) -> bool {
        (self.free)() < self.minimum / 4
    }

    /// Waits until `bytes` fit above the minimum.
    pub(crate) async fn wait_for(&self, bytes: u64) {
        let needed = self.minimum.saturating_add(bytes);
        while (self.free)() < needed {
            self.awaited.fetch_max(needed, Ordering::Relaxed);
            tokio::time::sleep(POLL).await;
        }
        let _ = self
            .awaited
            .compare_exchange(needed, 0, Ordering::Relaxed, Ordering::Relaxed);
    }
}
