//! A run that is stopped, however that happens, goes on with nothing lost and nothing done twice.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

use crate::run::{PLAIN, QUICK, Run, command, leanwarc};
use crate::samples::noise;
use crate::site::{Site, fixture, typed};

fn signal(name: &str, process: u32) {
    assert!(
        Command::new("kill")
            .args([name, &process.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

/// The processes below `parent`, each with its command line.
fn descendants(parent: u32) -> Vec<(u32, String)> {
    let listed = Command::new("ps")
        .args(["-Aww", "-o", "pid=,ppid=,args="])
        .output()
        .unwrap()
        .stdout;
    let all: Vec<_> = String::from_utf8_lossy(&listed)
        .lines()
        .map(String::from)
        .collect();
    let (mut found, mut open) = (Vec::new(), vec![parent]);
    while let Some(parent) = open.pop() {
        for line in &all {
            let number = |at| {
                line.split_whitespace()
                    .nth(at)
                    .and_then(|word| word.parse::<u32>().ok())
            };
            if number(1) == Some(parent) {
                open.extend(number(0));
                found.push((number(0).unwrap(), line.clone()));
            }
        }
    }
    found
}

fn start(home: &TempDir, args: &[&str]) -> Child {
    let mut command = command(home.path());
    command
        .args(args)
        .args(["-o", "out"])
        .env("TMPDIR", home.path())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Runs until `count` lines of the log have had `word` in them.
pub fn start_until(home: &TempDir, args: &[&str], word: &str, count: usize) -> Child {
    let mut child = start(home, args);
    let lines = BufReader::new(child.stderr.as_mut().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(
        lines
            .filter(|line| line.contains(word))
            .nth(count - 1)
            .is_some(),
        "it ended before {word}"
    );
    child
}

pub fn kill(mut child: Child) {
    child.kill().and_then(|()| child.wait()).unwrap();
}

/// Twelve pages that share a script, each with a part of its own.
fn chain() -> Site {
    Site::with_routes("hostile", |request| {
        match request.path.strip_prefix("/page").map(str::parse::<u32>) {
            Some(Ok(number)) => {
                let links = format!(
                    "<a href=page{}>Next</a><a href=page{}>Far</a>",
                    (number + 1) % 12,
                    number * 5 % 12
                );
                Some(typed(
                    "html",
                    format!(
                        "<!doctype html><script src=shared.js></script><img src=part{number}>{links}"
                    ),
                ))
            }
            _ => request
                .path
                .starts_with("/part")
                .then(|| typed("txt", noise(&request.path, 60_000))),
        }
    })
}

/// Each capture's URL and digest, with repeats.
pub fn payloads(run: &Run) -> Vec<(String, String)> {
    let captures = run
        .captures("")
        .into_iter()
        .filter(|record| record.field("Leanwarc-Added").is_empty());
    let mut all: Vec<_> = captures
        .map(|record| {
            (
                record.field("WARC-Target-URI").into(),
                record.field("WARC-Payload-Digest").into(),
            )
        })
        .collect();
    assert!(!all.is_empty());
    all.sort();
    all
}

#[test]
fn a_crawl_goes_on_after_ctrl_c_and_after_a_kill() {
    let (site, home) = (chain(), TempDir::new().unwrap());
    let args = [
        "crawl",
        &site.url("/page0"),
        "--scope=host",
        "--capture-only",
        "--header",
        "X-Token: SECRET",
    ];
    let mut child = start_until(&home, &args, "/page", 3);
    let browsers = descendants(child.id());
    let busy = Run::of(|command| {
        command
            .args(args)
            .args(["--resume", "-o"])
            .arg(home.path().join("out"))
    });
    signal("-INT", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    busy.exits(1).says(&["another leanwarc"]);
    let is_running =
        |id: u32| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| !line.is_empty());
    std::thread::sleep(Duration::from_millis(500));
    assert!(!browsers.is_empty() && !browsers.iter().any(|(id, _)| is_running(*id)));
    assert!(home.path().read_dir().unwrap().all(|entry| {
        !entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with("leanwarc")
    }));
    assert!(
        !fs::read_to_string(home.path().join("out/.work/run.json"))
            .unwrap()
            .contains("SECRET")
    );

    kill(start_until(
        &home,
        &[&args[..], &["--resume"]].concat(),
        "/page",
        2,
    ));
    let run = Run::within(home, |command| command.args(args).args(["-o", "out"]))
        .exits(1)
        .says(&["unfinished", "--resume"]);
    let run = run
        .then(&["crawl", &site.url("/page0"), "--resume", "-o", "out"])
        .exits(1)
        .says(&["exploring was off"]);
    fs::write(run.path("out/remainder.zst"), "of another run").unwrap();
    let run = run
        .then(&[&args[..], &["--resume", "-o", "out"]].concat())
        .exits(1)
        .says(&["Nothing is overwritten"]);
    fs::remove_file(run.path("out/remainder.zst")).unwrap();
    let run = run
        .then(&["crawl", "--resume", "-o", "out"])
        .exits(2)
        .says(&["--header", "not stored"]);
    let run = run
        .then(&[
            "crawl",
            "--resume",
            "-o",
            "out",
            "--header",
            "X-Token: SECRET",
        ])
        .exits(0)
        .says(&["12 ok"]);
    assert!(
        run.stderr.matches("/page").count() <= 7 && site.asked("/page0").len() == 1,
        "{}",
        run.stderr
    );
    assert_eq!(payloads(&run), payloads(&leanwarc(&args, &[]).exits(0)));
    assert!(!run.path("out/.work").exists());
    run.then(&["crawl", "--resume", "-o", "out"])
        .exits(0)
        .says(&["is finished"]);
}

#[test]
fn new_filter_lists_have_the_pages_visited_again_but_not_fetched_again() {
    let (site, home) = (chain(), TempDir::new().unwrap());
    kill(start_until(
        &home,
        &["crawl", &site.url("/page0"), "--depth=4", "--capture-only"],
        "/page0",
        1,
    ));
    let run = Run::within(home, |command| {
        command.args(["crawl", "--resume", "-o", "out", "--filter-rule=/shared.js"])
    });
    let run = run.exits(0).says(&["lists have changed"]);
    assert!(
        run.page("/page0")["blocked"][0]["rule"] == "/shared.js" && site.asked("/page0").len() == 1
    );
}

#[test]
fn reduce_goes_on_from_each_stage() {
    let (site, home) = (chain(), TempDir::new().unwrap());
    let crawled = leanwarc(&["crawl", &site.url("/page0"), "--depth=3", PLAIN], &[]).exits(0);
    let (input, count) = (
        home.path().join("input.warc.gz"),
        crawled.report()["pages"].as_array().unwrap().len(),
    );
    fs::copy(crawled.warc(), &input).unwrap();
    let args = [
        "reduce",
        "input.warc.gz",
        QUICK[0],
        QUICK[1],
        "--workers=1",
        "--resume",
    ];
    for (word, lines) in [("/page", 2), ("Exploring", 1), ("Verifying", 1)] {
        let child = start_until(&home, &args, word, lines);
        let steps = || {
            home.path()
                .join("out/.work/steps.jsonl.gz")
                .metadata()
                .unwrap()
                .len()
        };
        let before = steps();
        while steps() == before {
            std::thread::sleep(Duration::from_millis(10));
        }
        kill(child);
    }
    let other = leanwarc(&["crawl", &site.url("/page1"), PLAIN], &[]).exits(0);
    fs::copy(other.warc(), &input).unwrap();
    let run = Run::within(home, |command| command.args(args).args(["-o", "out"]))
        .exits(1)
        .says(&["the inputs differ"]);
    fs::copy(crawled.warc(), &input).unwrap();
    let run = run
        .then(&["reduce", "--resume", "-o", "out"])
        .exits(0)
        .says(&[&format!("{count} ok")]);
    assert!(
        !run.stderr.contains("Loading") && !run.stderr.contains("Exploring"),
        "{}",
        run.stderr
    );
    assert_eq!(
        payloads(&run),
        payloads(&leanwarc(&["reduce", &crawled.warc()], &QUICK).exits(0))
    );
    assert!(run.text("/shared.js") != fixture("hostile/shared.js"));
    run.then(&["restore", "out", "-o", "back"]).exits(0);
}

#[test]
fn a_crawl_goes_on_after_the_disk_has_refused_a_body_or_the_archive() {
    let (site, mut home) = (chain(), TempDir::new().unwrap());
    let args = [
        "crawl",
        &site.url("/page0"),
        "--scope=host",
        PLAIN,
        "--resume",
    ];
    // In blocks of 512 bytes: less than a part, and then less than the archive.
    for blocks in ["64", "400"] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\" -o out");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_leanwarc")])
            .args(args)
            .current_dir(home.path())
            .output()
            .unwrap();
        let run = Run::ended(home, output)
            .exits(1)
            .says(&["Nothing is lost", "--resume"]);
        assert_eq!(
            run.stderr.contains("/page1"),
            blocks == "400",
            "{}",
            run.stderr
        );
        home = run.home;
    }
    // A power cut may leave a body empty.
    let script = leanwarc_archive::Digest::of(fixture("hostile/shared.js").as_bytes()).hex();
    let staged = home
        .path()
        .join("out/.work/bodies")
        .join(&script[..2])
        .join(&script[2..]);
    assert!(staged.exists());
    fs::write(staged, "").unwrap();
    let run = Run::within(home, |command| command.args(args).args(["-o", "out"]))
        .exits(0)
        .says(&["12 ok"]);
    assert_eq!(payloads(&run), payloads(&leanwarc(&args, &[]).exits(0)));
}

#[test]
fn low_disk_space_pauses_a_crawl() {
    let (site, home) = (chain(), TempDir::new().unwrap());
    kill(start_until(
        &home,
        &[
            "crawl",
            &site.url("/page0"),
            PLAIN,
            "--min-free-space=900PB",
        ],
        "paused",
        1,
    ));
    assert!(site.requests().is_empty());
    Run::within(home, |command| {
        command.args(["crawl", "--resume", "-o", "out", "--min-free-space=0"])
    })
    .exits(0)
    .says(&["1 ok"]);
}

#[test]
fn a_page_is_tried_again_when_its_renderer_or_its_browser_dies() {
    static CRAWLER: Mutex<Option<u32>> = Mutex::new(None);
    let site = Site::with_routes("none", |request| {
        let Some(victim) = request.path.strip_prefix("/kill-") else {
            let page = format!(
                "<!doctype html><script src=kill-{}></script><script>document.title = 'whole'</script>",
                &request.path[1..]
            );
            return Some(typed("html", page));
        };
        let processes = descendants(CRAWLER.lock().unwrap().unwrap());
        let is_victim = |line: &str| {
            if victim == "renderer" {
                line.contains("--type=renderer")
            } else {
                !line.contains("--type=")
            }
        };
        let victims: Vec<_> = processes
            .into_iter()
            .filter(|(_, line)| is_victim(line))
            .map(|(id, _)| id.to_string())
            .collect();
        // One of them may have ended by itself.
        let is_killed = |id: &&String| {
            Command::new("kill")
                .args(["-9", id])
                .status()
                .unwrap()
                .success()
        };
        let has_killed = victims.iter().filter(is_killed).count() > 0;
        Some(typed("js", format!("fetch('killed?{has_killed}')")))
    });
    let (home, mut crawler) = (TempDir::new().unwrap(), CRAWLER.lock().unwrap());
    let child = start(
        &home,
        &[
            "crawl",
            &site.url("/renderer"),
            &site.url("/browser"),
            "--capture-only",
            "--workers=1",
        ],
    );
    *crawler = Some(child.id());
    drop(crawler);
    let run = Run::ended(home, child.wait_with_output().unwrap()).exits(0);
    assert_eq!(
        [
            &run.page("/renderer")["title"],
            &run.page("/browser")["title"]
        ],
        ["whole", "whole"]
    );
    assert!(site.was_asked("/killed?true") && !site.was_asked("/killed?false"));
}

/// The folder holds the work of a crawl that was stopped as it began to write. It is never made
/// anew.
#[test]
fn a_run_that_was_saved_in_the_first_format_goes_on() {
    let (home, proxy) = (TempDir::new().unwrap(), Site::serve("none"));
    fs::create_dir(home.path().join("out")).unwrap();
    let saved = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/unfinished-1");
    assert!(
        Command::new("cp")
            .args(["-R", saved])
            .arg(home.path().join("out/.work"))
            .status()
            .unwrap()
            .success()
    );
    let args = ["crawl", "--resume", "-o", "out", "--proxy", &proxy.url("")];
    let run = Run::within(home, |command| command.args(args))
        .exits(0)
        .says(&["2 ok"]);
    assert!(
        proxy.requests().is_empty() && !run.stderr.contains("Exploring"),
        "{}",
        run.stderr
    );
    assert!(
        run.text("/widgets.js").contains("leanwarc: pruned")
            && run.page("/log.html")["verified"]["visits"] == 2
    );
}
