//! Seed lists, filter lists and config files as people save them.

use tempfile::TempDir;

use crate::following::tree;
use crate::run::{PLAIN, Run, home_with};
use crate::samples::gzip;
use crate::site::Site;

#[test]
fn a_saved_table_gives_the_crawl_of_a_clean_list() {
    let site = Site::serve("filtered");
    let table = format!(
        "Our pages;\r\n\r\nRank;URL\r\n1; {}\r\n2;no such\r\n3;\"{}\"\r\n4;{}\r\n5;",
        site.url("/").to_uppercase(),
        site.url("/other.html"),
        &site.url("")[7..]
    );
    let utf16: Vec<_> = format!("\u{feff}{table}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let home = home_with(&[("list", &utf16), ("packed", &gzip(b"a.test"))]);
    let list = std::fs::File::open(home.path().join("in/list")).unwrap();
    let run = Run::within(home, |command| {
        command
            .args(["crawl", "--seeds", "-", "--dry-run"])
            .stdin(list)
    });
    let run = run
        .exits(3)
        .says(&["standard input line 5", "standard input line 8"]);
    assert_eq!(
        run.stdout,
        format!("{}\n{}\n", site.url("/"), site.url("/other.html"))
    );
    assert!(site.requests().is_empty() && run.home.path().read_dir().unwrap().count() == 1);
    let run = run
        .then(&["crawl", "--seeds", "in/list", PLAIN, "-o", "out"])
        .exits(3);
    assert_eq!(run.paths(), "/ /other.html");
    run.then(&["crawl", "--seeds", "in/packed", "--dry-run"])
        .exits(1)
        .says(&["is not text"])
        .then(&["crawl", "a.test"])
        .exits(2);
}

#[test]
fn all_faults_of_a_config_or_a_filter_list_are_named_at_once() {
    let config = b"\xef\xbb\xbfmax-page = 1\r\nWACZ = true\r\n\r\n[crawll]\r\n[Crawl]\r\nsitemap = 'yes'\r\nscope = 'hots'\r\nmax-time = 'soon'\r\n";
    let home = home_with(&[
        ("config", config),
        ("list", b"/a$no-such\r\n/b.js\r\n/c$nor-this"),
        ("page", b"<html>"),
    ]);
    Run::within(home, |command| {
        command.args(["crawl", "--config", "in/config"])
    })
    .exits(2)
    .says(&[
        "line 1: \"max-page\"",
        "\"max-pages\"?",
        "line 4: [crawll]",
        "\"crawl\"?",
        "line 6",
    ])
    .says(&[
        "line 7: invalid value 'hots'",
        "line 8: invalid value 'soon'",
    ])
    .then(&["filters", "list", "--filter-list", "in/list"])
    .exits(0)
    .says(&["in/list lines 1, 3 are not valid"])
    .then(&["filters", "list", "--extra-list", "in/page"])
    .exits(1)
    .says(&["is a web page"]);
}

#[test]
fn a_config_file_holds_any_flag_and_typed_ones_win() {
    let (site, home) = (tree(), TempDir::new().unwrap());
    let config = format!(
        "\u{feff}seeds = ['{}']\r\noutput = 'out'\r\nno_browser = true\r\nwacz = false\r\n\
         [crawl]\r\ndepth = 5\r\nscope = 'Host'\r\nexclude = ['pdf', 'news']\r\n[reduce]\r\npage = 'x'\r\n",
        site.url("/docs/")
    );
    for (name, text) in [
        ("good", &*config),
        ("typo", "max-pgaes = 3"),
        ("type", "wacz = 'yes'"),
        ("broken", "depth = "),
    ] {
        std::fs::write(home.path().join(name), text).unwrap();
    }
    let mut run = Run::within(home, |command| {
        command.args(["crawl", "--config", "good", "--depth", "1"])
    })
    .exits(0);
    assert_eq!(run.paths(), "/docs/ /docs/a");
    for (name, says) in [
        ("typo", "Did you mean \"max-pages\""),
        ("type", "true or false"),
        ("broken", "line 1"),
        ("absent", "cannot read"),
    ] {
        run = run
            .then(&["crawl", "--config", name])
            .exits(2)
            .says(&[name, says]);
    }
}
