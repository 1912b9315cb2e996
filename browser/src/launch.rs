//! Finds the browser and starts it. A headless one has every route to a network closed.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use parking_lot::Mutex;
use rustix::process::{Pid, Signal, WaitOptions, geteuid, kill_process_group, waitpid};
use tempfile::TempDir;

use crate::error::Error;

/// The shell comes first: it takes a third to a half of the full browser's CPU.
const NAMES: [&str; 7] = [
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const QUIET_FLAGS: &[&str] = &[
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--no-first-run",
    "--no-default-browser-check",
    // Debian's package of filter lists also installs an ad blocker.
    "--disable-extensions",
    "--password-store=basic",
    "--use-mock-keychain",
];

const FLAGS: &[&str] = &[
    "--headless",
    // What interception does not see (WebSockets, WebRTC, background traffic) meets a proxy whose
    // name cannot resolve.
    "--proxy-server=http://closed.invalid:9",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    // With all frames in one process, the coverage of a frame outlives the frame.
    "--disable-site-isolation-trials",
    "--disable-features=IsolateSandboxedIframes,BackForwardCache,HttpsUpgrades,LocalNetworkAccessChecks,\
     MediaRouter,OptimizationHints,PaintHolding,Prerender2,SpareRendererForSitePerProcess,Translate",
    // It carries no traffic, and a process of its own would only add messages.
    "--enable-features=NetworkServiceInProcess2",
    // Replay serves a page and its parts under one scheme, so mixed content runs there.
    "--allow-running-insecure-content",
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-smooth-scrolling",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--hide-scrollbars",
    "--mute-audio",
    "--lang=en-US",
];

/// A headless browser claims to have no pointer; readers have one.
const SETTINGS: &str = "--blink-settings=allowRunningOfInsecureContent=true,primaryHoverType=2,availableHoverTypes=2,\
                        primaryPointerType=4,availablePointerTypes=4";

/// A screenshot can then reach below the window. `captureBeyondViewport` does that too, but it
/// shrinks the window for a moment, and the picture shows whatever the page has made of that.
const WHOLE_PAGE: &str = ",mainFrameClipsContent=false";

/// With no memory for tiles, pages are laid out and hit-tested but never turned into pixels.
const NO_PIXELS: &str = "--force-gpu-mem-available-mb=0";

const PROFILE_PREFIX: &str = "leanwarc-browser-";

/// The process group and the profile of each browser.
pub(crate) static RUNNING: Mutex<Vec<(Pid, PathBuf)>> = Mutex::new(Vec::new());

/// A browser program on this machine.
#[derive(Clone, Debug)]
pub struct Executable(PathBuf);

impl Executable {
    /// The program `named`, or else the best one on `PATH`.
    pub fn find(named: Option<&Path>) -> Result<Self, Error> {
        Self::among(named, &NAMES)
    }

    /// The program `named`, or else the best one on `PATH` that has a window.
    pub fn find_windowed(named: Option<&Path>) -> Result<Self, Error> {
        Self::among(named, &NAMES[2..]).map_err(|error| {
            if named.is_some() {
                error
            } else {
                Error::NoWindow
            }
        })
    }

    fn among(named: Option<&Path>, names: &[&str]) -> Result<Self, Error> {
        let found = match named {
            Some(path) => which::which(path).map_err(|_| Error::Launch {
                path: path.into(),
                cause: "there is no such program".into(),
            }),
            None => names
                .iter()
                .find_map(|name| which::which(name).ok())
                .ok_or(Error::NotFound),
        };
        found.map(Self)
    }

    pub(crate) fn failure(&self, cause: impl Display) -> Error {
        Error::Launch {
            path: self.0.clone(),
            cause: cause.to_string(),
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// A running browser. Dropping it ends all its processes and removes its profile.
pub(crate) struct Process {
    child: Child,
    profile: TempDir,
}

impl Process {
    /// Starts a headless browser. Also gives the pipes to write commands to and to read answers
    /// from.
    pub fn spawn(executable: &Executable, draws: bool) -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let mut command = Command::new(&executable.0);
        command.arg(format!("{SETTINGS}{}", if draws { WHOLE_PAGE } else { "" }));
        command.args(FLAGS).args((!draws).then_some(NO_PIXELS));
        Self::start_piped(command)
    }

    /// Starts a browser that takes commands, and gives the same pipes. A pipe leaves no port open,
    /// and the browser exits when our end closes, even after `kill -9`.
    pub fn start_piped(mut command: Command) -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let (its_input, commands) = io::pipe()?;
        let (answers, its_output) = io::pipe()?;
        let pipes = vec![
            FdMapping {
                parent_fd: its_input.into(),
                child_fd: 3,
            },
            FdMapping {
                parent_fd: its_output.into(),
                child_fd: 4,
            },
        ];
        command.arg("--remote-debugging-pipe");
        command.fd_mappings(pipes).map_err(io::Error::other)?;
        Ok((Self::start(command)?, commands.into(), answers.into()))
    }

    /// Starts a browser with a new profile, and with no traffic of its own.
    pub fn start(mut command: Command) -> io::Result<Self> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(remove_orphaned_profiles);
        let mut running = RUNNING.lock();
        let profile = tempfile::Builder::new().prefix(PROFILE_PREFIX).tempdir()?;
        let log = fs_err::File::create(profile.path().join("stderr"))?.into_file();
        // The browser's processes inherit the lock, which lasts as long as they do.
        let _ = log.try_lock();
        let child = command
            .args(QUIET_FLAGS)
            // Chromium refuses to start its sandbox as root.
            .args(geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .env("TZ", "UTC")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log)
            .process_group(0)
            .spawn()?;
        running.push((Pid::from_child(&child), profile.path().into()));
        Ok(Self { child, profile })
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        crate::cpu::cpu_time_of(Pid::from_child(&self.child))
    }

    /// Whether it has ended well, once it has ended.
    pub fn outcome(&mut self) -> Option<bool> {
        self.child
            .try_wait()
            .map_or(Some(false), |status| status.map(|status| status.success()))
    }

    /// The last thing that the browser printed, which says why it did not start.
    pub fn last_words(&self) -> Option<String> {
        let log = fs::read_to_string(self.profile.path().join("stderr")).ok()?;
        let fatal = log.lines().find(|line| line.contains("FATAL"));
        fatal
            .or_else(|| log.lines().rfind(|line| !line.trim().is_empty()))
            .map(Into::into)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        crate::cpu::note_end(Pid::from_child(&self.child));
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        RUNNING
            .lock()
            .retain(|(_, profile)| profile != self.profile.path());
        let _ = self.child.wait();
    }
}

/// Ends all browsers, removes their profiles, and ends the process. It is for a program that cannot
/// wait until they are dropped.
pub fn exit_now(code: i32) -> ! {
    let running = RUNNING.lock();
    for (group, profile) in running.iter() {
        let _ = kill_process_group(*group, Signal::KILL);
        let _ = waitpid(Some(*group), WaitOptions::empty());
        let _ = fs::remove_dir_all(profile);
    }
    std::process::exit(code)
}

/// A run that is killed leaves the profiles of its browsers behind.
fn remove_orphaned_profiles() {
    for entry in fs::read_dir(std::env::temp_dir())
        .into_iter()
        .flatten()
        .flatten()
    {
        let is_orphan = || {
            let log = File::open(entry.path().join("stderr")).ok()?;
            let age = log.metadata().ok()?.modified().ok()?.elapsed().ok()?;
            Some(age > Duration::from_secs(60) && log.try_lock().is_ok())
        };
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(PROFILE_PREFIX)
            && is_orphan() == Some(true)
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
