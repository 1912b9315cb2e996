//! What a crawl sends and records.

use encoding_rs::WINDOWS_1251;

use crate::run::{QUICK, leanwarc};
use crate::samples::gzip;
use crate::site::{Site, fixture, response, typed};

#[test]
fn the_demo_writes_a_smaller_archive_and_true_figures() {
    let run = leanwarc(&["demo"], &[])
        .exits(0)
        .says(&["2 ok", "report.html"]);
    let storage = &run.report()["storage"];
    let [before, after] = ["before", "after"].map(|end| storage["js_bytes"][end].as_u64().unwrap());
    assert!((1..before).contains(&after), "{storage}");
    assert_eq!(
        storage["total_bytes"]["after"],
        std::fs::metadata(run.warc()).unwrap().len()
    );
    assert_eq!(
        storage["remainder_bytes"],
        run.path("out/remainder.zst").metadata().unwrap().len()
    );
    assert!(storage["js_bytes"]["removed_by_filtering"].is_null());
    let mut files: Vec<_> = run
        .path("out")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    files.sort();
    assert_eq!(
        files,
        [
            "archive",
            "crawl.json",
            "explanations.jsonl.gz",
            "failed.txt",
            "index.cdxj",
            "manifest-sha256.txt",
            "remainder.zst",
            "report.html",
            "report.json",
            "verdicts.jsonl.gz"
        ]
    );
    run.assert_report_works();
    run.then(&["verify", "out"])
        .exits(0)
        .says(&["2 of 2 pages"]);
}

#[test]
fn frames_workers_and_lazy_parts_are_recorded_with_their_coverage() {
    let site = Site::serve("parts");
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/"),
            &site.url("/second.html"),
            "--own-collection",
        ],
        &QUICK,
    )
    .exits(0)
    .says(&["2 ok"]);
    for name in ["main", "worker", "imported", "shared", "framed", "service"] {
        run.assert_pruned(&format!("parts/{name}.js"));
    }
    for part in ["/data.json", "/lazy.svg", "/observed.svg", "/second.html"] {
        assert!(run.capture(part).is_some(), "{part}");
    }
}

#[test]
fn pins_hold_in_the_page_its_frame_and_its_worker() {
    let site = Site::serve("pins");
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    let echoes: Vec<_> = site
        .requests()
        .into_iter()
        .filter(|request| request.path.starts_with("/echo"))
        .collect();
    assert_eq!(echoes.len(), 6, "{echoes:#?}");
    assert!(site.was_asked("/echo?from=page&"), "{echoes:#?}");
    for echo in echoes
        .iter()
        .filter(|echo| !echo.path.contains("from=srcdoc"))
    {
        let url = url::Url::parse(&site.url(&echo.path)).unwrap();
        let value = |name| {
            url.query_pairs()
                .find(|(key, _)| key == name)
                .unwrap()
                .1
                .into_owned()
        };
        let second = value("now").parse::<u64>().unwrap() / 1000;
        assert_eq!(
            value("random").parse(),
            Ok(((second * 9301 + 49297) % 233_280) as f64 / 233_280.0),
            "{url}"
        );
        assert_eq!(
            [value("elapsed"), value("cores"), value("language")],
            ["1", "4", "en-US"],
            "{url}"
        );
        assert_eq!(value("agent"), echo.head.get("user-agent").unwrap());
        assert_eq!(value("optional"), "", "{url}");
        if value("from") == "page" {
            assert_eq!(
                [value("browser"), value("formats")],
                ["object,0,false,", ",maybe"]
            );
            assert_eq!(
                run.capture("/").unwrap().field("WARC-Date")[..19],
                value("date")[..19]
            );
        }
    }
    assert_eq!(
        run.capture("/").unwrap().field("Leanwarc-Altered"),
        "pinned"
    );
    assert!(
        run.text("leanwarc.invalid/pins.js").contains(
            run.report()["settings"]["pins"]["user_agent"]
                .as_str()
                .unwrap()
        )
    );
}

#[test]
fn scripts_in_other_charsets_lose_only_the_idle_body() {
    let legacy = |text: &str| WINDOWS_1251.encode(text).0.into_owned();
    let wide = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let site = Site::with_routes("charset", move |request| match request.path.as_str() {
        "/" => Some(typed("html", legacy(&fixture("charset/index.html")))),
        "/legacy.js" => Some(typed("js", legacy(&fixture("charset/legacy.js")))),
        "/wide.js" => Some(typed("js", wide(&(fixture("charset/legacy.js") + "// 😀")))),
        _ => None,
    });
    let run = leanwarc(&["crawl", &site.url("/")], &QUICK).exits(0);
    let expected = "function used(){return \"KEEP эта функция вызывается при загрузке\";}\n\
        function idle(){console.warn(\"leanwarc: pruned\")}\ndocument.title=used();";
    assert_eq!(run.capture("/legacy.js").unwrap().body(), legacy(expected));
    assert_eq!(run.capture("/wide.js").unwrap().body(), wide(expected));
}

#[test]
fn redirects_cookies_codings_and_cut_bodies_are_recorded_as_they_are() {
    let site = Site::with_routes("filtered", |request| {
        match (request.path.as_str(), request.head.get("cookie")) {
            ("/start", _) => Some(response(301, "Location: /gate\r\n", "")),
            ("/gate", None) => Some(response(
                302,
                "Location: /gate\r\nSet-Cookie: pass=1\r\n",
                "",
            )),
            ("/gate", Some("pass=1")) => Some(typed("html", fixture("filtered/index.html"))),
            ("/app.js", _) => {
                let packed = gzip(fixture("filtered/app.js").as_bytes());
                Some(response(
                    200,
                    "Content-Type: text/javascript\r\nContent-Encoding: gzip\r\n",
                    packed,
                ))
            }
            ("/photo.svg", _) => Some(
                b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 1000000\r\n\r\n<svg"
                    .into(),
            ),
            ("/paper.pdf", _) => Some(response(
                200,
                "Content-Type: application/pdf\r\n",
                "%PDF-1.4",
            )),
            _ => None,
        }
    });
    let seeds = ["/start", "/paper.pdf", "/gone"].map(|path| site.url(path));
    let run = leanwarc(
        &[
            "crawl",
            &seeds[0],
            &seeds[1],
            &seeds[2],
            "--no-filter",
            "--no-prune",
        ],
        &QUICK,
    )
    .exits(0);
    let gates = run.records().into_iter().filter(|record| {
        record.field("WARC-Type") == "response"
            && record.field("WARC-Target-URI").ends_with("/gate")
    });
    assert_eq!(
        gates
            .map(|record| record.http()[9..12].to_owned())
            .collect::<Vec<_>>(),
        ["302", "200"]
    );
    assert_eq!(run.text("/app.js"), fixture("filtered/app.js"));
    assert_eq!(
        run.capture("/photo.svg").unwrap().field("WARC-Truncated"),
        "disconnect"
    );
    assert_eq!(site.asked("/photo.svg").len(), 5);
    assert_eq!(run.text("/paper.pdf"), "%PDF-1.4");
    assert_eq!(
        [
            &run.page("/start")["http_status"],
            &run.page("/gone")["http_status"]
        ],
        [200, 404]
    );
    assert!(
        run.records()
            .iter()
            .all(|record| record.field("Leanwarc-Altered").is_empty())
    );
    let requests = site.requests();
    assert!(
        requests
            .iter()
            .map(|request| request.connection)
            .max()
            .unwrap()
            + 1
            < requests.len(),
        "no connection was used again"
    );
}
