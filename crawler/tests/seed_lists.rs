//! Seed lists as people save them.

use leanwarc_crawler::SeedList;

fn read(text: &str) -> (String, Vec<usize>) {
    let list = SeedList::parse(text);
    (
        Vec::from_iter(list.urls.iter().map(url::Url::as_str)).join(" "),
        list.bad_lines.iter().map(|(number, _)| *number).collect(),
    )
}

#[test]
fn each_form_gives_the_seeds_of_the_clean_list() {
    for text in [
        "https://a.test/\nhttps://xn--bcher-kva.test/\n",
        "# mine\n\n  A.TEST  # first\n\u{a0}“HTTPS://Bücher.test”,\n",
        "'a.test'\n<https://bücher.test>",
        "Our sites, as of May\n\nURL\n\"a.test\"\nURL\nbücher.test\n",
        "1,a.test\n2,bücher.test",
        "#N/A,a.test\n#2,c.test\n3,bücher.test",
        "1 a.test\n2   bücher.test",
        "#,Site\n1,a.test\n2,bücher.test",
        "rank,domain\n1, \"a.test\"\n,\n2,bücher.test",
        "sep=;\nExported from c.test;;\n;;\nTitle;Page URL;Domain\nA, or so;https://a.test/;c.test\nB;bücher.test;c.test\n",
        "image url\turl\nhttps://c.test/\ta.test\nhttps://c.test/\tbücher.test",
        "url,note\nhttps://a.test/,\"two\n\nlines, with c.test\"\nhttps://bücher.test/,\"\"\"x\"\"\"",
        "url,note\nhttps://a.test/,5\" wide\nhttps://bücher.test/,7\" wide",
        "Nummer;Adresse\n1;a.test\n2;bücher.test",
        "https://a.test/,\"A\"\nhttps://bücher.test/,B",
        "https://a.test/;;\nhttps://bücher.test/;;",
        "https://a.test/\tA\nhttps://bücher.test/\tB",
        "{\"format\":\"json-pages-1.0\"}\n{\"title\":\"c.test\",\"url\":\"https:\\/\\/a.test\"}\n {\"URL\":\"bücher.test\"},",
        "[\n\"a.test\",\n{\"url\": \"bücher.test\"}\n]",
    ] {
        assert_eq!(
            read(text),
            ("https://a.test/ https://xn--bcher-kva.test/".into(), vec![]),
            "{text}"
        );
    }
}

#[test]
fn commas_in_urls_stay() {
    for text in [
        "https://a.test/1,2\nhttps://a.test/?b=3;4",
        "url\n\"https://a.test/1,2\"\nhttps://a.test/?b=3;4",
        "id,url\n1,https://a.test/1,2\n2,https://a.test/?b=3;4",
        "url,id\n\"https://a.test/1,2\",1\nhttps://a.test/?b=3;4,2",
    ] {
        assert_eq!(
            read(text),
            ("https://a.test/1,2 https://a.test/?b=3;4".into(), vec![]),
            "{text}"
        );
    }
    assert!(
        SeedList::parse("https://a.test/1,2\nhttps://a.test/3,4")
            .doubt
            .is_some()
    );
}

#[test]
fn bad_lines_are_numbered_and_the_rest_goes_on() {
    let long = format!("https://b.test/{}\na.test", "x".repeat(40_000));
    for (text, bad) in [
        (
            "not a url\n\na.test\nftp://b.test/\nhttps://b.test/caf\u{fffd}\nhttps://b.test/ https://c.test/",
            &[1, 4, 5, 6][..],
        ),
        ("rank,domain\n1,\n2,a.test\n3,no such\n4", &[2, 4, 5]),
        ("1,no such\n2,a.test", &[1]),
        ("{\"url\":\"a.test\"}\n{\"url\":\n{\"id\":1}", &[2, 3]),
        ("[\"a.test\",\n7]", &[2]),
        (&long, &[1]),
    ] {
        assert_eq!(
            read(text),
            ("https://a.test/".into(), bad.to_vec()),
            "{text}"
        );
    }
}
