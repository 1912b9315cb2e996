//! What a crawl must not do to a site, above all in a member's name.

use std::collections::BTreeSet;

use crate::run::{PLAIN, QUICK, leanwarc};
use crate::site::{Site, response, typed};

const MEMBER: [&str; 2] = ["--header", "Cookie: sid=1"];

fn members_site() -> Site {
    Site::with_routes("none", |request| {
        Some(match request.path.as_str() {
            "/" => typed(
                "",
                "<!doctype html><a href=/minutes>Minutes</a><a href=/never/link>Leave</a>
                <button onclick=\"fetch('/more')\">More</button>
                <div class=danger><button onclick=\"fetch('/cancel'); this.innerHTML = '<img src=/cancelled.png>'\">Cancel</button></div>
                <img src=/never/image.png><script>fetch('/logout'); fetch('/detour')</script>",
            ),
            "/minutes" => response(302, "Location: /login\r\n", ""),
            "/detour" => response(302, "Location: /never/target\r\n", ""),
            _ => typed("", "<!doctype html><p>Please sign in"),
        })
    })
}

#[test]
fn with_credentials_no_click_reaches_the_site_and_exclusions_stop_scripts() {
    let site = members_site();
    let run = leanwarc(
        &[
            "crawl",
            &site.url("/"),
            "--scope",
            "host",
            "--exclude",
            "logout",
        ],
        &MEMBER,
    )
    .exits(0);
    assert_eq!(
        ["/more", "/cancel", "/logout", "/minutes"].map(|path| site.was_asked(path)),
        [false, false, false, true]
    );
    let run = run.says(&["--allow-clicks"]);
    assert_eq!(
        run.page("/minutes")["reason"],
        format!("it ended at {}", site.url("/login"))
    );
    assert!(
        run.page("/")["explored"]["actions"].as_u64() > Some(0) && run.page("/")["status"] == "ok"
    );
}

#[test]
fn what_the_user_forbids_is_never_clicked_or_requested() {
    let site = members_site();
    let flags = [
        "--scope",
        "host",
        "--allow-clicks",
        "--never-click",
        ".danger",
        "--never-request",
        "/never/",
    ];
    let run = leanwarc(&[&["crawl", &site.url("/")][..], &MEMBER].concat(), &flags).exits(0);
    assert_eq!(
        ["/more", "/logout", "/cancel", "/never/"].map(|path| site.was_asked(path)),
        [true, true, false, false]
    );
    assert!(
        run.report()["left_out"]
            .to_string()
            .contains("--never-request /never/ matches it")
    );

    let site = members_site();
    leanwarc(
        &["crawl", &site.url("/"), "--never-click", "button["],
        &QUICK,
    )
    .exits(1)
    .says(&["\"button[\" is not a CSS selector"]);
    assert!(site.requests().is_empty());
}

#[test]
fn with_credentials_a_link_that_acts_is_followed_only_on_purpose() {
    for way in [PLAIN, "--capture-only"] {
        let site = Site::with_routes("none", |request| {
            Some(match request.path.as_str() {
                "/" => typed("", "<!doctype html><a href=/in/sign_out>Bye</a><a href=/in/1 data-turbo-method=post>Go</a>
                    <a href=/in/2><b>Log</b> out</a><a href=/in/3><img src=/x.png alt=Delete></a><a href=/in/4>Onward</a>
                    <a href=/in/5>How to delete your account</a><a href=/in/unsubscribe>Stop</a><a href=/in/remove>Away</a>"),
                "/in/4" => response(302, "Location: /in/logout\r\n", ""),
                _ => typed("", "<!doctype html><p>Done"),
            })
        });
        let args = [
            "crawl",
            &site.url("/"),
            &site.url("/in/remove"),
            way,
            "--include=/in/",
            "--include=unsubscribe",
        ];
        let run = leanwarc(&args, &MEMBER).exits(0);
        let asked = site
            .asked("/in/")
            .into_iter()
            .map(|request| request.path[4..].to_owned());
        assert_eq!(
            BTreeSet::from_iter(asked),
            ["4", "5", "remove", "unsubscribe"].map(String::from).into(),
            "{way}"
        );
        let left_out = run.report()["left_out"].to_string();
        assert_eq!(
            left_out.matches("it would act in your name").count(),
            5,
            "{left_out}"
        );
    }
}
