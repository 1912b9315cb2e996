//! How a tab presents itself to pages.

use serde::Deserialize;

/// A place in the window, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Point {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

impl Point {
    /// This point, moved.
    #[must_use]
    pub fn moved(self, x: f64, y: f64) -> Self {
        Self {
            x: self.x + x,
            y: self.y + y,
        }
    }
}

/// A window and its kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    /// Its width in CSS pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Whether it is a phone, with a touch screen and a zoomed viewport.
    pub touch: bool,
}

impl Device {
    /// A laptop's window.
    pub const DESKTOP: Self = Self {
        width: 1366,
        height: 768,
        touch: false,
    };
    /// A phone.
    pub const PHONE: Self = Self {
        width: 390,
        height: 844,
        touch: true,
    };
    /// A window of a phone's width, with a mouse.
    pub const NARROW: Self = Self {
        touch: false,
        ..Self::PHONE
    };
}

impl Default for Device {
    fn default() -> Self {
        Self::DESKTOP
    }
}

/// How a tab presents itself to pages.
#[derive(Clone, Debug, Default)]
pub struct TabOptions {
    /// Its window.
    pub device: Device,
    /// Its `User-Agent`.
    pub user_agent: String,
    /// Runs in each frame before the frame's own code.
    pub frame_script: String,
    /// Runs in each worker before the worker's own code. It has the worker's URL as `workerUrl`.
    pub worker_script: String,
    /// Whether to leave V8 alone. The tab then has no coverage, and its scripts run faster.
    pub skips_coverage: bool,
    /// With this, it may be a tab that was [offered](crate::Tab::offer) with the same.
    pub reuse_key: Option<TabReuseKey>,
}

/// What the visits have in common that may follow each other in one tab. A new tab needs a new
/// process, which costs as much as loading a small page. Cookies and storage are cleared in between,
/// and a tab that has had a worker or a frame in another process is not used again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabReuseKey {
    /// Any text.
    pub name: String,
    /// Whether a page may get what earlier ones got, as far as its headers allow. See
    /// [`Log::reused`](crate::Log::reused).
    pub shares_cache: bool,
}
