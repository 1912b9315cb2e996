//! Runs the commands of the tutorial and of the guide for pywb, as they are written.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::other_tools::{succeed, tool};
use crate::run::{Run, Running, command, home_with, leanwarc};
use crate::site::{Site, typed};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each page has a script with one function to keep and one to remove, and a sticky table of contents
/// that is drawn a little differently once the page has been scrolled.
fn site() -> Site {
    let script = format!(
        "self.idle = () => {{ return '{}' }};",
        "unused ".repeat(400)
    ) + "text.textContent = 'Drawn by a script';";
    let page = format!(
        "<!doctype html><body style='height:3000px;margin-top:10.5px'>\
         <div style='position:sticky;top:0;overflow:auto;max-height:50vh;line-height:1.37'>{}</div>\
         <p id=text></p><script src=/app.js></script>",
        "Contents<br>".repeat(40)
    );
    Site::with_routes("none", move |request| {
        Some(match request.path.as_str() {
            "/app.js" => typed(".js", &script),
            _ => typed("", &page),
        })
    })
}

/// A shell in `home`, with leanwarc and pywb on its path.
fn shell(home: &Path, line: &str) -> Command {
    let own = Path::new(env!("CARGO_BIN_EXE_leanwarc")).parent().unwrap();
    let path = format!(
        "{}:{ROOT}/.venv/bin:{}",
        own.display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = Command::new("sh");
    for (name, value) in command(home).get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
        .env("PATH", path)
        .env("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "");
    shell.current_dir(home).args(["-c", line]);
    shell
}

/// Runs each line of the `sh` blocks of a page, and gives all that they have said. The web is `site`.
/// A server gets a free port and no window, and runs until the end.
fn follow(page: &str, home: &Path, site: &Site) -> String {
    let text = std::fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap();
    let blocks = text.split("```sh\n").skip(1);
    let lines = blocks.flat_map(|rest| rest.split("```").next().unwrap().lines());
    let free =
        [8080, 8081, 8082].map(|written| (written, TcpListener::bind("127.0.0.1:0").unwrap()));
    let ports = free
        .map(|(written, listener)| (written.to_string(), listener.local_addr().unwrap().port()));
    let (mut said, mut servers) = (String::new(), Vec::new());
    for line in lines {
        let line = line
            .replace("https://docs.python.org", &site.url(""))
            .replace("--open", "--port 8080")
            .replace("wayback --port", "wayback --bind 127.0.0.1 --port")
            .replace("localhost:", "127.0.0.1:");
        let written = ports.iter().find(|(written, _)| {
            line.contains(&format!(" {written}")) || line.contains(&format!(":{written}/"))
        });
        let (written, port) = written.map_or(("", 0), |(written, port)| (written.as_str(), *port));
        let line = if port == 0 {
            line
        } else {
            line.replace(written, &port.to_string())
        };
        if !line.contains("--port") {
            said += &succeed(&mut shell(home, &line));
            continue;
        }
        let mut server = shell(home, &format!("exec {line}"));
        servers.push(Running(
            server
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        ));
        let mut tries = (0..600).inspect(|_| std::thread::sleep(Duration::from_millis(100)));
        assert!(
            tries.any(|_| TcpStream::connect(("127.0.0.1", port)).is_ok()),
            "{line}"
        );
    }
    said
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    let home = home_with(&[]);
    let said = follow("tutorial.md", home.path(), &site());
    assert!(
        said.contains("2 ok") && said.contains("too few pages"),
        "{said}"
    );
    let pictures = home.path().join("results/csv/screenshots.csv");
    let pictures = std::fs::read_to_string(pictures).unwrap();
    assert_eq!(pictures.matches("FALSE").count(), 6, "{pictures}");
    for named in [
        "original/archive",
        "lean/report.html",
        "restored/archive",
        "results/report.html",
        "results/summary.csv",
        "results/summary.tex",
        "results/csv",
    ] {
        assert!(home.path().join(named).exists(), "{named}");
    }
}

#[test]
fn the_guide_for_pywb_works_as_it_is_written() {
    let site = site();
    let run: Run = leanwarc(&["crawl", &site.url("/"), "--raw"], &[]).exits(0);
    succeed(tool("wb-manager", &run).args(["init", "web"]));
    succeed(tool("wb-manager", &run).args(["add", "web", &run.warc()]));
    let said = follow("pywb.md", run.home.path(), &site);
    for part in ["1 of 1 pages reach no removed function", "Same checksum"] {
        assert!(said.contains(part), "{part} is not in {said}");
    }
}
