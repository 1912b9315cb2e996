//! Headless Chromium over the DevTools protocol.
//!
//! A [`Browser`] has no route to any network. It shows one [`Tab`] at a time, so every request of
//! every frame and worker belongs to that tab, and a crash costs one page. Run several browsers to
//! load several pages at once.
//!
//! ```
//! use leanwarc_browser::{Browser, Device, Executable, TabOptions};
//!
//! # #[tokio::main] async fn main() -> Result<(), leanwarc_browser::Error> {
//! let mut browser = Browser::launch(&Executable::find(None)?, false).await?;
//! let options = TabOptions { device: Device::DESKTOP, ..TabOptions::default() };
//! let tab = browser.open(options, |request| request.respond(200, &[], b"<title>Hello</title>")).await?;
//! tab.navigate("https://a.example/").await?;
//! tab.loaded(std::time::Duration::from_secs(30)).await;
//! assert_eq!(tab.evaluate(&tab.frames()[0], "document.title").await?, "Hello");
//! # Ok(())
//! # }
//! ```

mod browser;
mod connection;
mod coverage;
mod cpu;
mod error;
mod events;
mod input;
mod launch;
mod login;
mod options;
mod request;
mod scripts;
mod state;
mod tab;
mod window;

pub use browser::Browser;
pub use cpu::cpu_time;
pub use error::Error;
pub use input::{Input, Key};
pub use launch::{Executable, exit_now};
pub use login::LoginWindow;
pub use options::{Device, Point, TabOptions, TabReuseKey};
pub use request::{Destination, PausedRequest, Request};
pub use scripts::{Script, ScriptRun};
pub use state::{Frame, Log};
pub use tab::Tab;
pub use window::Window;
