//! Runs the binary, and reads what it wrote with a WARC reader that is not ours.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};

use flate2::read::MultiGzDecoder;
use serde_json::Value;
use tempfile::TempDir;

/// Flags for tests that are not about exploring.
pub const QUICK: [&str; 2] = ["--explore", "once"];
/// The flag for tests that need no browser.
pub const PLAIN: &str = "--no-browser";

/// A record as the `warc` crate reads it.
pub struct Record {
    pub fields: HashMap<String, String>,
    pub block: Vec<u8>,
}

impl Record {
    pub fn field(&self, name: &str) -> &str {
        self.fields
            .get(&name.to_lowercase())
            .map_or("", String::as_str)
    }

    /// The URL that it was captured at, which a pruned script is not stored under.
    pub fn url(&self) -> &str {
        match self.field("Leanwarc-Original-Target-URI") {
            "" => self.field("WARC-Target-URI"),
            own => own,
        }
    }

    fn split(&self) -> (&[u8], &[u8]) {
        self.block.split_at(
            self.block
                .windows(4)
                .position(|bytes| bytes == b"\r\n\r\n")
                .unwrap()
                + 4,
        )
    }

    pub fn http(&self) -> String {
        String::from_utf8_lossy(self.split().0).into()
    }

    pub fn body(&self) -> &[u8] {
        self.split().1
    }
}

pub fn read_warc(path: &Path) -> Vec<Record> {
    let reader = warc::WarcReader::new(BufReader::new(MultiGzDecoder::new(
        File::open(path).unwrap(),
    )));
    let records = reader
        .iter_raw_records()
        .map(Result::unwrap)
        .map(|(head, block)| {
            let fields = head.headers.into_iter().map(|(name, value)| {
                (
                    name.to_string().to_lowercase(),
                    String::from_utf8(value).unwrap(),
                )
            });
            Record {
                fields: fields.collect(),
                block,
            }
        });
    records.collect()
}

/// The binary, with a home folder of its own and none of the machine's filter lists.
pub fn command(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_leanwarc"));
    command
        .current_dir(home)
        .env("XDG_DATA_HOME", home.join("data"))
        .env("HOME", home)
        .env("LEANWARC_SYSTEM_LISTS", home.join("system"));
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command
}

/// A home folder with these files in `in/`.
pub fn home_with(files: &[(&str, &[u8])]) -> TempDir {
    let home = TempDir::new().unwrap();
    std::fs::create_dir(home.path().join("in")).unwrap();
    files.iter().for_each(|(name, bytes)| {
        std::fs::write(home.path().join("in").join(name), bytes).unwrap()
    });
    home
}

/// A server that ends with its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked to end, it cleans up after itself.
        let _ = Command::new("kill")
            .arg(self.0.id().to_string())
            .status()
            .and_then(|_| self.0.wait());
    }
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub home: TempDir,
}

/// Runs a command that writes the folder `out`.
pub fn leanwarc(args: &[&str], more: &[&str]) -> Run {
    Run::of(|command| command.args(args).args(more).args(["-o", "out"]))
}

impl Run {
    pub fn of(prepare: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::within(TempDir::new().unwrap(), prepare)
    }

    pub fn within(home: TempDir, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let output = prepare(&mut command(home.path())).output().unwrap();
        Self::ended(home, output)
    }

    pub fn ended(home: TempDir, output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            home,
        }
    }

    /// Runs another command in the same home folder.
    pub fn then(self, args: &[&str]) -> Self {
        Self::within(self.home, |command| command.args(args))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(
            parts.iter().all(|part| said.contains(part)),
            "{parts:?} is not in:\n{said}"
        );
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn warcs(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self
            .path("out/archive")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        files.sort();
        files
    }

    pub fn warc(&self) -> String {
        self.warcs()[0].display().to_string()
    }

    /// The paths of the report's pages, in alphabetical order.
    pub fn paths(&self) -> String {
        let report = self.report();
        let urls = report["pages"]
            .as_array()
            .unwrap()
            .iter()
            .map(|page| page["url"].as_str().unwrap());
        let mut paths: Vec<_> = urls
            .map(|url| format!("/{}", url.splitn(4, '/').last().unwrap()))
            .collect();
        paths.sort();
        paths.join(" ")
    }

    /// The lines of `failed.txt`.
    pub fn failed(&self) -> Vec<String> {
        let list = std::fs::read_to_string(self.path("out/failed.txt")).unwrap();
        list.lines().map(String::from).collect()
    }

    pub fn report(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.path("out/report.json")).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn page(&self, end: &str) -> Value {
        let report = self.report();
        report["pages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|page| page["url"].as_str().unwrap().ends_with(end))
            .unwrap()
            .clone()
    }

    pub fn records(&self) -> Vec<Record> {
        self.warcs()
            .iter()
            .flat_map(|warc| read_warc(warc))
            .collect()
    }

    /// The captures of the URLs that end so.
    pub fn captures(&self, end: &str) -> Vec<Record> {
        let is_capture =
            |record: &Record| matches!(record.field("WARC-Type"), "response" | "revisit");
        self.records()
            .into_iter()
            .filter(|record| is_capture(record) && record.url().ends_with(end))
            .collect()
    }

    pub fn capture(&self, end: &str) -> Option<Record> {
        self.captures(end).into_iter().next()
    }

    #[track_caller]
    pub fn text(&self, end: &str) -> String {
        let capture = self
            .capture(end)
            .unwrap_or_else(|| panic!("{end} is not in the archive"));
        String::from_utf8_lossy(capture.body()).into()
    }

    /// Uses `report.html` in a browser.
    #[track_caller]
    pub fn assert_report_works(&self) {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/report.mjs");
        let output = Command::new("node")
            .arg(script)
            .arg(self.path("out"))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    /// Asserts that a fixture file has the code of all its lines that say `KEEP`, and none that
    /// says `CUT`.
    #[track_caller]
    pub fn assert_pruned(&self, file: &str) {
        let (original, stored) = (
            crate::site::fixture(file),
            self.text(&file[file.find('/').unwrap()..]),
        );
        assert!(original.contains("KEEP") || original.contains("CUT"));
        let dense = |code: &str| String::from_iter(code.split_whitespace());
        let is_there =
            |line: &str| dense(&stored).contains(&dense(line.split(" // ").next().unwrap()));
        let lost: Vec<_> = original
            .lines()
            .filter(|line| line.contains("KEEP") && !is_there(line))
            .collect();
        assert!(lost.is_empty(), "{file} lost {lost:#?}");
        assert!(
            !stored.contains("CUT"),
            "{file} keeps too much: {:#}",
            self.report()["scripts"]
        );
    }
}
