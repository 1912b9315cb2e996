//! `--since`.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::other_tools::assert_works_in_pywb;
use crate::run::{QUICK, Run, home_with, leanwarc};
use crate::samples::{APRIL, OCTOBER, capture, id_of};
use crate::site::{Site, typed};

/// Each crawl of it is another snapshot, which calls one function of the library.
fn changing(calls: &'static [&str]) -> (Site, Arc<AtomicUsize>) {
    let snapshot = Arc::new(AtomicUsize::new(0));
    let now = Arc::clone(&snapshot);
    let site = Site::with_routes("shared", move |request| {
        let now = now.load(Ordering::SeqCst);
        let page = format!(
            "<p>Snapshot {now}</p><img src=logo.svg><script src=library.js></script><script>document.write({}())</script>",
            calls[now]
        );
        match &request.path[..] {
            "/" => Some(typed(".html", page)),
            "/logo.svg" => Some(typed(
                ".svg",
                format!(
                    "<svg xmlns='http://www.w3.org/2000/svg'><!--{:?}--></svg>",
                    Vec::from_iter(0..999)
                ),
            )),
            _ => None,
        }
    });
    (site, snapshot)
}

/// Moves the last output to `name`, and crawls the next snapshot on top of it.
fn next(run: Run, (site, snapshot): &(Site, Arc<AtomicUsize>), name: &str) -> Run {
    fs::rename(run.path("out"), run.path(name)).unwrap();
    snapshot.fetch_add(1, Ordering::SeqCst);
    // Replay tools tell snapshots apart by the second.
    std::thread::sleep(Duration::from_secs(3));
    run.then(&[
        "crawl",
        &site.url("/"),
        QUICK[0],
        QUICK[1],
        "--since",
        name,
        "-o",
        "out",
    ])
    .exits(0)
    .says(&["Builds on"])
}

#[test]
fn a_later_run_stores_only_what_is_new_and_all_snapshots_work() {
    let site = changing(&["first", "second", "first"]);
    let run = leanwarc(&["crawl", &site.0.url("/")], &QUICK).exits(0);
    let kinds = |run: &Run| {
        ["/logo.svg", "/library.js"]
            .map(|end| run.capture(end).unwrap().field("WARC-Type").to_owned())
    };
    let files = |run: &Run, name: &str| {
        ["index.cdxj", "report.json", "verdicts.jsonl.gz"]
            .map(|file| fs::read(run.path(name).join(file)).unwrap())
    };
    let before = files(&run, "out");

    let run = next(run, &site, "one");
    assert_eq!(kinds(&run), ["revisit", "response"]);
    assert_eq!(
        ["FIRST", "SECOND", "NEVER"].map(|word| run.text("/library.js").contains(word)),
        [true, true, false]
    );
    let run = next(run, &site, "two");
    assert_eq!(
        kinds(&run),
        ["revisit", "revisit"],
        "less coverage needs no new script"
    );
    assert_eq!(files(&run, "one"), before);
    let size = &run.report()["storage"]["total_bytes"];
    let [before, cut, added, earlier, after] = [
        "before",
        "removed_by_pruning",
        "added",
        "removed_by_earlier_run",
        "after",
    ]
    .map(|field| size[field].as_i64().unwrap());
    assert!(
        earlier > 1000 && before - cut + added - earlier == after,
        "{size}"
    );
    assert_eq!(after as u64, fs::metadata(run.warc()).unwrap().len());

    let run = run
        .then(&["verify", "out"])
        .exits(0)
        .then(&["restore", "out", "-o", "back"])
        .exits(0);
    let run = assert_works_in_pywb(run, &["one", "two", "out"]);
    let run = run
        .then(&["convert", "out", "--wacz", "-o", "package"])
        .exits(1)
        .says(&["needs an earlier run"]);
    let run = run
        .then(&["convert", "out", "--compress", "zstd", "-o", "deep/cold"])
        .exits(0)
        .then(&["verify", "deep/cold"])
        .exits(0);
    fs::rename(run.path("one"), run.path("moved")).unwrap();
    run.then(&["verify", "out"])
        .exits(1)
        .says(&["builds-on.txt", "../one"]);
}

#[test]
fn a_damaged_or_unfinished_earlier_run_loses_nothing() {
    let site = changing(&["first", "first"]);
    let run = leanwarc(&["crawl", &site.0.url("/")], &QUICK).exits(0);
    fs::write(run.warc(), b"rot").unwrap();
    let run = next(run, &site, "one").says(&["stored anew"]);
    assert!(run.text("/library.js").contains("FIRST") && run.text("/logo.svg").contains("998"));
    let run = run
        .then(&["crawl", &site.0.url("/"), "--since", "data", "-o", "other"])
        .exits(1)
        .says(&["holds no finished run"]);
    run.then(&[
        "crawl",
        &site.0.url("/"),
        "--since",
        "one",
        "-o",
        "one/inner",
    ])
    .exits(1)
    .says(&["would lie in it"]);
}

#[test]
fn a_page_is_explored_again_only_if_its_code_or_its_controls_have_changed() {
    let snapshot = Arc::new(AtomicUsize::new(0));
    let now = Arc::clone(&snapshot);
    let script =
        "const ways = { open() { document.body.append('KEEP what a click runs', new Image()) },
          never() { return 'CUT what nothing runs, in any snapshot of the page' } };
        onclick = (event) => event.isTrusted && event.target.id && ways[event.target.id]();";
    let site = Site::with_routes("none", move |request| {
        let now = now.load(Ordering::SeqCst);
        let more = if now == 2 {
            "<select><option>A</select>"
        } else {
            ""
        };
        let page = format!(
            "<p>Day {now}</p><button id=open>Open</button>{more}<script src=a.js></script>"
        );
        Some(typed(
            &request.path,
            if request.path == "/a.js" {
                script
            } else {
                &page
            },
        ))
    });
    let url = site.url("/index.html");
    let mut run = leanwarc(&["crawl", &url], &[]).exits(0);
    let first = run.text("/a.js");
    assert!(first.contains("KEEP") && !first.contains("CUT"), "{first}");
    for (name, is_explored) in [("one", false), ("two", true)] {
        fs::rename(run.path("out"), run.path(name)).unwrap();
        snapshot.fetch_add(1, Ordering::SeqCst);
        run = run
            .then(&["crawl", &url, "--since", name, "-o", "out"])
            .exits(0);
        let page = run.page("/index.html");
        assert_eq!(page["explored"]["loads"] != 0, is_explored, "{page}");
        assert_eq!(page["status"], "ok");
        assert_eq!(run.capture("/a.js").unwrap().field("WARC-Type"), "revisit");
    }
}

/// A page that needs a listed script, has a tracker with a picture, sends a `POST` on a click, and runs
/// other code from July on.
fn snapshot(date: &str, answer: &str) -> Vec<u8> {
    let response = |url: &str, body: &str| capture("response", url, date, "", &typed(url, body));
    let page = "<button id=send>Send</button><script src=listed-words.js></script>\
        <script src=listed-tracker.js></script><script src=app.js></script>";
    let app = "const ways = {
          send: () => fetch('answer.txt', { method: 'POST' }).then((r) => r.text()).then((name) => ways[name]()),
          yes() { document.body.append('YES is what the server has said to the click') },
          no() { document.body.append('NO is what the server has said to that click') },
          season0() { document.body.append('SPRING is the season in which this was captured') },
          season1() { document.body.append('AUTUMN is the season in which this was captured') } };
        ways['season' + Math.floor(new Date().getMonth() / 6)]();
        document.body.append(words());
        onclick = (event) => event.isTrusted && event.target.id && ways[event.target.id]();";
    let posted = "https://a.test/answer.txt";
    let link = format!(
        "WARC-Concurrent-To: {}\r\n",
        id_of("response", posted, date)
    );
    [
        response("https://a.test/index.html", page),
        response("https://a.test/app.js", app),
        response("https://a.test/listed-words.js", "words = () => 'Words'"),
        response(
            "https://a.test/listed-tracker.js",
            "new Image().src = 'https://b.test/pixel.svg'",
        ),
        response("https://b.test/pixel.svg", "<svg/>"),
        response(posted, answer),
        capture(
            "request",
            posted,
            date,
            &link,
            b"POST /answer.txt HTTP/1.1\r\n\r\n",
        ),
    ]
    .concat()
}

#[test]
fn a_recorded_page_with_the_same_files_is_only_loaded() {
    let home = home_with(&[
        ("1.warc", &snapshot(APRIL, "yes")),
        ("2.warc", &snapshot(OCTOBER, "yes")),
        ("3.warc", &snapshot("2024-11-01T12:00:00Z", "yes")),
        ("4.warc", &snapshot("2024-12-01T12:00:00Z", "no")),
    ]);
    let flags = ["reduce", "--filter-rule", "/listed-", "-o", "out"];
    let mut run = Run::within(home, |command| command.args(flags).arg("in/1.warc")).exits(0);
    let kept = |run: &Run| ["YES", "AUTUMN", "NO is"].map(|own| run.text("/app.js").contains(own));
    assert_eq!(kept(&run), [true, false, false]);
    for (number, expect) in [
        (2, Some([true, true, false])),
        (3, None),
        (4, Some([true; 3])),
    ] {
        let (earlier, input) = (format!("before-{number}"), format!("in/{number}.warc"));
        fs::rename(run.path("out"), run.path(&earlier)).unwrap();
        run = run
            .then(&[&flags[..], &[&input, "--since", &earlier]].concat())
            .exits(0);
        let page = run.page("/index.html");
        assert_eq!(page["explored"]["loads"] != 0, number == 4, "{page}");
        assert_eq!(page["spared"][0]["url"], "https://a.test/listed-words.js");
        let held = ["listed-words.js", "listed-tracker.js", "pixel.svg"]
            .map(|end| run.capture(end).is_some());
        assert_eq!(held, [true, false, false], "{number}");
        match expect {
            Some(expect) => assert_eq!(kept(&run), expect, "{number}"),
            None => assert_eq!(
                run.capture("/app.js").unwrap().field("WARC-Type"),
                "revisit"
            ),
        }
    }
}
