//! Our output in other people's readers, in pywb and in ReplayWeb.page, which `make test` installs.

use std::collections::BTreeSet;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::run::{PLAIN, QUICK, Run, Running, leanwarc};
use crate::site::{Site, fixture, response, typed};

pub fn tool(name: &str, run: &Run) -> Command {
    let mut command = Command::new(format!("{}/.venv/bin/{name}", env!("CARGO_MANIFEST_DIR")));
    command
        .current_dir(run.home.path())
        .env("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "");
    command
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().expect("a tool that `make test` installs");
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {said}");
    said
}

#[test]
fn the_archive_passes_their_checks() {
    let site = Site::serve("pins");
    let run = leanwarc(
        &["crawl", &site.url("/"), &site.url("/index.html"), "--wacz"],
        &QUICK,
    )
    .exits(0);
    assert!(
        run.records()
            .iter()
            .any(|record| record.field("WARC-Type") == "revisit")
    );
    assert!(
        succeed(tool("warcio", &run).args(["check", "-v", &run.warc()])).contains("digest pass")
    );
    succeed(tool("fastwarc", &run).args(["check", "-p", "-q", &run.warc()]));
    succeed(tool("wacz", &run).args(["validate", "-f", "out/archive.wacz"]));
}

/// What `tool` shows of a page in each load; `more` is the number of loads and a URL to delay.
pub fn show_unchecked(run: &Run, tool: &str, url: &str, more: &[&str]) -> Vec<Value> {
    let mut node = Command::new("node");
    node.current_dir(run.home.path())
        .env("XDG_DATA_HOME", run.path("data"));
    node.args([
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/show.mjs"),
        env!("CARGO_BIN_EXE_leanwarc"),
        "out",
        tool,
        url,
    ]);
    let said = succeed(node.args(more));
    let loads = Vec::from_iter(
        said.lines()
            .map(|line| serde_json::from_str(line).expect(line)),
    );
    assert_eq!(loads.len().to_string(), *more.first().unwrap_or(&"1"));
    loads
}

/// The same for a page that has to reach no removed function, throw no error and lack nothing.
pub fn show(run: &Run, tool: &str, url: &str, more: &[&str]) -> Vec<Value> {
    let loads = show_unchecked(run, tool, url, more);
    for load in &loads {
        assert_eq!(
            [&load["removed"], &load["errors"], &load["failed"]],
            [&json!([]); 3],
            "{tool}: {load:#}"
        );
    }
    loads
}

/// The lines of text that `tool` shows of such a page in one load.
pub fn shown_text(run: &Run, tool: &str, url: &str, more: &[&str]) -> String {
    let load = show(run, tool, url, more).remove(0);
    let lines = load["texts"][0].as_array().unwrap().iter();
    Vec::from_iter(lines.map(|line| line.as_str().unwrap())).join("\n")
}

#[test]
fn a_page_asks_for_the_same_urls_in_every_replay_and_every_tool() {
    let site = Site::with_routes("pins", |request| {
        Some(response(200, "", request.path.strip_prefix("/echo?")?))
    });
    let urls = [site.url("/"), site.url("/index.html")];
    let run = leanwarc(&["crawl", &urls[0], &urls[1], "--wacz"], &QUICK).exits(0);
    let captured: BTreeSet<_> = site
        .requests()
        .iter()
        .map(|request| site.url(&request.path))
        .collect();
    drop(site);
    let replays = show(&run, "leanwarc", &urls[0], &["10"]);
    for load in &replays {
        let echoes = load["requested"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .filter(|url| url.contains("/echo"));
        assert_eq!(
            echoes.filter(|url| captured.contains(*url)).count(),
            6,
            "{load:#}"
        );
    }
    let stock = ["pywb", "replaywebpage"].into_iter().flat_map(|tool| {
        urls.iter()
            .flat_map(|url| show(&run, tool, url, &[]))
            .collect::<Vec<_>>()
    });
    for load in stock.chain(replays) {
        let text = load["texts"].to_string();
        assert!(
            text.matches("Same values").count() == 6 && !text.contains("Other values"),
            "{load:#}"
        );
    }
}

#[test]
fn a_dense_screen_gets_the_size_of_an_image_that_the_archive_holds() {
    let site = Site::with_routes("none", |request| match request.path.as_str() {
        "/" => Some(typed(
            "html",
            "<!doctype html><link rel=stylesheet href=a.css><img src=a.png srcset='lost.png 2x'>",
        )),
        "/a.css" => Some(typed(
            "css",
            "body { background: url(b.png) } @media (min-resolution: 2x) { body { background: url(lost.png) } }",
        )),
        "/lost.png" => Some(b"Connection: close".into()),
        _ => Some(typed("png", "")),
    });
    let run = leanwarc(&["crawl", &site.url("/"), PLAIN], &["--retries=0"]).exits(0);
    let requested = show(&run, "leanwarc", &site.url("/"), &[])[0]["requested"].to_string();
    assert!(
        requested.contains("/a.png") && requested.contains("/b.png"),
        "{requested}"
    );
}

#[test]
fn two_scripts_that_race_work_in_either_order() {
    // At capture these two are always late.
    let site = Site::with_routes("pins", |request| {
        ["/race-library.js", "/race-end.js"]
            .contains(&&*request.path)
            .then(|| sleep(Duration::from_millis(300)))
            .and(None)
    });
    let url = site.url("/race.html");
    let run = leanwarc(
        &[
            "crawl",
            &url,
            &site.url("/race-end.html"),
            "--prune",
            "max",
            "--no-verify",
        ],
        &[],
    )
    .exits(0);
    run.assert_pruned("pins/race-library.js");
    run.assert_pruned("pins/race-end.js");
    assert_eq!(
        run.text("/race-picture.js"),
        fixture("pins/race-picture.js")
    );
    for (late, expected) in [
        ("race-library.js", "from the queue"),
        ("race-user.js", "at once"),
    ] {
        let text = show(&run, "leanwarc", &url, &["1", late])[0]["texts"].to_string();
        assert!(text.contains(expected), "{text}");
    }
}

/// Serves the folders `dirs` as the collection `lean`, and as a proxy.
pub fn start_pywb(run: &Run, dirs: &[&str], address: SocketAddr) -> Running {
    let indexes = Value::from_iter(dirs.iter().map(|dir| (*dir, format!("{dir}/index.cdxj"))));
    let paths = json!({"index_group": indexes, "archive_paths": Vec::from_iter(dirs.iter().map(|dir| format!("{dir}/archive/")))});
    start_pywb_with(run, &paths, address)
}

/// Starts pywb with a collection that has these `paths`.
pub fn start_pywb_with(run: &Run, paths: &Value, address: SocketAddr) -> Running {
    std::fs::write(
        run.path("config.yaml"),
        json!({"collections": {"lean": paths}, "proxy": {"coll": "lean", "enable_banner": false}})
            .to_string(),
    )
    .unwrap();
    let mut wayback = tool("wayback", run);
    let mut pywb = Running(
        wayback
            .args(["-b", "127.0.0.1", "-p", &address.port().to_string()])
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    while TcpStream::connect(address).is_err() {
        assert!(pywb.0.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(50));
    }
    pywb
}

pub fn assert_works_in_pywb(run: Run, dirs: &[&str]) -> Run {
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let _pywb = start_pywb(&run, dirs, address);
    dirs.iter().fold(run, |run, dir| {
        run.then(&[
            "verify",
            dir,
            "--replayer",
            &format!("http://{address}/lean/"),
        ])
        .exits(0)
    })
}

#[test]
fn verify_checks_an_archive_through_pywb() {
    let site = Site::serve("checked");
    let weak = ["--explore", "once", "--prune", "max", "--no-verify"];
    let run = leanwarc(
        &["crawl", &site.url("/heals.html"), &site.url("/inline.html")],
        &weak,
    )
    .exits(0);
    drop(site);
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let server = format!("http://{address}/lean/");
    let run = run
        .then(&["verify", "out", "--replayer", &server])
        .exits(1)
        .says(&["cannot reach the replay server"]);

    let _pywb = start_pywb(&run, &["out"], address);
    let run = run
        .then(&["verify", "out", "--replayer", &server])
        .exits(3)
        .says(&["heals.html", "calls a removed function", "1 of 2"]);
    run.then(&[
        "verify",
        "out",
        "--replayer",
        &format!("http://{address}/other/"),
    ])
    .exits(3)
    .says(&["answers 404", "0 of 2"]);
}
