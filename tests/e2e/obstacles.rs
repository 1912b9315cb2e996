//! Filters in frames, and pages that are covered or locked.

use crate::run::{QUICK, leanwarc};
use crate::samples::{APRIL, capture, file, reduce};
use crate::site::{Site, typed};

const WALL: &str = "<p>The article</p><div id=wall style='position:fixed;inset:0;background:#000'><button id=more>More</button><button id=accept>Accept</button></div>";
const LISTED: [&str; 2] = ["--filter-rule", "/listed-"];

#[test]
fn rules_are_judged_against_the_frame_that_asks() {
    let site = Site::with_routes("none", |request| {
        let port = request.head.get("host")?.rsplit(':').next()?;
        Some(match request.path.as_str() {
            "/" => typed(
                "",
                format!(
                    "<p>A story<iframe src=http://embed.test:{port}/frame></iframe><script src=http://embed.test:{port}/own-top.js></script>"
                ),
            ),
            "/frame" => typed(
                "",
                "<p>A chart<script src=own.js></script><script src=map.js></script><script src=ad.js></script><iframe srcdoc='<script src=own-inner.js></script>'></iframe>",
            ),
            path => typed(path, "void 0"),
        })
    });
    let rules = [
        "||embed.test^*own$third-party",
        "/map.js",
        "@@/map.js$domain=embed.test",
        "/ad.js",
    ];
    let flags = [
        rules.map(|rule| ["--filter-rule", rule]).concat(),
        vec![
            "--resolve=news.test=127.0.0.1",
            "--resolve=embed.test=127.0.0.1",
        ],
    ];
    leanwarc(
        &[
            "crawl",
            &site.url("/").replace("127.0.0.1", "news.test"),
            "--capture-only",
            "--no-verify",
        ],
        &flags.concat(),
    )
    .exits(0);
    let asked = [
        "/own.js",
        "/own-inner.js",
        "/map.js",
        "/ad.js",
        "/own-top.js",
    ]
    .map(|path| site.was_asked(path));
    assert_eq!(asked, [true, true, true, false, false]);
}

#[test]
fn text_that_is_lost_counts_in_a_frame_and_beside_a_cookie_notice() {
    let notice = "<div><p>This site has cookies</p><p>Partners would like to know what you read</p><button>Accept</button></div>";
    let adds = |name: &str, markup: &str| {
        file(
            name,
            &format!("document.body.insertAdjacentHTML('beforeend', '{markup}')"),
        )
    };
    let page =
        |name: &str, markup: &str| file(name, &format!("<!doctype html><h1>Title</h1>{markup}"));
    let records = [
        page("framed.html", "<iframe src=chart.html></iframe>"),
        page("chart.html", "<script src=listed-chart.js></script>"),
        adds("listed-chart.js", "<p>Rainfall by month, in millimetres"),
        page("recipe.html", "<script src=listed-recipe.js></script>"),
        adds(
            "listed-recipe.js",
            &format!("{notice}<p>Bake each cookie for ten minutes"),
        ),
        page("notice.html", "<script src=listed-notice.js></script>"),
        adds("listed-notice.js", notice),
    ];
    let pages =
        ["framed", "recipe", "notice"].map(|name| format!("--page=https://a.test/{name}.html"));
    let run = reduce(
        &records,
        &[&LISTED[..], &QUICK, &pages.each_ref().map(String::as_str)].concat(),
    )
    .exits(0);
    assert_eq!(
        ["chart", "recipe", "notice"]
            .map(|name| run.capture(&format!("listed-{name}.js")).is_some()),
        [true, true, false]
    );
}

#[test]
fn a_widget_that_shows_any_text_is_kept_and_a_banner_is_not() {
    let floating = |text: &str| {
        format!("document.body.insertAdjacentHTML('beforeend', '<p style=position:fixed>{text}')")
    };
    let asking = format!(
        "fetch('/form.json?id=2').then((got) => got.ok && {})",
        floating("Feedback")
    );
    let scripts = [
        ("w.usabilla.com/survey.js", asking, true),
        ("embed.tawk.to/chat.js", floating("Chat"), true),
        ("client.crisp.chat/idle.js", "void 0".into(), false),
        ("cdn.cookielaw.org/banner.js", floating("Accept"), false),
        ("a.doubleclick.net/ad.js", floating("Buy now"), false),
    ];
    let mut page = "<!doctype html><h1>Title</h1>".to_owned();
    let mut records = vec![file("form.json?id=1", "{}")];
    for (url, script, _) in &scripts {
        page += &format!("<script src=https://{url}></script>");
        let (url, body) = (format!("https://{url}"), typed(url, script));
        records.push(capture("response", &url, APRIL, "", &body));
    }
    records.insert(0, file("page.html", &page));
    let run = reduce(&records, &["--no-prune"]).exits(0);
    for (url, _, is_kept) in scripts {
        assert_eq!(run.capture(url).is_some(), is_kept, "{url}");
    }
}

#[test]
fn filtering_never_leaves_a_page_covered_hidden_or_locked() {
    let cases = [
        (
            "wall",
            WALL.to_owned(),
            "accept.onclick = () => wall.remove()",
            true,
        ),
        (
            "hidden",
            "<body style=opacity:0><p>The article".into(),
            "document.body.style.opacity = 1",
            true,
        ),
        (
            "locked",
            "<body style=overflow:hidden><p style=height:3000px>The article".into(),
            "document.body.style.overflow = ''",
            true,
        ),
        (
            "closable",
            format!("{WALL}<script>accept.onclick = () => wall.remove()</script>"),
            "void 0",
            false,
        ),
        (
            "app",
            "<div style='position:fixed;inset:0'><p>An app</p><button>Go</button></div>".into(),
            "void 1",
            false,
        ),
    ];
    let served = cases.clone();
    let site = Site::with_routes("none", move |request| {
        let (name, markup, script, _) = served
            .iter()
            .find(|(name, ..)| request.path.contains(name))?;
        let page = format!(
            "<!doctype html>{markup}<script src=listed-a-{name}-tracker.js></script><script src=listed-{name}.js></script>"
        );
        Some(typed(
            &request.path,
            if request.path.contains("tracker") {
                ""
            } else if request.path.ends_with(".js") {
                *script
            } else {
                &page
            },
        ))
    });
    let seeds = cases
        .each_ref()
        .map(|(name, ..)| site.url(&format!("/{name}")));
    for checks in [&QUICK[..], &["--capture-only"]] {
        let run = leanwarc(
            &[
                &["crawl"][..],
                &seeds.each_ref().map(String::as_str),
                &LISTED,
            ]
            .concat(),
            checks,
        )
        .exits(0);
        for (name, _, _, is_needed) in &cases {
            assert_eq!(
                run.capture(&format!("listed-{name}.js")).is_some(),
                *is_needed,
                "{name} {checks:?}"
            );
        }
        assert!(run.capture("tracker.js").is_none());
        assert_eq!(
            run.page("/wall")["spared"][0]["reason"],
            "without it the page stays covered, hidden or locked"
        );
    }
}

#[test]
fn a_dialog_that_locks_scrolling_hides_nothing_from_a_crawl() {
    let site = Site::with_routes("none", |request| {
        let lock = match request.path.as_str() {
            "/body" => "body{position:fixed!important;overflow:hidden;inset:0}",
            "/wrapper" => "main{height:100vh;overflow:hidden}",
            path => return Some(typed(path, "")),
        };
        let watch =
            "for (const [n, box] of document.querySelectorAll('figure').entries()) new IntersectionObserver(([seen]) =>
            seen.isIntersecting && (new Image().src = `${location.pathname}-${n}.png`)).observe(box)";
        let figures = "<figure>A picture</figure>".repeat(12);
        Some(typed(
            "",
            format!(
                "<!doctype html><style>figure{{height:900px}}{lock}</style><main>{figures}</main>{WALL}<script>{watch}</script>"
            ),
        ))
    });
    leanwarc(
        &[
            "crawl",
            &site.url("/body"),
            &site.url("/wrapper"),
            "--capture-only",
        ],
        &[],
    )
    .exits(0);
    assert_eq!(
        [site.asked("/body-").len(), site.asked("/wrapper-").len()],
        [12, 12]
    );
}
