//! `leanwarc replay`, through an HTTP client and through the browser that `--open` starts.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;

use leanwarc_archive::{Head, Record, Store, WarcWriter};
use reqwest::{Client, RequestBuilder, Response};
use tempfile::TempDir;

use crate::run::{QUICK, Run, Running, command, leanwarc};
use crate::samples::{APRIL, OCTOBER};
use crate::site::{Site, content_type, fixture};

/// Writes `site.warc.gz`, with two snapshots of a site whose page has `query`.
fn record_site(home: &Path, query: &str) {
    let store = Store::create(home.join("store")).unwrap();
    let mut writer = WarcWriter::create(&home.join("site.warc.gz"), Default::default()).unwrap();
    let mut add = |date: &str, url: &str, head: Head, body: &str, posted: Option<&str>| {
        let response = Record::response(
            url,
            date.parse().unwrap(),
            head,
            store.put(body.as_bytes()).unwrap(),
        );
        writer.write(&response, &store).unwrap();
        if let Some(posted) = posted {
            let head = Head::request("POST", &url.parse().unwrap())
                .with("Content-Type", "application/json");
            writer
                .write(
                    &response.with_request(head, store.put(posted.as_bytes()).unwrap()),
                    &store,
                )
                .unwrap();
        }
    };
    let ok = |name| Head::status(200).with("Content-Type", content_type(name));
    for (date, edition) in [(APRIL, "April"), (OCTOBER, "October")] {
        let locked = ok("html")
            .with("Content-Security-Policy", "script-src 'none'")
            .with("Set-Cookie", "a=b");
        add(
            date,
            &format!("https://site.test/{query}"),
            locked,
            &fixture("locked/index.html"),
            None,
        );
        add(
            date,
            "https://site.test/app.js",
            ok("js"),
            &fixture("locked/app.js"),
            None,
        );
        add(
            date,
            "https://parts.test/edition",
            ok("json"),
            edition,
            None,
        );
    }
    for (url, kind, body) in [
        ("https://site.test/late.js", "js", "log('Late script')"),
        ("http://parts.test/plain.js", "js", "log('Plain script')"),
        (
            "https://parts.test/jsonp?callback=answer111111",
            "js",
            "answer111111('Padded data')",
        ),
        (
            "https://parts.test/item?id=1&session=aaaaaaaa",
            "json",
            "0123456789",
        ),
    ] {
        add(APRIL, url, ok(kind), body, None);
    }
    for (url, status, target) in [
        ("http://parts.test/old", 301, "/edition"),
        ("http://parts.test/gate", 302, "/gate"),
    ] {
        let head = Head::status(status).with("Location", target);
        add(APRIL, url, head, "", None);
    }
    add(
        OCTOBER,
        "http://parts.test/gate",
        ok("json"),
        "inside",
        None,
    );
    for number in [1, 2] {
        add(
            APRIL,
            "https://parts.test/api",
            ok("json"),
            &format!("short {number}"),
            Some(&format!("{{\"n\":{number}}}")),
        );
        add(
            APRIL,
            "https://parts.test/api",
            ok("json"),
            &format!("long {number}"),
            Some(&long_post(number)),
        );
    }
    writer.finish().unwrap();
}

fn long_post(number: u32) -> String {
    format!("{{\"text\":\"{}\",\"n\":{number}}}", "x".repeat(5000))
}

pub struct Replay {
    pub base: String,
    direct: Client,
    /// It trusts the server's certificate, and no other.
    pub proxied: Client,
    _server: Running,
}

impl Replay {
    pub async fn start(home: &Path, args: &[&str]) -> Self {
        let mut server = Running(
            command(home)
                .args(["replay", "--port", "0"])
                .args(args)
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let first = BufReader::new(server.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let base = first
            .rsplit(' ')
            .next()
            .unwrap()
            .trim_end_matches('/')
            .to_owned();
        #[allow(deprecated)]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = || {
            Client::builder()
                .no_proxy()
                .redirect(reqwest::redirect::Policy::none())
        };
        let direct = client().build().unwrap();
        let authority = reqwest::Certificate::from_pem(
            text(direct.get(format!("{base}/ca.pem"))).await.as_bytes(),
        )
        .unwrap();
        let proxied = client()
            .proxy(reqwest::Proxy::all(&base).unwrap())
            .tls_certs_only([authority])
            .build()
            .unwrap();
        Self {
            base,
            direct,
            proxied,
            _server: server,
        }
    }

    pub fn own(&self, path: &str) -> RequestBuilder {
        self.direct.get(format!("{}{path}", self.base))
    }
}

pub async fn send(request: RequestBuilder) -> Response {
    request.send().await.unwrap()
}

pub async fn text(request: RequestBuilder) -> String {
    send(request).await.text().await.unwrap()
}

pub fn header<'a>(response: &'a Response, name: &str) -> &'a str {
    response
        .headers()
        .get(name)
        .map_or("", |value| value.to_str().unwrap())
}

fn recorded(query: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    record_site(home.path(), query);
    home
}

#[tokio::test]
async fn a_warc_a_folder_and_a_wacz_answer_alike_through_the_proxy() {
    let plain = [
        "reduce",
        "site.warc.gz",
        "--no-filter",
        "--no-prune",
        "--wacz",
        "-o",
        "out",
    ];
    let run = Run::within(recorded(""), |command| command.args(plain)).exits(0);
    for archive in ["site.warc.gz", "out", "out/archive.wacz", "out/archive"] {
        let replay = Replay::start(run.home.path(), &[archive]).await;
        let get = |url| replay.proxied.get(url);
        for (stamp, edition) in [("20240401120000", "April"), ("20241001120000", "October")] {
            let door = send(replay.proxied.get(format!(
                "http://open.leanwarc.invalid/{stamp}/https://site.test/"
            )))
            .await;
            assert_eq!(header(&door, "location"), "https://site.test/");
            assert_eq!(
                text(get("https://parts.test/edition")).await,
                edition,
                "{archive}"
            );
            assert_eq!(
                text(get("https://site.test/app.js")).await,
                fixture("locked/app.js"),
                "{archive}"
            );
            assert_eq!(text(get("http://parts.test/gate")).await, "inside");
        }
        let item = "https://parts.test/item?session=bbbbbbbb&id=1";
        for (range, status, body) in [
            ("2-4", 206, "234"),
            ("7-", 206, "789"),
            ("-2", 206, "89"),
            ("10-", 416, ""),
            ("5-1", 200, "0123456789"),
        ] {
            let response = send(get(item).header("Range", format!("bytes={range}"))).await;
            assert_eq!(
                (
                    response.status().as_u16(),
                    response.text().await.unwrap().as_str()
                ),
                (status, body)
            );
        }
        let miss = send(get("https://parts.test/item?id=2&session=aaaaaaaa")).await;
        assert_eq!(
            (miss.status().as_u16(), header(&miss, "cache-control")),
            (404, "private, max-age=3600")
        );
        assert_eq!(
            header(&send(replay.proxied.head(item)).await, "content-length"),
            "10"
        );
        let post = |body: String| {
            replay
                .proxied
                .post("https://parts.test/api")
                .header("Content-Type", "application/json")
                .body(body)
        };
        assert_eq!(text(post("{\"n\": 2}".into())).await, "short 2");
        assert_eq!(text(post(long_post(2))).await, "long 2", "{archive}");
        assert_eq!(send(post("{\"n\":3}".into())).await.status(), 404);
        assert_eq!(send(get("https://parts.test/api")).await.status(), 404);
    }
    let exact = Replay::start(run.home.path(), &["out", "--match", "exact"]).await;
    assert_eq!(
        send(
            exact
                .proxied
                .get("https://parts.test/item?session=aaaaaaaa&id=1")
        )
        .await
        .status(),
        404
    );
}

#[tokio::test]
async fn wayback_routes_give_stored_bodies_with_memento_headers() {
    let home = recorded("");
    let replay = Replay::start(home.path(), &["site.warc.gz"]).await;
    let page = send(replay.own("/202405id_/https://site.test/")).await;
    assert_eq!(
        header(&page, "memento-datetime"),
        "Mon, 01 Apr 2024 12:00:00 GMT"
    );
    assert!(header(&page, "link").starts_with("<https://site.test/>; rel=\"original\""));
    assert!(
        header(&page, "content-security-policy").starts_with("sandbox;")
            && header(&page, "set-cookie").is_empty()
    );
    assert_eq!(page.text().await.unwrap(), fixture("locked/index.html"));
    let moved = send(replay.own("/2024id_/http://parts.test/old")).await;
    assert_eq!(
        header(&moved, "location"),
        format!(
            "{}/20240401120000id_/http://parts.test/edition",
            replay.base
        )
    );
    for route in ["/id_/https://site.test/", "/https://site.test/"] {
        let gate = send(
            replay
                .own(route)
                .header("Accept-Datetime", "Tue, 01 Oct 2024 00:00:00 GMT"),
        )
        .await;
        assert!(header(&gate, "location").contains("/20241001120000id_/"));
    }
    assert_eq!(
        text(replay.own("/timemap/link/https://site.test/"))
            .await
            .matches("rel=\"memento\"")
            .count(),
        2
    );
    assert_eq!(
        send(replay.own("/20249999id_/https://site.test/"))
            .await
            .status(),
        400
    );
    assert_eq!(
        send(replay.own("/2024id_/https://site.test/none"))
            .await
            .status(),
        404
    );
}

#[tokio::test]
async fn the_list_is_searched_has_pictures_and_is_closed_to_other_origins() {
    let home = recorded("");
    let replay = Replay::start(home.path(), &["site.warc.gz"]).await;
    let all = text(replay.own("/")).await;
    assert!(
        all.contains("2 pages")
            && all.contains("Locked &#60;page&#62;")
            && all.contains("2024-04-01 12:00 UTC"),
        "{all}"
    );
    let found = text(replay.own("/?q=LOCKED+2024-10")).await;
    assert!(
        found.contains("1 of 2 pages") && found.contains("/20241001120000/https://site.test/"),
        "{found}"
    );
    assert!(
        send(replay.own("/thumbnail/0"))
            .await
            .bytes()
            .await
            .unwrap()
            .starts_with(b"\xff\xd8")
    );
    for (name, value) in [
        ("Sec-Fetch-Site", "same-site"),
        ("Origin", "null"),
        ("Referer", "https://site.test/"),
    ] {
        assert_eq!(
            send(replay.own("/").header(name, value)).await.status(),
            403
        );
    }
    assert_eq!(
        send(replay.own("/").header("Host", "rebound.test"))
            .await
            .status(),
        421
    );
    let key = home.path().join("data/leanwarc/replay-ca.key");
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_opened_browser_runs_the_page_and_reaches_neither_the_web_nor_the_list() {
    let live = Site::serve("locked");
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
        .to_string();
    let query = format!(
        "?live={}&list=http://127.0.0.1:{port}/",
        live.url("/app.js")
    );
    let home = recorded(&query);
    // It stands in for the reader: it takes the flags that it is given, and follows the list's
    // link.
    let (real, link) = (
        leanwarc_browser::Executable::find(None).unwrap(),
        format!("http://open.leanwarc.invalid/20240401120000/https://site.test/{query}"),
    );
    let script = format!(
        "#!/bin/sh\nfor flag; do shift; case $flag in --*) set -- \"$@\" \"$flag\";; esac; done\n\
         exec '{}' \"$@\" --headless --virtual-time-budget=5000 --dump-dom '{link}' > shown.html\n",
        real.path().display()
    );
    std::fs::write(home.path().join("reader"), script).unwrap();
    std::fs::set_permissions(home.path().join("reader"), PermissionsExt::from_mode(0o755)).unwrap();
    let args = [
        "replay",
        "site.warc.gz",
        "--port",
        &port,
        "--open",
        "--browser",
        "./reader",
    ];
    let run = Run::within(home, |command| {
        command
            .args(args)
            .env("LEANWARC_LOG", "leanwarc_replay=debug")
    })
    .exits(0);
    let shown = std::fs::read_to_string(run.path("shown.html")).unwrap();
    for line in [
        "Ran on https://site.test",
        "Late script",
        "Plain script",
        "Padded data",
        "Snapshot April",
        "Live 404",
        "List refused",
        "Done",
    ] {
        assert!(shown.contains(line), "{line} is not in {shown}");
    }
    assert!(live.requests().is_empty());
    assert_eq!(
        run.stderr.matches("parts.test/poll").count(),
        1,
        "{}",
        run.stderr
    );
}

#[tokio::test]
async fn the_remainder_gives_whole_scripts_and_verify_uses_the_server() {
    let site = Site::serve("checked");
    let (page, script) = (site.url("/inline.html"), site.url("/heals.js"));
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/heals.html"),
            &page,
            "--prune",
            "max",
            "--no-verify",
        ],
        &QUICK,
    )
    .exits(0);
    drop(site);
    let whole = Replay::start(
        run.home.path(),
        &["out", "--remainder", "out/remainder.zst"],
    )
    .await;
    assert_eq!(
        text(whole.proxied.get(&script)).await,
        fixture("checked/heals.js")
    );
    let shown = text(whole.proxied.get(&page)).await;
    let (before, rest) = shown.split_once(leanwarc_determinism::PINS_TAG).unwrap();
    let (tag, after) = rest.split_once("</script>").unwrap();
    assert!(tag.contains(leanwarc_determinism::MARKERS_URL), "{tag}");
    assert_eq!([before, after].concat(), fixture("checked/inline.html"));
    let pruned = Replay::start(run.home.path(), &["out"]).await;
    let run = run
        .then(&["verify", "out", "--replayer", &whole.base])
        .exits(0)
        .says(&["2 of 2"]);
    run.then(&["verify", "out", "--replayer", &pruned.base])
        .exits(3)
        .says(&["calls a removed function", "1 of 2"]);
}

#[test]
fn what_cannot_be_served_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let run = Run::within(recorded(""), |command| {
        command.args(["replay", "site.warc.gz", "--port", &port])
    });
    let run = run.exits(1).says(&["cannot listen on port", "--port"]);
    let run = run
        .then(&["replay", "store"])
        .exits(1)
        .says(&["store/index.cdxj"]);
    let run = run
        .then(&["replay", "absent.warc"])
        .exits(1)
        .says(&["cannot read absent.warc"]);
    run.then(&["replay", "site.warc.gz", "--remainder", "site.warc.gz"])
        .exits(1)
        .says(&["it is not a remainder"]);
}
