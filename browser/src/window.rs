//! A browser for a person, whose every request goes to a proxy on this machine.

use std::net::SocketAddr;
use std::process::Command;
use std::time::Duration;

use crate::error::Error;
use crate::launch::{Executable, Process};

/// An open browser with a profile of its own. Dropping it closes it and removes the profile.
pub struct Window {
    executable: Executable,
    process: Process,
}

impl Window {
    /// Shows `url` through `proxy`. It trusts certificates under the key whose SHA-256 in Base64 is
    /// `key_digest`, for as long as it runs.
    pub fn open(
        executable: &Executable,
        proxy: SocketAddr,
        key_digest: &str,
        url: &str,
    ) -> Result<Self, Error> {
        let mut command = Command::new(executable.path());
        command.args([
            format!("--proxy-server=http://{proxy}"),
            format!(
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {}",
                proxy.ip()
            ),
            format!("--ignore-certificate-errors-spki-list={key_digest}"),
            "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,Translate".into(),
            // Hides the bar that warns of these flags.
            "--test-type".into(),
            url.into(),
        ]);
        Ok(Self {
            executable: executable.clone(),
            process: Process::start(command).map_err(|cause| executable.failure(cause))?,
        })
    }

    /// Waits until its user closes it.
    pub async fn closed(mut self) -> Result<(), Error> {
        loop {
            match self.process.outcome() {
                None => tokio::time::sleep(Duration::from_millis(200)).await,
                Some(true) => return Ok(()),
                Some(false) => {
                    let cause = self
                        .process
                        .last_words()
                        .unwrap_or_else(|| "it ended with an error".into());
                    return Err(self.executable.failure(cause));
                }
            }
        }
    }
}
