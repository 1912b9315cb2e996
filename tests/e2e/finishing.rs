//! A page is pruned only if exploring has tried all its controls, and is tested as it is stored.

use crate::run::{QUICK, Run, leanwarc};
use crate::samples::{APRIL, capture, file, id_of, noise, reduce};
use crate::site::{Site, typed};

/// Only what has run stays, so that a test sees what exploring has reached.
const BARE: [&str; 3] = ["--prune", "max", "--no-verify"];
const NEVER: &str = "function never() { return 'NEVER runs, whatever a reader does on the page' }";

fn reduced(markup: &str, script: &str, flags: &[&str]) -> Run {
    let page = format!("<!doctype html><body>{markup}<script src=a.js></script>");
    let script = format!("{script}\n{NEVER}");
    reduce(&[file("index.html", &page), file("a.js", &script)], flags).exits(0)
}

/// `count` functions that no margin finds, since `ways` is indexed by a computed name.
fn ways(count: usize) -> String {
    let way = |at| format!("w{at}() {{ return 'KEEP what only the control number {at} runs' }}");
    let all = Vec::from_iter((0..count).map(way));
    format!("const ways = {{ {} }};", all.join(",\n"))
}

fn assert_keeps(run: &Run, count: usize) {
    let stored = run.text("/a.js");
    let counts = ["KEEP", "NEVER"].map(|word| stored.matches(word).count());
    assert_eq!(counts, [count, 0], "{stored}");
}

#[test]
fn controls_that_look_alike_are_each_tried_if_their_handlers_differ() {
    // The first 20 run nothing new, which would end a row of equal controls.
    let handler = |at: usize| match at.checked_sub(20) {
        Some(way) => format!("(event) => event.isTrusted && ways['w' + {way}]()"),
        None => "idle".into(),
    };
    let script = format!(
        "{} const idle = () => 0;
        [{}, idle].forEach((handler, at) => document.querySelectorAll('.tab')[at].onclick = handler);",
        ways(3),
        Vec::from_iter((0..23).map(handler)).join(",")
    );
    let markup = "<button class=tab>Tab</button>".repeat(24);
    assert_keeps(&reduced(&markup, &script, &BARE), 3);
}

#[test]
fn each_link_of_a_router_is_tried_once_several_have_led_to_code_of_their_own() {
    // The six that lead nowhere would end a row of equal links.
    let routes = [0, 1, 2, 3, 9, 9, 9, 9, 9, 9, 4, 9];
    let markup = String::from_iter(routes.map(|way| format!("<p><a href=/w{way}>Go</a>")));
    let script = ways(5)
        + "const follow = (event) => {
          event.preventDefault();
          if (event.isTrusted) ways[event.target.pathname.slice(1)]?.();
        };
        for (const link of document.links) link.onclick = follow;";
    assert_keeps(&reduced(&markup, &script, &BARE), 5);
}

/// Five links without handlers, far down a page.
fn plain_links() -> String {
    // These plain elements and outside links use up the patience for guesses.
    let filler = String::from_iter(('a'..='l').map(|name| {
        format!("<p class={name}>Text</p><a class={name} href=https://b.test/>Away</a>")
    }));
    let links = String::from_iter((0..5).map(|way| format!("<p><a href=/w{way}>Go</a>")));
    format!("{filler}<p style=height:3000px></p>{links}")
}

#[test]
fn the_links_of_a_router_are_tried_though_it_listens_on_the_window() {
    let script = ways(5)
        + "addEventListener('click', (event) => {
          if (!event.isTrusted || event.target.origin !== location.origin) return;
          event.preventDefault();
          ways[event.target.pathname.slice(1)]();
        }, true);";
    assert_keeps(&reduced(&plain_links(), &script, &BARE), 5);
}

#[test]
fn the_links_of_a_router_are_tried_though_it_only_intercepts_navigations() {
    for listening in [
        "navigation.addEventListener('navigate', route)",
        "navigation.onnavigate = route",
    ] {
        let script = ways(5)
            + "function route(event) {
              if (!event.isTrusted || !event.canIntercept) return;
              const way = ways[new URL(event.destination.url).pathname.slice(1)];
              event.intercept({ handler: async () => way?.() });
            }"
            + listening;
        assert_keeps(&reduced(&plain_links(), &script, &BARE), 5);
    }
}

#[test]
fn what_input_runs_only_in_the_first_seconds_stays() {
    let script = ways(3)
        + "let second = 0;
        setInterval(() => second++, 1000);
        for (const type of ['pointerdown', 'keydown'])
          addEventListener(type, (event) => event.isTrusted && ways['w' + second]?.());";
    assert_keeps(&reduced("<button>Skip</button>", &script, &BARE), 3);
}

#[test]
fn a_button_that_typing_reveals_is_pressed_and_a_form_is_sent_with_valid_values() {
    let markup = "<p><input id=search><button id=clear hidden>Clear</button></p>
        <form><input name=address type=email required><input name=zip pattern=[0-9]{5} required>
        <input type=checkbox required><textarea required minlength=20></textarea><button>Send</button></form>";
    let script = ways(2)
        + "search.oninput = () => { clear.hidden = !search.value };
        clear.onclick = (event) => event.isTrusted && ways['w' + 0]();
        document.forms[0].onsubmit = (event) => {
          event.preventDefault();
          if (event.isTrusted && event.target.checkValidity()) ways['w' + 1]();
        };";
    assert_keeps(&reduced(markup, &script, &BARE), 2);
}

#[test]
fn what_a_page_runs_stays_when_a_library_hides_fetch_as_it_does_in_pywb() {
    let script = ways(1) + "Object.create(self).fetch = false; self.fetch || ways['w' + 0]();";
    assert_keeps(&reduced("<p>Text", &script, &BARE), 1);
}

#[test]
fn a_handler_that_no_input_has_run_keeps_all_that_it_can_reach() {
    let link = |at: usize| {
        let text = noise(&at.to_string(), 640);
        format!(
            "function f{at}() {{ return window.no ? f{}() : 'KEEP {text}' }}",
            at + 1
        )
    };
    let chain = String::from_iter((0..30).map(link));
    let script = chain + "addEventListener('gamepadconnected', () => window.no && f0());";
    assert_keeps(&reduced("<p>Text", &script, &[]), 30);
}

#[test]
fn a_page_with_too_many_controls_stays_whole_and_is_given_up_at_once() {
    let markup = "<button>B</button>".repeat(100);
    let script = "document.querySelectorAll('button').forEach((button, at) => {
        button.onclick = Function(`self.${'n'.repeat(at + 1)} = 1`) })";
    let run = reduced(&markup, script, &[]);
    let page = run.page("/index.html");
    assert_eq!(page["status"], "kept-whole");
    assert!(page["reason"].to_string().contains("more controls than"));
    assert_eq!(page["explored"]["loads"], 0);
    assert_eq!(run.text("/a.js"), format!("{script}\n{NEVER}"));
}

#[test]
fn a_countdown_and_a_stack_trace_in_the_text_are_no_difference() {
    let script = format!(
        "{NEVER} document.querySelector('pre').textContent = new Error('shown').stack;
        const show = () => {{ left.textContent = `${{Math.round(1e7 - performance.now())}} ms left` }};
        show(); setInterval(show, 250);"
    );
    let run = reduced(
        "<pre></pre><p id=left></p><button>Go</button>",
        &script,
        &[],
    );
    assert_eq!(run.page("/index.html")["status"], "ok");
    assert_keeps(&run, 0);
}

#[test]
fn the_page_of_a_frame_keeps_what_a_later_page_in_that_frame_calls() {
    let page = "<!doctype html><script src=a.js></script><iframe src=one.html></iframe>";
    let script = format!("{} self.call = (at) => ways['w' + at](); {NEVER}", ways(1));
    let records = [
        file("index.html", page),
        file("one.html", "<!doctype html><a href=two.html>Next</a>"),
        file(
            "two.html",
            "<!doctype html><script>parent.call?.(0)</script>",
        ),
        file("a.js", &script),
    ];
    let flags = [&BARE[..], &["--page", "https://a.test/index.html"]].concat();
    assert_keeps(&reduce(&records, &flags).exits(0), 1);
}

#[test]
fn a_frame_that_its_request_gives_away_is_not_loaded_as_a_page() {
    let url = "https://a.test/frame.html";
    let request = b"GET /frame.html HTTP/1.1\r\nReferer: https://a.test/index.html\r\n\r\n";
    let link = format!("WARC-Concurrent-To: {}\r\n", id_of("response", url, APRIL));
    let records = [
        file(
            "index.html",
            "<!doctype html><iframe src=frame.html></iframe>",
        ),
        file("frame.html", "<!doctype html><p>Text"),
        capture("request", url, APRIL, &link, request),
    ];
    let run = reduce(&records, &["--no-prune"]).exits(0);
    let said = run.says(&["https://a.test/index.html"]).stderr;
    assert!(!said.contains(url), "{said}");
}

#[test]
fn a_crawl_fetches_what_input_loads_but_nothing_for_a_route_that_it_does_not_take() {
    let page = "<!doctype html><body><button>More</button> <a href=/other>Other</a><script>
        const show = (src) => document.body.append(Object.assign(new Image(), { src }));
        document.querySelector('button').onclick = () => show('/more.svg');
        document.querySelector('a').onclick = (event) => {
          event.preventDefault();
          fetch('/before.svg');
          if (location.pathname !== '/other') history.pushState(0, '', '/other');
          show('/routed.svg');
        };
        onpopstate = () => {
          document.querySelectorAll('[src=\"/routed.svg\"]').forEach((image) => image.remove());
          dispatchEvent(new Event('scroll'));
          if (location.pathname === '/other') show('/routed.svg');
        };</script>";
    for (flags, is_taken) in [
        (&[][..], false),
        (&["--scope", "host", "--max-pages", "1"], false),
        (&["--depth", "0"], false),
        (&["--depth", "1"], true),
    ] {
        let site = Site::with_routes("none", move |request| {
            Some(match request.path.ends_with(".svg") {
                true => typed(".svg", "<svg xmlns='http://www.w3.org/2000/svg'/>"),
                false => typed(".html", page),
            })
        });
        let run = leanwarc(&["crawl", &site.url("/")], flags).exits(0);
        assert!(run.capture("/more.svg").is_some() && run.capture("/before.svg").is_some());
        assert_eq!(site.was_asked("/routed.svg"), is_taken, "{flags:?}");
        let page = &run.report()["pages"][0];
        assert!(page["reason"].is_null(), "{page}");
    }
}

/// A prefetch records the page again, and a replay tool may show either capture.
#[test]
fn each_capture_of_a_pages_document_gets_its_pins_and_markers() {
    let page = "<!doctype html><script src=a.js></script>";
    let again = "2024-04-01T12:00:00.500Z";
    let block = typed(".html", page);
    let records = [
        file("index.html", page),
        capture("response", "https://a.test/index.html", again, "", &block),
        file("a.js", NEVER),
    ];
    let run = reduce(&records, &QUICK).exits(0);
    let captures = run.captures("/index.html");
    let altered = captures
        .iter()
        .map(|record| record.field("Leanwarc-Altered"));
    assert_eq!(Vec::from_iter(altered), ["pinned, redirected"; 2]);
}

#[test]
fn a_frame_that_may_run_no_scripts_does_not_hold_the_page_up() {
    let run = reduced(
        "<iframe sandbox srcdoc='<button>Go</button>'></iframe>",
        "",
        &[],
    );
    assert_eq!(run.page("/index.html")["status"], "ok");
    assert_keeps(&run, 0);
}

#[test]
fn a_field_gets_three_quick_presses() {
    let script = ways(1)
        + "let presses = [];
        document.querySelector('[contenteditable]').onmousedown = () => {
          presses = [...presses.filter((time) => Date.now() - time < 100), Date.now()];
          if (presses.length > 2 && innerWidth > 1000) ways['w' + 0]();
        };";
    assert_keeps(&reduced("<p contenteditable>Text</p>", &script, &BARE), 1);
}
