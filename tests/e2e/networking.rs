//! How a crawl speaks to servers.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tempfile::TempDir;

use crate::run::{PLAIN, Run, leanwarc};
use crate::samples::gzip;
use crate::site::{Site, response, typed};

fn self_signed() -> (rustls::ServerConfig, String) {
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(certified.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "the provider that the crawler is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap();
    (
        tls.with_no_client_auth()
            .with_single_cert(vec![certified.cert.der().clone()], key)
            .unwrap(),
        certified.cert.pem(),
    )
}

#[test]
fn https_is_checked_unless_the_user_says_otherwise_and_takes_http_2() {
    let ((mut tls, pem), runtime) = (self_signed(), tokio::runtime::Runtime::new().unwrap());
    tls.alpn_protocols = vec![b"h2".into()];
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
        .unwrap();
    let (url, acceptor) = (
        format!("https://{}/", listener.local_addr().unwrap()),
        tokio_rustls::TlsAcceptor::from(Arc::new(tls)),
    );
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let Ok(stream) = acceptor.accept(stream).await else {
                continue;
            };
            let page = async |_| {
                // Chromium takes a head of up to 256 KiB.
                let head =
                    hyper::Response::builder().header("X-Policy", "long ".repeat(40_000).trim());
                Ok::<_, Infallible>(
                    head.body(Full::new(Bytes::from("<html><img src=a.png>")))
                        .unwrap(),
                )
            };
            let server = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
            tokio::spawn(
                server.serve_connection(TokioIo::new(stream), hyper::service::service_fn(page)),
            );
        }
    });
    let refused = leanwarc(&["crawl", &url, PLAIN], &[])
        .exits(3)
        .says(&["certificate", "--ca-cert"]);
    let file = refused.path("trusted.pem").display().to_string();
    std::fs::write(&file, pem).unwrap();
    let by_system = Run::of(|command| {
        command
            .args(["crawl", &url, PLAIN, "-o", "out"])
            .env("SSL_CERT_FILE", &file)
    });
    for run in [
        by_system,
        leanwarc(&["crawl", &url, PLAIN], &["--ca-cert", &file]),
        leanwarc(&["crawl", &url, "--capture-only"], &["--insecure"]),
    ] {
        assert_eq!(
            run.exits(0)
                .capture("/a.png")
                .unwrap()
                .field("WARC-Protocol"),
            "h2"
        );
    }
}

#[test]
fn one_cache_serves_all_pages_as_its_headers_allow() {
    let site = Site::with_routes("none", |request| {
        let part = |headers| {
            Some(response(
                200,
                &format!("Content-Type: text/javascript\r\n{headers}\r\n"),
                "void 0",
            ))
        };
        match request.path.as_str() {
            "/fresh" => part("Cache-Control: max-age=600\r\nSet-Cookie: visitor=1"),
            "/secret" => part("Cache-Control: no-store"),
            "/checked" if request.head.get("if-none-match") == Some("\"1\"") => {
                Some(response(304, "", ""))
            }
            "/checked" => part("Cache-Control: no-cache\r\nETag: \"1\""),
            "/robots.txt" => None,
            path => {
                let scripts = ["fresh", "secret", "checked"]
                    .map(|name| format!("<script src=/{name}></script>"))
                    .concat();
                Some(typed(
                    "html",
                    format!(
                        "<!doctype html>{scripts}<a href={path}x>Next</a><script>document.title = `[${{document.cookie}}]`</script>"
                    ),
                ))
            }
        }
    });
    let run = leanwarc(
        &["crawl", &site.url("/"), "--depth", "2", "--no-prune"],
        &["--explore", "once"],
    )
    .exits(0)
    .says(&["3 ok"]);
    assert_eq!(
        ["/fresh", "/secret", "/checked"]
            .map(|path| (site.asked(path).len(), run.captures(path).len())),
        [(1, 1), (3, 3), (3, 1)]
    );
    assert_eq!(
        [&run.page("/")["title"], &run.page("/x")["title"]],
        ["[visitor=1]", "[]"]
    );
}

#[test]
fn failures_are_tried_again_and_retry_after_is_obeyed() {
    let tries = AtomicUsize::new(0);
    let site = Site::with_routes("none", move |request| match request.path.as_str() {
        "/" => Some(typed(
            "html",
            "<!doctype html><script src=shaky.js></script>",
        )),
        "/shaky.js" => Some(match tries.fetch_add(1, Ordering::SeqCst) {
            0 => response(500, "", "no"),
            1 => b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 1000000\r\n\r\nvoid"
                .into(),
            // Longer than a page waits for a request that is merely slow.
            2 => response(429, "Retry-After: 12\r\n", "no"),
            _ => typed("js", "fetch('ran')"),
        }),
        "/down" => Some(response(503, "", "no")),
        _ => None,
    });
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    assert_eq!(
        (run.captures("/shaky.js").len(), run.text("/shaky.js")),
        (1, "fetch('ran')".into())
    );
    let asked = site.asked("/shaky.js");
    assert!(asked[3].time - asked[2].time >= Duration::from_secs(12) && site.was_asked("/ran"));

    let run = leanwarc(
        &["crawl", &site.url("/down"), PLAIN],
        &["--retries", "2", "--log-format", "json"],
    )
    .exits(3);
    let asked = site.asked("/down");
    assert!(asked.len() == 3 && asked[2].time - asked[1].time >= Duration::from_secs(1));
    let events: Vec<serde_json::Value> = run
        .stderr
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let page = events
        .iter()
        .find(|event| event["event"] == "page")
        .unwrap();
    assert!(
        page["status"] == "failed" && page["reason"].as_str().unwrap().contains("503"),
        "{page}"
    );
    assert_eq!(events.last().unwrap()["pages"]["failed"], 1);
}

#[test]
fn a_body_that_only_its_coding_shows_to_be_cut_is_tried_again() {
    let tries = AtomicUsize::new(0);
    let site = Site::with_routes("none", move |_| {
        let (head, body) = (
            b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Encoding: gzip\r\n\r\n",
            gzip(b"all of it"),
        );
        let lacking = if tries.fetch_add(1, Ordering::SeqCst) == 0 {
            12
        } else {
            0
        };
        Some([head, &body[..body.len() - lacking]].concat())
    });
    let run = leanwarc(&["crawl", &site.url("/a"), PLAIN], &[]).exits(0);
    assert_eq!(
        (run.text("/a"), site.requests().len()),
        ("all of it".into(), 2)
    );
}

#[test]
fn a_host_gets_only_so_many_requests_at_once_and_pages_so_fast() {
    static OPEN: AtomicUsize = AtomicUsize::new(0);
    static MOST: AtomicUsize = AtomicUsize::new(0);
    let site = Site::with_routes("none", |request| {
        MOST.fetch_max(OPEN.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        std::thread::sleep(Duration::from_millis(60));
        OPEN.fetch_sub(1, Ordering::SeqCst);
        let images = (0..8).map(|number| {
            format!(
                "<img src={}-{number}.png>",
                request.path.replace("page", "image")
            )
        });
        request
            .path
            .starts_with("/page")
            .then(|| typed("html", images.collect::<String>()))
    });
    let (seeds, started) = (
        ["/page1", "/page2", "/page3"].map(|path| site.url(path)),
        std::time::Instant::now(),
    );
    leanwarc(
        &["crawl", PLAIN, "--host-concurrency", "2", "--delay", "2s"],
        &seeds.each_ref().map(String::as_str),
    )
    .exits(0);
    assert_eq!(MOST.load(Ordering::SeqCst), 2);
    assert!(site.asked("/page")[2].time - started >= Duration::from_secs(4));
}

#[test]
fn what_the_user_supplies_is_sent_where_it_belongs_and_secrets_are_not_kept() {
    let proxy = Site::with_routes("none", |request| match request.path.as_str() {
        "http://own.test/" => Some(response(
            200,
            "Content-Type: text/html\r\nSet-Cookie: login=SECRET-renewed\r\nSet-Cookie: theme=dark\r\n",
            "<img src=next.png><img src=http://other.test/a.png><script>document.title = navigator.userAgent + document.cookie</script>",
        )),
        _ => None,
    });
    let home = TempDir::new().unwrap();
    let cookies = "# Netscape HTTP Cookie File\r\n#HttpOnly_.own.test\tTRUE\t/\tFALSE\t0\tlogin\tSECRET-cookie\r\n\
                   own.test\tFALSE\t/\tTRUE\t0\tsecure\tx\r\nown.test\tFALSE\t/\tFALSE\t1\texpired\tx\r\n";
    std::fs::write(home.path().join("cookies"), cookies).unwrap();
    let address = proxy.url("").replace("//", "//me:SECRET-proxy@");
    let args = [
        ["crawl", "http://me:SECRET-url@own.test/"],
        ["--proxy", &address],
        ["--allow-private", "--capture-only"],
        ["--cookies", "cookies"],
        ["--header", "From: me@own.test"],
        ["--header", "X-Api-Key: SECRET-key"],
        ["--user-agent", "Archivist/1 "],
    ];
    let run = Run::within(home, |command| {
        command
            .args(args.concat())
            .args(["-o", "out"])
            .env("LEANWARC_LOG", "leanwarc=trace")
    })
    .exits(0);
    let sent = |url: &str, name: &str| {
        proxy.asked(url)[0]
            .head
            .get(name)
            .unwrap_or_default()
            .to_owned()
    };
    assert_eq!(sent("http://own.test/", "cookie"), "login=SECRET-cookie");
    assert_eq!(
        sent("http://own.test/next", "cookie"),
        "login=SECRET-renewed; theme=dark"
    );
    let names = ["from", "user-agent", "x-api-key", "authorization"];
    assert_eq!(
        names.map(|name| sent("http://own.test/next", name)),
        [
            "me@own.test",
            "Archivist/1",
            "SECRET-key",
            "Basic bWU6U0VDUkVULXVybA=="
        ]
    );
    assert_eq!(
        names.map(|name| sent("http://other.test/", name)),
        ["me@own.test", "Archivist/1", "", ""]
    );
    let title = run.page("own.test/")["title"].to_string();
    assert!(
        title.starts_with("\"Archivist/1 login=") && title.ends_with("; theme=dark\""),
        "{title}"
    );

    let archive = |run: &Run| {
        run.records()
            .iter()
            .map(|record| {
                format!(
                    "{:?}{}",
                    record.fields,
                    String::from_utf8_lossy(&record.block)
                )
            })
            .collect::<String>()
    };
    let kept = format!(
        "{}{}{}{}",
        archive(&run),
        run.report(),
        run.stdout,
        run.stderr
    );
    assert!(kept.contains("me@own.test") && !kept.contains("SECRET") && !kept.contains("Basic "));
    std::fs::remove_dir_all(run.path("out")).unwrap();
    let run = run
        .then(&[&args.concat()[..], &["-o", "out", "--record-credentials"]].concat())
        .exits(0);
    assert!(archive(&run).contains("SECRET-key") && archive(&run).contains("SECRET-renewed"));
    run.then(&[
        "crawl",
        "own.test",
        "--cookies",
        "out/index.cdxj",
        "-o",
        "new",
    ])
    .exits(1)
    .says(&["line 1 is not a cookie"]);
}
