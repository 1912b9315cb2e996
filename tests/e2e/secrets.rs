//! No secret of a crawl reaches a file or a message, and the site gets each of them all the same.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use serde_json::json;
use url::form_urlencoded::byte_serialize;

use crate::other_tools::shown_text;
use crate::resuming::{kill, start_until};
use crate::run::{PLAIN, QUICK, Run, home_with};
use crate::site::{Request, Site, response, typed};

/// All that the files under `folder` hold, unpacked.
pub fn contents(folder: &Path) -> String {
    let mut all = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let bytes = || std::fs::read(&path).unwrap();
        match path.extension().and_then(|ending| ending.to_str()) {
            _ if path.is_dir() => all.extend(contents(&path).bytes()),
            // A run that was killed may have left a torn end.
            Some("gz") => {
                drop(flate2::read::MultiGzDecoder::new(&bytes()[..]).read_to_end(&mut all))
            }
            Some("zst") => drop(zstd::stream::copy_decode(&bytes()[..], &mut all)),
            _ => all.extend(bytes()),
        }
    }
    String::from_utf8_lossy(&all).into()
}

fn encoded(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
}

/// The secrets of one crawl. Each starts with ten letters and digits that no spelling changes.
struct Planted {
    random: Rng,
    all: Vec<String>,
}

impl Planted {
    fn plant(&mut self) -> String {
        let mut run = |len| String::from_iter((0..len).map(|_| self.random.alphanumeric()));
        let secret = format!("{}7+{}/{}=", run(9), run(5), run(4));
        self.all.push(secret.clone());
        secret
    }

    fn any(&mut self) -> String {
        self.random.choice(&self.all).unwrap().clone()
    }

    /// Headers and markup that issue a secret in one way or another.
    fn issue(&mut self) -> (String, String) {
        let (secret, name) = (self.plant(), self.random.alphabetic());
        let path = self.random.choice(["/", "/page", "/elsewhere"]).unwrap();
        match self.random.u8(..6) {
            0 => (
                format!("Set-Cookie: {name}={secret}; Path={path}; HttpOnly\r\n"),
                String::new(),
            ),
            1 => (
                format!("Set-Cookie: {name}={}; Path={path}\r\n", encoded(&secret)),
                String::new(),
            ),
            2 => (
                format!("Set-Cookie: guard={secret}; Path=/\r\n"),
                String::new(),
            ),
            3 => (format!("X-Auth-Token: {secret}\r\n"), String::new()),
            4 => (
                String::new(),
                format!("<meta name=csrf-token content='{secret}'>"),
            ),
            _ => (
                String::new(),
                format!("<script>x = {}</script>", json!({"refresh_token": secret})),
            ),
        }
    }

    /// The same, to repeat one.
    fn echo(&mut self) -> (String, String) {
        let secret = self.any();
        let escaped = encoded(&secret);
        let markup = match self.random.u8(..8) {
            0 => {
                return (
                    format!("X-Seen: {secret}\r\nLink: </a?{escaped}>\r\n"),
                    String::new(),
                );
            }
            1 => format!("<title>{secret}</title><p>{}", secret.replace('+', "&#43;")),
            2 => format!("<a href='/check?v={escaped}'>More</a>"),
            3 => format!("<img src='/bounce?v={escaped}'>"),
            4 => format!("<img src='http://own.test:1/{escaped}'>"),
            5 => format!(
                "<script>throw Error('{}')</script>",
                secret.replace('/', r"\/")
            ),
            6 => format!(
                "<script>fetch('/check?v=' + encodeURIComponent('{}'))</script>",
                secret.replace('+', r"\u002b")
            ),
            _ => format!("<!-- {} -->", encoded(&escaped)),
        };
        (String::new(), markup)
    }

    fn answer(&mut self, request: &Request) -> Vec<u8> {
        let target = request.path.trim_start_matches("http://own.test");
        match target.split_once("?v=").unwrap_or((target, "")) {
            ("/bounce", value) => response(302, &format!("Location: /check?v={value}\r\n"), ""),
            ("/opaque", _) => typed(".json", json!({"t": self.plant()}).to_string()),
            (path, _) if path.starts_with("/page") => {
                let mut parts = vec![self.issue(), self.issue()];
                parts.extend((0..8).map(|_| self.echo()));
                let (headers, markup): (String, String) = parts.into_iter().unzip();
                let page = format!("{USES}<a href=/page1>One</a><a href=/page2>Two</a>{markup}");
                response(200, &format!("Content-Type: text/html\r\n{headers}"), page)
            }
            _ => typed(".txt", "fine"),
        }
    }
}

/// It sends the secrets that it can read, and one that nothing has named as such.
const USES: &str = "<!doctype html><script>
    const send = (value, headers) => fetch('/check?v=' + encodeURIComponent(value), { headers });
    send(localStorage.getItem('a'));
    send(document.cookie.match(/guard=([^;]*)/)[1]);
    fetch('/opaque').then((answer) => answer.json()).then(({ t }) => send(document.title = t, { 'X-Session': t }));
    </script>";

#[test]
fn secrets_that_are_planted_in_every_input_and_echoed_anywhere_reach_no_output() {
    let ways: [&[&str]; 3] = [&QUICK, &["--capture-only", "--text", "--wacz"], &[PLAIN]];
    for (seed, way) in (0..6).zip(ways.into_iter().cycle()) {
        let mut planted = Planted {
            random: Rng::with_seed(seed),
            all: Vec::new(),
        };
        let [password, of_proxy, header, cookie, guard, token] = [(); 6].map(|()| planted.plant());
        let planted = Arc::new(Mutex::new(planted));
        let shared = Arc::clone(&planted);
        let proxy = Site::with_routes("none", move |request| {
            Some(shared.lock().unwrap().answer(request))
        });
        let state = json!({
            "cookies": [{"name": "guard", "value": guard, "domain": "own.test", "path": "/"}],
            "origins": [{"origin": "http://own.test", "localStorage": [{"name": "a", "value": token}]}],
        });
        let home = home_with(&[
            ("state.json", state.to_string().as_bytes()),
            (
                "cookies",
                format!("own.test\tFALSE\t/\tFALSE\t0\tb\t{cookie}").as_bytes(),
            ),
            (
                "config",
                format!("header = 'X-Api-Key: {header}'").as_bytes(),
            ),
        ]);
        let address = proxy
            .url("")
            .replace("http://", &format!("me:{}@", encoded(&of_proxy)));
        let run = Run::within(home, |command| {
            command
                .args([
                    "crawl",
                    &format!("http://me:{}@own.test/page0", encoded(&password)),
                ])
                .args([
                    "--proxy",
                    &address,
                    "--allow-private",
                    "--scope=host",
                    "-o",
                    "out",
                ])
                .args([
                    "--storage-state=in/state.json",
                    "--cookies=in/cookies",
                    "--config=in/config",
                ])
                .args(way)
                .env("LEANWARC_LOG", "trace")
        })
        .exits(0);

        let all = planted.lock().unwrap().all.clone();
        let written = contents(&run.path("out")) + &run.stdout + &run.stderr;
        let found = Vec::from_iter(all.iter().filter(|secret| written.contains(&secret[..10])));
        assert!(
            found.is_empty() && written.contains("/page2"),
            "seed {seed}: {found:?}"
        );
        let checks = proxy.asked("http://own.test/check?v=");
        let sent = BTreeSet::from_iter(
            checks
                .iter()
                .filter_map(|own| own.path.split_once("v="))
                .map(|(_, value)| value),
        );
        let real = BTreeSet::from_iter(all.iter().map(|secret| encoded(secret)));
        assert!(
            sent.len() > 1 && sent.iter().all(|value| real.contains(*value)),
            "seed {seed}: {sent:?}"
        );
    }
}

#[test]
fn a_run_whose_files_would_hold_a_secret_is_not_finished() {
    let site = Site::with_routes("none", |_| {
        Some(typed("", "<!doctype html><script>Date.now()</script>"))
    });
    // No server sends this word, but the pins' URL has it.
    let args = [
        "crawl",
        &site.url("/"),
        "--capture-only",
        "--header=X-Token: leanwarc.invalid",
        "-o",
        "out",
    ];
    let run = Run::of(|command| command.args(args))
        .exits(1)
        .says(&["would have held one of your secrets"]);
    let left = run
        .path("out")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert_eq!(Vec::from_iter(left), [".work"]);
}

#[test]
fn a_resumed_crawl_has_the_session_that_was_issued_and_refuses_to_go_on_without_the_login() {
    const SESSION: &str = "sid=5e5510n-k3pt";
    let is_used = Mutex::new(false);
    let site = Site::with_routes("none", move |request| {
        let number: u32 = request.path.strip_prefix("/page")?.parse().ok()?;
        let page = format!("<p>{SESSION}<a href=/page{}>Next</a>", (number + 1) % 8);
        let cookies = request.head.get("cookie").unwrap_or_default();
        let headers = "Content-Type: text/html\r\n";
        Some(if cookies.contains(SESSION) {
            response(200, headers, page)
        } else if cookies.contains("remember=0nce-0nly")
            && !std::mem::replace(&mut is_used.lock().unwrap(), true)
        {
            response(
                200,
                &format!("{headers}Set-Cookie: {SESSION}; HttpOnly\r\n"),
                page,
            )
        } else {
            response(500, headers, "Signed out")
        })
    });
    let home = home_with(&[("cookies", b"127.0.0.1 FALSE / FALSE 0 remember 0nce-0nly")]);
    let args = [
        "crawl",
        &site.url("/page0"),
        "--scope=host",
        "--delay=200ms",
        PLAIN,
        "--cookies=in/cookies",
    ];
    kill(start_until(&home, &args, "/page", 2));
    let saved = contents(&home.path().join("out"));
    assert!(saved.contains("/page1") && !saved.contains("5e5510n") && !saved.contains("0nce-0nly"));
    let resume = ["--resume", "-o", "out"];
    Run::within(home, |command| command.args(&args[..5]).args(resume))
        .exits(1)
        .says(&["it had a login for 127.0.0.1"])
        .then(&[&args[..], &resume].concat())
        .exits(0)
        .says(&["8 ok"]);
}

#[test]
fn a_page_is_archived_with_the_storage_that_it_reads_and_the_cookies_that_it_had() {
    let page = "<!doctype html><p id=out></p><script>
        out.textContent = [localStorage.theme, localStorage.getItem('size'), 'flag' in localStorage, document.cookie].join(' ');
        </script>";
    let headers = "Content-Type: text/html\r\nSet-Cookie: lang=fr; Path=/in\r\n";
    let site = Site::with_routes("none", move |_| Some(response(200, headers, page)));
    let cookie = |name, value, path| json!({"name": name, "value": value, "domain": "127.0.0.1", "path": path});
    let items = [
        ("theme", "dark"),
        ("size", "large"),
        ("flag", "on"),
        ("draft", "Dear diary"),
    ];
    let state = json!({
        "cookies": [cookie("zone", "Europe/Amsterdam", "/"), cookie("lang", "de", "/in")],
        "origins": [{"origin": site.url(""), "localStorage": items.map(|(name, value)| json!({"name": name, "value": value}))}],
    });
    let home = home_with(&[("state.json", state.to_string().as_bytes())]);
    let url = site.url("/in/side");
    let run = Run::within(home, |command| {
        command.args([
            "crawl",
            &url,
            "--storage-state=in/state.json",
            "--capture-only",
            "-o",
            "out",
        ])
    })
    .exits(0);
    assert!(!contents(&run.path("out")).contains("diary"));
    assert_eq!(
        shown_text(&run, "leanwarc", &url, &[]),
        "dark large true lang=fr; zone=Europe/Amsterdam"
    );
}

#[test]
fn a_frame_of_another_site_gets_no_cookie_of_the_login_sent() {
    let proxy = Site::with_routes("none", |request| {
        Some(typed(
            "",
            match request.path.as_str() {
                "http://own.test/" => "<img src=/direct><iframe src=http://other.test/></iframe>",
                "http://other.test/" => {
                    "<img src=http://own.test/framed data-src=http://own.test/named>"
                }
                _ => "",
            },
        ))
    });
    let home = home_with(&[("cookies", b"own.test FALSE / FALSE 0 sid 5e5510n-k3pt")]);
    Run::within(home, |command| {
        command
            .args([
                "crawl",
                "http://own.test/",
                "--cookies=in/cookies",
                "--capture-only",
                "--allow-private",
            ])
            .args(["--proxy", &proxy.url(""), "-o", "out"])
    })
    .exits(0);
    let has_cookie = |path| {
        proxy.asked(&format!("http://own.test/{path}"))[0]
            .head
            .get("cookie")
            .is_some()
    };
    assert_eq!(
        ["direct", "framed", "named"].map(has_cookie),
        [true, false, false]
    );
}
