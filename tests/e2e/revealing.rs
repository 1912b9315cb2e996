//! A crawl takes what scrolling and input reveal, and says what it has not taken.

use crate::other_tools::shown_text;
use crate::run::{Run, home_with, leanwarc};
use crate::site::{Site, response, typed};

/// Serves `home` at `/`, and at any other path a text that names it.
fn site_with(home: &'static str) -> Site {
    Site::with_routes("consent", move |request| {
        Some(match request.path.as_str() {
            "/" => typed("", home),
            "/absent" => response(404, "", ""),
            path if path.ends_with(".json") => typed(
                path,
                format!("{:?}", format!("{path} {}", request.body.len())),
            ),
            path => typed("", format!("<p>This is {path}")),
        })
    })
}

#[test]
fn each_picture_of_a_gallery_and_of_a_viewer_is_taken() {
    let site = site_with(
        "<div id=row></div><button id=next>Next</button><img id=large><script>
        for (let n = 0; n < 20; n++) row.innerHTML += `<button class=thumb data-n=${n}>${n}</button>`;
        for (const thumb of row.children) thumb.onclick = () => { large.src = `/large/${thumb.dataset.n}` };
        let at = 0;
        next.onclick = () => { large.src = `/slide/${at++ % 15}` };
        </script>",
    );
    let run = leanwarc(&["crawl", &site.url("/"), "--no-verify"], &[]).exits(0);
    for (folder, count) in [("large", 20), ("slide", 15)] {
        for number in 0..count {
            assert!(
                run.capture(&format!("/{folder}/{number}")).is_some(),
                "{folder} {number}"
            );
        }
    }
    assert_eq!(run.page("/")["limits"], serde_json::json!([]));
}

#[test]
fn an_endless_list_is_ended_and_the_report_says_so() {
    let site = site_with(
        "<button onclick='fetch(`/${at++}.json`)'>More</button><script>let at = 0</script>",
    );
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/"),
            "--no-verify",
            "--explore-time",
            "20",
        ],
        &[],
    );
    let run = run
        .exits(0)
        .says(&["may lack content", "still brought new content"]);
    assert_eq!(run.page("/")["limits"].as_array().unwrap().len(), 1);
}

#[test]
fn addresses_that_input_reveals_become_pages_or_are_listed() {
    let site = site_with(
        r#"<button id=add>Older</button><button id=go>Go</button><button id=pop>Open</button><button id=push>Push</button>
        <button id=save>Save</button><p id=list></p><script>
        add.onclick = () => { list.innerHTML = "<a href=/added>A</a> <a href=http://other.invalid/>B</a>" };
        go.onclick = () => { location.href = "/sent" + "-on" };
        pop.onclick = () => { open("/opened") };
        push.onclick = () => { history.pushState(0, "", "/pushed") };
        save.onclick = () => { fetch("/save", { method: "POST" }) };
        </script>"#,
    );
    let run = leanwarc(
        &["crawl", &site.url("/"), "--depth", "1", "--no-verify"],
        &[],
    )
    .exits(0);
    for path in ["/added", "/sent-on", "/opened", "/pushed"] {
        assert_eq!(run.page(path)["status"], "ok");
    }
    assert_eq!(
        shown_text(&run, "leanwarc", &site.url("/pushed"), &[]),
        "This is /pushed"
    );
    assert_eq!(run.report()["left_out"][0]["url"], "http://other.invalid/");
    assert!(!site.was_asked("/save"));
    assert_eq!(
        run.page("/")["refused"][0],
        format!("POST {}", site.url("/save"))
    );
}

#[test]
fn a_post_that_scrolling_causes_is_sent_and_a_failing_loop_is_stopped() {
    let site = site_with(
        "<p style=height:3000px>Long<script>
        addEventListener('scroll', () => fetch('/more.json', { method: 'POST', body: 'a' }), { once: true });
        (function again() { fetch('/absent').then(again) })();
        </script>",
    );
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    assert_eq!(site.asked("/more.json")[0].body, b"a");
    assert!(site.asked("/absent").len() <= 110);
    run.says(&["stopped from repeating a failing request"]);
}

#[test]
fn a_behavior_prepares_the_page_before_its_scripts() {
    let site = site_with("<script>fetch(window.isPlain ? '/plain.json' : '/other.json')</script>");
    let behavior = b"class { static isMatch() { return true } static onPageInit() { window.isPlain = true }
        async *run({ Lib }) { await Lib.sleep(Lib.fuzzyWaitUnit()); (await Lib.openWindow('/one')).location.href = '/two' } }";
    let crawl = [
        "crawl",
        &site.url("/"),
        "--depth",
        "1",
        "--capture-only",
        "--behavior",
        "in/own.js",
        "-o",
        "out",
    ];
    let run = Run::within(home_with(&[("own.js", behavior)]), |command| {
        command.args(crawl)
    })
    .exits(0);
    for path in ["/plain.json", "/one", "/two"] {
        assert!(run.capture(path).is_some(), "{path}");
    }
}

#[test]
fn a_page_that_waits_for_its_service_worker_goes_on_in_replay() {
    let site = Site::with_routes("consent", |request| {
        Some(match request.path.as_str() {
            "/worker.js" => typed("worker.js", "onactivate = (event) => event.waitUntil(clients.claim())"),
            _ => typed("", "<p id=out>Waiting<script>navigator.serviceWorker.oncontrollerchange = () => { out.textContent = 'Shown' };
                navigator.serviceWorker.register('/worker.js')</script>"),
        })
    });
    let run = leanwarc(&["crawl", &site.url("/"), "--capture-only"], &[]).exits(0);
    assert_eq!(shown_text(&run, "leanwarc", &site.url("/"), &[]), "Shown");
}
