//! The layers together, over a small archive and with no browser.

use std::sync::Arc;

use leanwarc_archive::{Head, Record, Records, Store};
use leanwarc_browser::{Destination, Request};
use leanwarc_determinism::{ClientProfile, PINS_URL};
use leanwarc_filters::{Filters, List};

use crate::context::options::{Failure, Order};
use crate::intercept::server::Server;
use crate::{BlockPolicy, CrawlContext, ObservationSink, Origin, Page, Recording, VisitOptions};

/// What a request of this DevTools type comes to: its reply, and what has been noted.
async fn outcome(options: VisitOptions, kind: &str, path: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    let store = Store::create(home.path()).unwrap();
    let page = Page {
        url: "http://a.test/".parse().unwrap(),
        date: "2024-04-01T12:00:00Z".parse().unwrap(),
    };
    let mut records = Records::new(&store);
    for (path, content_type, body) in [
        ("", "text/html", "<script>own</script>"),
        ("app.js", "text/javascript", "app"),
        ("spy.js", "text/javascript", "spy"),
        ("data", "application/json", "[]"),
    ] {
        let head = Head::status(200).with("Content-Type", content_type);
        let url = page.url.join(path).unwrap();
        let body = store.put(body.as_bytes()).unwrap();
        records
            .add(&Record::response(url.as_str(), page.date, head, body))
            .unwrap();
    }
    let origin = Origin::archive(Recording::new(&records).unwrap(), store);
    let context = CrawlContext::new(origin, ClientProfile::for_browser(""));
    let sink = ObservationSink::default();
    let server = Server::new(&context, &page, options, false, &sink);
    if kind != "Unexpected" {
        server.navigation.expect();
    }
    let mut request = Request {
        url: page.url.join(path).unwrap().into(),
        method: "GET".into(),
        resource_type: kind.into(),
        destination: matches!(kind, "Document" | "Unexpected").then_some(Destination::Page),
        ..Request::default()
    };
    if kind == "Preflight" {
        request.method = "OPTIONS".into();
        request.headers = vec![("Access-Control-Request-Method".into(), "PUT".into())];
    }
    let mut text = match server.reply(&request).await.unwrap() {
        Some(reply) => format!("{} {}", reply.status, String::from_utf8_lossy(&reply.body)),
        None => "aborted".into(),
    };
    let seen = sink.take();
    for (name, count) in [
        (" +served", seen.served.len()),
        (" +blocked", seen.blocked.len()),
        (" +missing", seen.missing.len()),
        (" +lacking", seen.lacking_scripts.len()),
    ] {
        text += &name.repeat(count);
    }
    match server.navigation.take_document() {
        Some(Ok(_)) => text + " +shown",
        Some(Err(error)) => format!("{text} +{error}"),
        None => text,
    }
}

#[tokio::test]
async fn the_first_layer_with_a_verdict_decides() {
    let filters = Filters::new(vec![List::new("own", "/spy.js")], true);
    let policy = Arc::new(BlockPolicy::new(Arc::new(filters)));
    for (flags, kind, path, expect) in [
        (
            "",
            "Document",
            "",
            "200 <script>own</script> +served +shown",
        ),
        ("", "Unexpected", "", "204 "),
        (
            "",
            "Document",
            "data",
            "204  +served +it is not an HTML page",
        ),
        ("", "Document", "no", "204  +cannot get http://a.test/no: *"),
        (
            "pin",
            "Document",
            "",
            "200 <script src=*own</script> +served +shown",
        ),
        (
            "order",
            "Document",
            "",
            "200 *document.js></script> +served +shown",
        ),
        ("pin withhold", "Script", PINS_URL, "200 *"),
        ("abort", "Script", PINS_URL, "aborted +missing +lacking"),
        ("block", "Script", "app.js", "200 app +served"),
        (
            "block withhold",
            "Script",
            "spy.js",
            "404 * +blocked +lacking",
        ),
        ("withhold", "Script", "app.js", "404 <!doctype html>"),
        ("no-data", "Script", "app.js", "200 app +served"),
        ("no-data abort", "XHR", "data", "aborted"),
        ("json", "XHR", "no", "404 {*} +missing"),
        ("json", "Image", "no", "404 <!doctype html> +missing"),
        ("withhold", "Preflight", "data", "204 "),
        ("", "Image", "ftp://a.test/", "aborted"),
    ] {
        let has = |flag| flags.split(' ').any(|own| own == flag);
        let url = url::Url::parse("http://a.test/")
            .unwrap()
            .join(path)
            .unwrap();
        let mut options = VisitOptions {
            pinned: has("pin"),
            blocks: has("block").then(|| Arc::clone(&policy)),
            withhold_data: has("no-data"),
            withheld: has("withhold").then(|| url.into()).into_iter().collect(),
            ..VisitOptions::default()
        };
        for flag in flags.split(' ') {
            match flag {
                "abort" => options.failure = Failure::Aborted,
                "json" => options.failure = Failure::NotFoundInJson,
                "order" => options.order = Order::FirstToLast,
                _ => {}
            }
        }
        let got = outcome(options, kind, path).await;
        let fits = match expect.split_once('*') {
            Some((start, end)) => got.starts_with(start) && got.ends_with(end),
            None => got == expect,
        };
        assert!(fits, "{flags} {kind} {path}: {got:.200}");
    }
}
