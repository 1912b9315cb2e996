//! Runs pywb on loopback, as a program of its own.

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fs_err::{self as fs, File};
use parking_lot::Mutex;
use url::Url;

use crate::error::Error;

/// The name of the one collection.
pub(crate) const COLLECTION: &str = "trial";
const LOG_NAME: &str = "log";
const START_LIMIT: Duration = Duration::from_secs(120);
/// Runs its arguments until its standard input ends, which it does even if we are killed.
const UNTIL_WE_END: &str = r#"exec 3<&0; (read -r _ <&3; kill $$) & exec "$@""#;

/// pywb's `wayback` program. It is the user's own, since its wombat is under the AGPL, and some of
/// its effects come from the server's rewriting.
#[derive(Clone)]
pub(crate) struct Pywb(PathBuf);

impl Pywb {
    /// Finds the program that a user has named, and checks that it is pywb.
    pub fn find(named: &Path) -> Result<Self, Error> {
        let unusable = |cause: &str| Error::NotPywb(named.into(), cause.into());
        let path = which::which(named).map_err(|_| unusable("there is no such program"))?;
        let path = std::path::absolute(path)?;
        let answer = Command::new(&path).arg("--version").output();
        let answer = answer.map_err(|fault| unusable(&fault.to_string()))?;
        if !answer.stdout.starts_with(b"pywb") {
            return Err(unusable("it does not answer --version as pywb does"));
        }
        Ok(Self(path))
    }

    /// Serves the index and the WARC files in `dir`.
    pub async fn serve(&self, dir: &Path) -> Result<Server, Error> {
        let config = serde_json::json!({
            "collections": {COLLECTION: {"index_paths": "index.cdxj", "archive_paths": "./"}},
        });
        fs::write(dir.join("config.yaml"), config.to_string())?;
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let log = dir.join(LOG_NAME);
        let child = Command::new("sh")
            .args(["-c", UNTIL_WE_END, "sh"])
            .arg(&self.0)
            .args(["--bind", "127.0.0.1", "--port", &address.port().to_string()])
            .current_dir(dir)
            .env_remove("PYWB_CONFIG_FILE")
            // It would download a list, and ask its own second server through the user's proxy.
            .env("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
            .env("no_proxy", "*")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?.into_file())
            .spawn()?;
        let server = Server {
            url: Url::parse(&format!("http://{address}/")).map_err(io::Error::other)?,
            child: Mutex::new(child),
            log,
        };
        let started = Instant::now();
        while TcpStream::connect(address).is_err() {
            server.check()?;
            if started.elapsed() > START_LIMIT {
                return Err(server.failure("does not answer"));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(server)
    }
}

/// A running pywb. Dropping it ends that.
pub(crate) struct Server {
    pub url: Url,
    child: Mutex<Child>,
    log: PathBuf,
}

impl Server {
    /// Fails if pywb has ended.
    pub fn check(&self) -> Result<(), Error> {
        let status = self.child.lock().try_wait()?;
        status.map_or(Ok(()), |_| Err(self.failure("has ended")))
    }

    fn failure(&self, what: &str) -> Error {
        let log = fs::read(&self.log).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let last = log.lines().next_back().unwrap_or("it said nothing");
        Error::Pywb(self.url.clone(), format!("{what} ({last})"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        let _ = self.child.get_mut().wait();
    }
}
