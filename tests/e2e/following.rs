//! Which pages a crawl comes to.

use crate::run::{PLAIN, leanwarc};
use crate::samples::gzip;
use crate::site::{Site, response, typed};

fn links(targets: &[&str]) -> Option<Vec<u8>> {
    Some(typed(
        "html",
        targets
            .iter()
            .fold("<!doctype html>".to_owned(), |html, target| {
                format!("{html}<a href='{target}'>Link</a>")
            }),
    ))
}

pub fn tree() -> Site {
    Site::with_routes("none", |request| match request.path.as_str() {
        "/robots.txt" => Some(typed(
            "txt",
            "User-agent: *\nDisallow: /\n\nUser-agent: leanwarc\nDisallow: /docs/closed\n",
        )),
        "/docs/" => links(&[
            "a#part",
            "closed",
            "detour",
            "paper.pdf",
            "/news",
            "mailto:a@a.test",
        ]),
        "/docs/a" => links(&["./", "b"]),
        "/docs/b" => links(&["c"]),
        "/docs/detour" => Some(response(302, "Location: closed\r\n", "")),
        "/docs/paper.pdf" => Some(typed("pdf", "%PDF")),
        _ => links(&[]),
    })
}

#[test]
fn scope_depth_patterns_and_robots_choose_the_links() {
    let site = tree();
    let crawl = |flags: &[&str]| leanwarc(&["crawl", &site.url("/docs/"), PLAIN], flags).exits(0);
    assert_eq!(crawl(&[]).paths(), "/docs/");
    assert!(!site.was_asked("/robots.txt"));
    let run = crawl(&["--scope", "prefix"]).says(&["Left out   pages: 2"]);
    assert_eq!(
        run.paths(),
        "/docs/ /docs/a /docs/b /docs/c /docs/paper.pdf"
    );
    assert_eq!(
        run.report()["left_out"][0]["reason"],
        "robots.txt disallows it"
    );
    assert!(run.capture("/robots.txt").is_some());
    assert_eq!(
        crawl(&["--depth", "1"]).paths(),
        "/docs/ /docs/a /docs/paper.pdf /news"
    );
    assert_eq!(
        crawl(&["--scope", "host", "--exclude", "pdf$", "--exclude", "/b$"]).paths(),
        "/docs/ /docs/a /news"
    );
    assert_eq!(crawl(&["--include", "/news"]).paths(), "/docs/ /news");
    assert!(!site.was_asked("/docs/closed"));
    assert!(
        crawl(&["--depth", "1", "--ignore-robots"])
            .paths()
            .contains("/docs/closed")
    );
    assert_eq!(
        leanwarc(
            &["crawl", &site.url("/docs/closed"), PLAIN],
            &["--scope", "host"]
        )
        .exits(0)
        .paths(),
        "/docs/closed"
    );
}

#[test]
fn a_robots_txt_that_cannot_be_read_is_a_failure_and_not_a_licence() {
    let site = Site::with_routes("none", |request| {
        if request.path == "/" {
            links(&["a"])
        } else {
            Some(response(500, "", ""))
        }
    });
    leanwarc(
        &["crawl", &site.url("/"), PLAIN],
        &["--depth", "1", "--retries", "0"],
    )
    .exits(3)
    .says(&["robots.txt", "500"]);
    assert!(!site.was_asked("/a"));
}

#[test]
fn each_limit_ends_an_endless_site_and_is_reported() {
    let site = Site::with_routes("none", |request| {
        links(&[&format!("{}0", request.path), &format!("{}1", request.path)])
    });
    for (flag, value, name) in [
        ("--max-pages", "7", "pages"),
        ("--max-bytes", "2kB", "bytes"),
        ("--max-time", "1s", "time"),
    ] {
        let run = leanwarc(
            &["crawl", &site.url("/"), PLAIN, "--scope", "host"],
            &[flag, value],
        )
        .exits(0)
        .says(&[flag]);
        let report = run.report();
        assert_eq!(report["stopped_by"], name);
        let count = |list: &str| report[list].as_array().unwrap().len();
        assert_eq!(count("left_out"), count("pages") + 1);
        assert!(name != "pages" || count("pages") == 7);
    }
}

#[test]
fn sitemaps_are_read_through_indexes_and_gzip() {
    let site = Site::with_routes("none", |request| {
        let list = |outer: &str, inner: &str, paths: &[&str]| {
            let host = request.head.get("host").unwrap();
            let entries = paths
                .iter()
                .map(|path| format!("<{inner}><loc>http://{host}{path}</loc></{inner}>"));
            format!("<{outer}>{}</{outer}>", entries.collect::<String>())
        };
        match request.path.as_str() {
            "/robots.txt" => Some(typed(
                "txt",
                "Sitemap: /index.xml\nUser-agent: *\nDisallow: /in/closed",
            )),
            "/index.xml" => Some(typed(
                "xml",
                list(
                    "sitemapindex",
                    "sitemap",
                    &["/index.xml", "/one.xml.gz", "/gone.xml"],
                ),
            )),
            "/one.xml.gz" => Some(typed(
                "gz",
                gzip(
                    list(
                        "urlset",
                        "url",
                        &["/in/a?x=1&amp;y=2", "/in/closed", "/out"],
                    )
                    .as_bytes(),
                ),
            )),
            "/gone.xml" => None,
            _ => links(&[]),
        }
    });
    let run = leanwarc(
        &["crawl", &site.url("/in/"), PLAIN],
        &["--sitemap", "--scope", "prefix"],
    )
    .exits(0);
    assert_eq!(
        run.says(&["gone.xml: the server answers 404"]).paths(),
        "/in/ /in/a?x=1&y=2"
    );
}

#[test]
fn a_redirect_to_www_stays_in_scope_and_one_elsewhere_does_not_widen_it() {
    let site = Site::with_routes("none", |request| {
        let (host, port) = request.head.get("host").unwrap().split_once(':').unwrap();
        match (host, request.path.as_str()) {
            ("a.test", path) => Some(response(
                301,
                &format!("Location: http://www.a.test:{port}{path}\r\n"),
                "",
            )),
            ("b.test", _) => Some(response(
                301,
                &format!("Location: http://other.test:{port}/\r\n"),
                "",
            )),
            (_, "/") => links(&[
                &format!("/on-{host}"),
                &format!("http://blog.a.test:{port}/post"),
            ]),
            _ => links(&[]),
        }
    });
    let seeds = ["a.test", "b.test"].map(|host| site.url("/").replace("127.0.0.1", host));
    let names = ["a", "www.a", "blog.a", "b", "other"]
        .map(|host| format!("--resolve={host}.test=127.0.0.1"));
    let crawl = |scope| {
        leanwarc(
            &["crawl", &seeds[0], &seeds[1], PLAIN, "--scope", scope],
            &names.each_ref().map(String::as_str),
        )
        .exits(0)
        .paths()
    };
    assert_eq!(crawl("host"), "/ / /on-www.a.test");
    assert_eq!(crawl("domain"), "/ / /on-www.a.test /post");
}

#[test]
fn a_page_that_redirects_to_a_failed_one_has_failed_too() {
    let site = Site::with_routes("none", |request| match request.path.as_str() {
        "/broken" => Some(response(
            500,
            "Content-Type: text/html\r\n",
            "<a href=/alias>Try again</a>",
        )),
        _ => Some(response(302, "Location: /broken\r\n", "")),
    });
    let flags = ["--scope", "host", "--ignore-robots", "--retries", "0"];
    let run = leanwarc(&["crawl", &site.url("/broken"), PLAIN], &flags).exits(3);
    assert_eq!(run.page("/alias")["status"], "failed");
}

#[test]
fn script_and_meta_redirects_are_followed_and_links_keep_their_charset() {
    let legacy = encoding_rs::WINDOWS_1251
        .encode("<meta charset=windows-1251><a href='/я?я=да'>Link</a>")
        .0
        .into_owned();
    let site = Site::with_routes("none", move |request| match request.path.as_str() {
        "/" => Some(typed(
            "html",
            "<script>location.replace('/' + 'second')</script>",
        )),
        "/countdown" => Some(typed(
            "html",
            "<script>setTimeout(() => location.assign('/' + 'slow'), 8000)</script>",
        )),
        "/slow" => Some(typed(
            "html",
            "<meta http-equiv=refresh content='60;url=/header'>",
        )),
        "/header" => Some(response(
            200,
            "Content-Type: text/html\r\nRefresh: 60; url=/end\r\n",
            "Moved",
        )),
        "/second" | "/plain" => Some(typed(
            "html",
            "<meta http-equiv=refresh content='0;url=/third'>",
        )),
        "/third" => Some(typed("html", &legacy)),
        _ => links(&[]),
    });
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/"),
            &site.url("/countdown"),
            "--capture-only",
        ],
        &[],
    )
    .exits(0);
    assert_eq!(
        run.paths(),
        "/ /countdown /end /header /second /slow /third"
    );
    for way in ["--capture-only", PLAIN] {
        let run = leanwarc(&["crawl", &site.url("/plain"), "--depth", "1"], &[way]).exits(0);
        assert_eq!(run.paths(), "/%D1%8F?%FF=%E4%E0 /plain /third", "{way}");
    }
}
