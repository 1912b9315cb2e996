//! Prunes programs by V8's own coverage, and runs them again.
#![allow(clippy::unwrap_used, missing_docs)]

use std::io::Write;
use std::process::{Command, Stdio};

use encoding_rs::UTF_8;
use fastrand::Rng;
use leanwarc_js_prune::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Run {
    log: Vec<String>,
    warnings: Vec<String>,
    ran: Vec<(u32, u32)>,
    idle: Vec<(u32, u32)>,
}

fn run(programs: &[String]) -> Vec<Run> {
    let runner = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run.mjs");
    let mut node = Command::new("node")
        .arg(runner)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("node, as `make test` installs it");
    node.stdin
        .take()
        .unwrap()
        .write_all(&serde_json::to_vec(programs).unwrap())
        .unwrap();
    serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap()
}

fn kept_of(outline: &Outline, coverage: &Coverage, margin: Margin) -> Result<Kept, Refusal> {
    let script = Script {
        url: "",
        outline,
        coverage,
        is_explored: true,
    };
    Ok(choose(&[script], &margin).remove(0)?.kept)
}

fn prune(
    code: &str,
    goal: Goal,
    margin: Margin,
    coverage: impl FnOnce(&Source) -> Coverage,
) -> Result<String, Refusal> {
    let source = Source::file(code.into(), UTF_8);
    let outline = Parser::InProcess.outline(&source, goal)?;
    let kept = kept_of(&outline, &coverage(&source), margin)?;
    Ok(String::from_utf8(apply(
        source.bytes(),
        &cut(&source, &outline, &kept, &Parser::InProcess)?,
    ))
    .unwrap())
}

fn prune_all_but(code: &str, ranges: &[(u32, u32)], margin: Margin) -> String {
    let coverage = |source: &Source| {
        let ran = ranges
            .iter()
            .map(|&(start, end)| source.span_of_utf16(Utf16Offset(start), Utf16Offset(end)));
        Coverage {
            ran: ran.collect(),
            ..Coverage::default()
        }
    };
    prune(code, Goal::Script, margin, coverage)
        .unwrap_or_else(|refusal| panic!("{refusal}\n{code}"))
}

#[test]
fn each_case_loses_its_idle_functions_and_behaves_the_same() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let code = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let before = run(std::slice::from_ref(&code)).remove(0);
        let pruned = prune_all_but(&code, &before.ran, Margin::NONE);
        assert!(!pruned.contains("CUT"), "{pruned}");
        assert_eq!(
            pruned.matches("KEEP").count(),
            code.matches("KEEP").count(),
            "{pruned}"
        );
        let after = run(&[pruned]).remove(0);
        assert!(
            !before.log.iter().any(|line| line.starts_with("threw")),
            "{:?}",
            before.log
        );
        assert_eq!((after.log, after.warnings), (before.log, vec![]));
    }
}

/// Statements that declare functions in random forms, look at them, and call some.
fn statements(random: &mut Rng, name: &str, depth: u32) -> String {
    const FORMS: [&str; 13] = [
        "function NAME(a, b) {BODY}",
        "var NAME = function (a = () => 'a default that is long enough to be cut') {BODY};",
        "const NAME = async (a) => {BODY};",
        "const NAME = (a) => (() => {BODY})() ?? 'an expression body, long enough to be cut'\n",
        "const NAME = ((a) => (b) => {BODY})(1);",
        "const NAME = function () {'use strict'; BODY};",
        "const NAME_all = function* () {BODY}, NAME = () => NAME_all().next();",
        "const {NAME} = { async NAME(...all) {BODY} };",
        "const NAME_of = { get 'é😀'() {BODY} }, NAME = () => NAME_of['é😀'];",
        "const NAME = class { static /* c */ NAME() {BODY} x = 1 }.NAME;",
        "const NAME = new (class { y = 2; NAME = () => {BODY} })().NAME;",
        "class NAME_kind extends Object { constructor() { super(); BODY } }\nconst NAME = () => new NAME_kind();",
        "const NAME = ((console) => function () {BODY})(null);",
    ];
    let mut code = String::new();
    for index in 0..random.usize(1..4) {
        let name = format!("{name}_{index}");
        let inner = if depth > 0 {
            statements(random, &name, depth - 1)
        } else {
            String::new()
        };
        let noise = random
            .choice(["", "/* } 漢字 */", "// {\r\n", "/}/.test(`${'}'}`);"])
            .unwrap();
        let body = format!("{noise} log('{name} runs, and says so at some length'); {inner}");
        code += &random
            .choice(FORMS)
            .unwrap()
            .replace("NAME", &name)
            .replace("BODY", &body);
        code += &format!(
            "\nlog({name}.name, {name}.length, {name}.constructor.name, Object.getOwnPropertyNames({name}));"
        );
        if random.bool() {
            code += &format!("{name}();");
        }
    }
    code
}

#[test]
fn cutting_any_set_of_uncalled_functions_changes_nothing() {
    let programs: Vec<_> = (0..300)
        .map(|seed| statements(&mut Rng::with_seed(seed), "f", 2))
        .collect();
    let (before, mut random) = (run(&programs), Rng::with_seed(7));
    let pruned = programs.iter().zip(&before).map(|(code, run)| {
        let spared = run.idle.iter().filter(|_| random.u8(..3) == 0);
        prune_all_but(
            code,
            &run.ran.iter().chain(spared).copied().collect::<Vec<_>>(),
            Margin::NONE,
        )
    });
    let pruned: Vec<_> = pruned.collect();
    assert!(
        pruned
            .iter()
            .filter(|code| code.contains(PRUNED_MESSAGE))
            .count()
            > 200
    );
    for ((before, after), code) in before.iter().zip(run(&pruned)).zip(&pruned) {
        assert!(
            !before.log.iter().any(|line| line.starts_with("threw")),
            "{:?}\n{code}",
            before.log
        );
        assert_eq!(
            (&after.log, after.warnings.len()),
            (&before.log, 0),
            "{code}"
        );
    }
}

#[test]
fn a_removed_function_says_so_and_returns() {
    let code =
        "class A extends Object { constructor() { super(); this.text = 'long enough to be worth cutting, by far'; } }
        function f(console) { return 'its parameter hides the console, which it still reaches'; }
        log(typeof new A(), f(null));";
    let after = run(&[prune_all_but(code, &[], Margin::NONE)]).remove(0);
    assert_eq!(
        (after.log, after.warnings),
        (
            vec!["object ".to_owned()],
            vec![PRUNED_MESSAGE.to_owned(); 2]
        )
    );
}

#[test]
fn what_only_cut_code_names_goes_without_a_trace() {
    let table = "x".repeat(600);
    let code = format!(
        "(function () {{
        const GONE_TOO = () => 1, table = ['GONE {table}'], shown = ['KEEP'], behind = {{ a: 'GONE {table}' }};
        function GONE_HELPER() {{ return table[0] + GONE_TOO() + GONE_HELPER() + new GONE_CLASS() }}
        class GONE_CLASS {{ method() {{}} }}
        var made = log('KEEP: making it has an effect'), tiny = () => 2
        ;[made].length;
        function KEEP_STUB() {{ return GONE_HELPER() + ', and this is long enough to be cut' }}
        globalThis.api = {{ idle: KEEP_STUB, get: () => behind, short: () => tiny }};
        log(shown, api.idle.name);
        {{ function KEEP_IN_BLOCK() {{}} }}
        }})();
        (function () {{ function KEEP_FOR_EVAL() {{}} log(eval('KEEP_FOR' + '_EVAL').name) }})();
        (function () {{ function unnamed() {{}} 'use strict'; log(this === undefined) }})();
        function KEEP_GLOBAL() {{}}"
    );
    let before = run(std::slice::from_ref(&code)).remove(0);
    let pruned = prune_all_but(&code, &before.ran, Margin::NONE);
    for gone in ["'GONE", "GONE_HELPER", "GONE_CLASS", "unnamed", "=>1"] {
        assert!(
            !pruned.replace(' ', "").contains(gone),
            "{gone} in {pruned}"
        );
    }
    assert_eq!(
        pruned.matches("KEEP").count(),
        code.matches("KEEP").count(),
        "{pruned}"
    );
    let later = run(&[pruned + ";log(api.short()(), api.get())"]).remove(0);
    assert_eq!(later.log[..before.log.len()], before.log);
    assert_eq!(
        (later.log.last().unwrap().trim(), later.warnings.len()),
        ("2", 1)
    );
}

#[test]
fn doubt_is_a_refusal() {
    let none = |_: &Source| Coverage::default();
    let module = "export default function () { return 'a module has to be parsed as a module'; }";
    assert!(
        prune(module, Goal::Module, Margin::NONE, none)
            .unwrap()
            .contains(PRUNED_MESSAGE)
    );
    assert!(matches!(
        prune(module, Goal::Script, Margin::NONE, none),
        Err(Refusal::Syntax(_))
    ));
    let elsewhere = |_: &Source| Coverage {
        ran: [Span::of(1..9)].into(),
        ..Coverage::default()
    };
    assert_eq!(
        prune(module, Goal::Module, Margin::NONE, elsewhere),
        Err(Refusal::Mismatch(1))
    );
}

#[test]
fn comments_and_white_space_go_unless_they_matter() {
    let padded = |code: &str| format!("{code}\n{}", " ".repeat(3000));
    let trimmed = |code: &str| {
        prune(&padded(code), Goal::Script, Margin::NONE, |_| {
            Coverage::default()
        })
        .unwrap()
    };
    for (code, expected) in [
        (
            "a = b + + c ; // note\n\n  d ( 'x // y' , `  ${ e }  ` )\n",
            "a=b+ +c;d('x // y',`  ${e}  `)",
        ),
        (
            "a /* \n */ ++ \n\n b ; c = d /  /  e/ . f",
            "a\n++\nb;c=d / /  e/ . f",
        ),
        (
            "#!/bin/x  y\n  a  < !  -- b ; while ( i --> 0 ) ;",
            "#!/bin/x  y\na< ! --b;while(i-->0);",
        ),
        (
            "/*! mine */\n a  ( ) // MIT License\n b ( )\n//# sourceMappingURL=licence.map",
            "/*! mine */\n a() // MIT License\n b()",
        ),
        (
            "a  ( ) <!-- it's  old\n b ( )",
            &padded("a  ( ) <!-- it's  old\n b ( )"),
        ),
        ("a  ( ) // x\u{2028} b  ( )", "a()\u{2028} b()"),
    ] {
        assert_eq!(trimmed(code), expected);
    }
    let code = "f  = function () { /* is read */ } ;  g ( )";
    let read = |_: &Source| Coverage {
        read: [Span::of(5..34)].into(),
        ..Coverage::default()
    };
    assert_eq!(
        prune(&padded(code), Goal::Script, Margin::NONE, read).unwrap(),
        "f=function () { /* is read */ };g()"
    );
}

#[test]
fn choices_unite_as_their_coverage_would_and_ranges_lead_back() {
    let programs: Vec<_> = (0..60)
        .map(|seed| statements(&mut Rng::with_seed(seed), "f", 2))
        .collect();
    let (mut random, mut pruned, mut expected) = (Rng::with_seed(1), Vec::new(), Vec::new());
    let spans = |source: &Source, ranges: &[(u32, u32)]| {
        Vec::from_iter(
            ranges
                .iter()
                .map(|&(start, end)| source.span_of_utf16(Utf16Offset(start), Utf16Offset(end))),
        )
    };
    for (code, before) in programs.iter().zip(run(&programs)) {
        let source = Source::file(code.clone().into(), UTF_8);
        let (outline, ran) = (
            Parser::InProcess.outline(&source, Goal::Script).unwrap(),
            spans(&source, &before.ran),
        );
        let choose = |ran: &[Span]| {
            let coverage = Coverage {
                ran: ran.iter().copied().collect(),
                ..Coverage::default()
            };
            kept_of(&outline, &coverage, Margin::NONE).unwrap()
        };
        let (some, others): (Vec<_>, Vec<_>) = ran.iter().partition(|_| random.bool());
        let mut kept = choose(&some);
        kept.unite(&choose(&others));
        assert_eq!(kept, choose(&ran), "{code}");
        let cuts = cut(&source, &outline, &kept, &Parser::InProcess).unwrap();
        assert!(
            cuts.is_empty() || cuts.iter().any(|cut| outline.is_layout(cut)),
            "{code}"
        );
        pruned.push(String::from_utf8(apply(source.bytes(), &cuts)).unwrap());
        expected.push((cuts, ran));
    }
    for ((code, after), (cuts, ran)) in pruned.iter().zip(run(&pruned)).zip(expected) {
        let back = spans(&Source::file(code.clone().into(), UTF_8), &after.ran)
            .into_iter()
            .map(original_spans(&cuts));
        assert_eq!(Vec::from_iter(back), ran, "{code}");
    }
}

#[test]
fn a_body_is_weighed_in_the_bytes_that_are_stored() {
    let source = Source::file(
        [&b"function idle() { '"[..], &[0xff; 20], b"' }"].concat(),
        encoding_rs::UTF_8,
    );
    let outline = Parser::InProcess.outline(&source, Goal::Script).unwrap();
    let kept = kept_of(&outline, &Coverage::default(), Margin::NONE).unwrap();
    assert_eq!(
        cut(&source, &outline, &kept, &Parser::InProcess),
        Ok(Vec::new())
    );
}
