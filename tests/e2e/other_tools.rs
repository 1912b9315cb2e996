//! Our output in other people's readers and in pywb, which `make test` installs into `.venv`.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::run::{QUICK, Run, leanwarc};
use crate::site::{Site, response};

fn tool(name: &str, run: &Run) -> Command {
    let mut command = Command::new(format!("{}/.venv/bin/{name}", env!("CARGO_MANIFEST_DIR")));
    command.current_dir(run.home.path()).env("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "");
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().expect("a tool that `make test` installs");
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {said}");
    said
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn the_archive_passes_their_checks_and_replays_in_pywb_with_its_pins() {
    let site = Site::with_routes("pins", |request| Some(response(200, "", request.path.strip_prefix("/echo?")?)));
    let url = site.url("/");
    let run = leanwarc(&["crawl", &url, &site.url("/index.html"), "--wacz"], &QUICK).exits(0);
    drop(site);
    assert!(run.records().iter().any(|record| record.field("WARC-Type") == "revisit"));
    assert!(succeed(tool("warcio", &run).args(["check", "-v", &run.warc()])).contains("digest pass"));
    succeed(tool("fastwarc", &run).args(["check", "-p", "-q", &run.warc()]));
    succeed(tool("wacz", &run).args(["validate", "-f", "out/archive.wacz"]));

    let config = "framed_replay: false\ncollections:\n  lean:\n    index_paths: out/index.cdxj\n    archive_paths: out/archive/\n";
    std::fs::write(run.path("config.yaml"), config).unwrap();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut wayback = tool("wayback", &run);
    let mut pywb = Server(
        wayback.args(["-b", "127.0.0.1", "-p", &address.port().to_string()]).stderr(Stdio::piped()).spawn().unwrap(),
    );
    let mut log = BufReader::new(pywb.0.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("Starting")));
    std::thread::spawn(move || log.count());
    while TcpStream::connect(address).is_err() {
        assert!(pywb.0.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    for page in [url.clone(), format!("{url}index.html")] {
        let replayed = format!("http://{address}/lean/{}/{page}", run.page(&page)["timestamp"].as_str().unwrap());
        let show = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/show.mjs");
        let shown = succeed(Command::new("node").args([show, &replayed]));
        assert!(shown.contains("Same values") && !shown.contains("leanwarc: pruned"), "{shown}");
    }
}
