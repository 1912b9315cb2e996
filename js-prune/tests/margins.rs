//! Which of the functions that never ran stay, and why.
#![allow(clippy::unwrap_used, missing_docs)]

use encoding_rs::UTF_8;
use leanwarc_js_prune::*;

const USUAL: Margin = Margin::likely(9, 23);

/// A script in which `«` and `»` stand around each function that ran on input, and `‹` and `›`
/// around each that ran at load. `@WORD` is a string too long for its function to stay by itself.
struct Sample {
    url: &'static str,
    source: Source,
    outline: Outline,
    coverage: Coverage,
}

fn sample(url: &'static str, marked: &str) -> Sample {
    let (mut code, mut open, mut coverage) = (String::new(), Vec::new(), Coverage::default());
    for letter in marked.chars() {
        match letter {
            '«' | '‹' => open.push(code.len()),
            '»' | '›' => {
                let span = Span::of(open.pop().unwrap()..code.len());
                coverage.ran.insert(span);
                coverage.active.extend((letter == '»').then_some(span));
            }
            '@' => code += "'long enough to be worth a stub' + ",
            _ => code.push(letter),
        }
    }
    let source = Source::file(code.into(), UTF_8);
    let goal = if url.ends_with(".mjs") {
        Goal::Module
    } else {
        Goal::Script
    };
    let outline = Parser::InProcess.outline(&source, goal).unwrap();
    Sample {
        url,
        source,
        outline,
        coverage,
    }
}

impl Sample {
    fn script(&self) -> Script<'_> {
        Script {
            url: self.url,
            outline: &self.outline,
            coverage: &self.coverage,
            is_explored: true,
        }
    }

    fn cuts(&self, kept: &Kept) -> Vec<Cut> {
        cut(&self.source, &self.outline, kept, &Parser::InProcess).unwrap()
    }

    fn text(&self, kept: &Kept) -> String {
        String::from_utf8(apply(self.source.bytes(), &self.cuts(kept))).unwrap()
    }
}

fn choices(page: &[Sample], margin: Margin) -> Vec<Choice> {
    let scripts: Vec<_> = page.iter().map(Sample::script).collect();
    choose(&scripts, &margin)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

fn pruned(page: &[Sample], margin: Margin) -> String {
    let each = page.iter().zip(choices(page, margin));
    each.map(|(one, choice)| one.text(&choice.kept)).collect()
}

#[test]
fn an_import_keeps_the_export_that_it_means_and_no_other_of_that_name() {
    let bundles = [
        [
            "(self.webpackChunk = self.webpackChunk || []).push([[1], {
                10: ‹(m, e, n) => { var r = n(20); self.open = «(rare) => { if (rare) (0, r.Z)() }» }› }])",
            "(self.webpackChunk = self.webpackChunk || []).push([[2], {
                20: ‹(m, e, n) => { n.d(e, { Z: () => a, Y: () => b }); function a() { return @MEANT } function b() { return @UNUSED } }›,
                30: ‹(m, e, n) => { n.d(e, { Z: () => a }); function a() { return @OTHER } }›,
                40: (m, e, n) => { e.Z = () => @UNLOADED } }])",
        ],
        [
            "webpackJsonp([1], [, ‹function (m, e, n) { self.open = «function (rare) { if (rare) n(2).Z() }» }›])",
            "webpackJsonp([2], [, , ‹function (m, e, n) { e.Z = function () { return @MEANT }; e.Y = function () { return @UNUSED } }›,
                ‹function (m) { m.exports = { Z: function () { return @OTHER } } }›])",
        ],
        [
            "TURBOPACK.push([script, 10, ‹e => { var r = e.i(21); self.open = «(rare) => { if (rare) (0, r.Z)() }» }›])",
            "TURBOPACK.push([script, 20, 21, ‹e => { e.s(['Z', () => a, 'Y', 0, b], 21); function a() { return @MEANT } function b() { return @UNUSED } }›,
                30, ‹e => { e.s(['Z', 0, function () { return @OTHER }]) }›])",
        ],
    ];
    let mut pages =
        Vec::from(bundles.map(|chunks| Vec::from(chunks.map(|code| sample("a.js", code)))));
    pages.push(vec![
        sample("/main.mjs", "import { Z as z } from './meant.mjs?v=1'; self.open = «(rare) => { if (rare) z() }»"),
        sample("/meant.mjs", "function a() { return @MEANT } function b() { return @UNUSED } export { a as Z, b as Y }"),
        sample("/other.mjs", "export function Z() { return @OTHER }"),
    ]);
    for page in pages {
        for margin in [USUAL, Margin::likely(21, 60)] {
            let text = pruned(&page, margin);
            let kept = ["MEANT", "UNUSED", "OTHER", "UNLOADED"].map(|word| text.contains(word));
            assert_eq!(kept, [true, false, false, false], "{text}");
        }
    }
}

#[test]
fn each_copy_of_a_module_keeps_what_ran_in_any() {
    let page = [
        "push({ 7: ‹(m, e, n) => { ‹function a() { return @FIRST }› function b() { return @IDLE } a() }› })",
        "push({ 7: (t, r, s) => { function x() { return @SECOND } function y() { return @IDLE } x() },
            8: (t, r, s) => { function x() { return @OTHER } function y() { return @OTHER } x() } })",
        "ofAnotherBundle({ 7: (t, r, s) => { function x() { return @OTHER } x() } })",
    ];
    let text = pruned(&page.map(|code| sample("a.js", code)), USUAL);
    let kept = ["FIRST", "SECOND", "IDLE", "OTHER"].map(|word| text.contains(word));
    assert_eq!(kept, [true, true, false, false], "{text}");
}

#[test]
fn an_export_that_is_not_found_may_be_any_property_of_its_name() {
    let page = [sample(
        "a.js",
        "load({ 10: ‹(m, e, n) => { var r = n(20); self.open = «(rare) => { if (rare) r.show() }» }›,
            20: ‹(m) => { const all = { show() { return @SHOW }, hide() { return @HIDE } }; copy(all, m) }› })",
    )];
    let text = pruned(&page, USUAL);
    assert_eq!(
        ["SHOW", "HIDE"].map(|word| text.contains(word)),
        [true, false]
    );
}

const APP: &str = "‹function load(rare) { if (rare) near(); try {} catch { failed() } }›
    «function click(rare) { if (rare) opened() }»
    function near() { return @NEAR } function failed() { return other(@FAILED) }
    function opened() { return deeper(@OPENED) } function deeper() { return @DEEPER }
    function other() { function near() {} return @OTHER } function alone() { return @ALONE }
    setTimeout(function () { return @LATE }); [].map(function () { return @IDLE });";

#[test]
fn the_less_likely_a_chain_is_the_more_reach_it_takes() {
    let words = [
        "NEAR", "OPENED", "DEEPER", "LATE", "IDLE", "FAILED", "OTHER", "ALONE",
    ];
    for (margin, count) in [(Margin::NONE, 0), (USUAL, 5), (Margin::likely(21, 60), 7)] {
        let text = pruned(&[sample("a.js", APP)], margin);
        let kept = Vec::from_iter(words.into_iter().filter(|word| text.contains(word)));
        assert_eq!(kept, words[..count]);
    }
}

#[test]
fn a_variable_leads_to_the_function_that_a_wrapper_was_given() {
    // These are too long to stay only because they have been handed over.
    let long = "@".repeat(8);
    let code = format!(
        "‹function render(rare) {{ return rare ? classes.value : 0 }}›
        const classes = computed(() => {long}NAMED), unnamed = computed(() => {long}OTHER);"
    );
    let text = pruned(&[sample("a.mjs", &code)], USUAL);
    assert_eq!(
        ["NAMED", "OTHER"].map(|word| text.contains(word)),
        [true, false]
    );
}

#[test]
fn each_byte_is_accounted_for_and_each_kept_function_has_its_link() {
    let page = [sample("a.js", APP)];
    let choice = choices(&page, USUAL).remove(0);
    let mut reasons = Reasons::default();
    reasons.extend(choice.reasons);
    let (len, cuts) = (page[0].source.bytes().len(), page[0].cuts(&choice.kept));
    let (parts, margin) = split(&page[0].outline, &page[0].coverage, len, &reasons, &cuts);
    let body = |word: &str| "{return 'long enough to be worth a stub'+}".len() + word.len();
    assert_eq!(parts.handlers as usize, body("LATE"));
    assert_eq!(
        parts.branches as usize,
        body("NEAR") + body("deeper(OPENED)") + body("DEEPER")
    );
    assert_eq!(parts.callbacks as usize, body("IDLE"));
    assert_eq!(
        (parts.ran
            + parts.handlers
            + parts.branches
            + parts.callbacks
            + parts.cut
            + parts.white_space) as usize,
        len
    );
    let deeper = margin
        .iter()
        .find(|reason| reason.function.names == ["deeper"])
        .unwrap();
    let caller = deeper.from.clone().unwrap().function.unwrap();
    assert_eq!(
        (deeper.ground, &*caller.names[0]),
        (Ground::Branch, "opened")
    );
}

#[test]
fn a_polyfill_of_fetch_stays_whole_once_it_has_been_set_up() {
    let code = "(‹function (own) {
            function Body() { this.text = function () { return @KEPT } }
            Body.prototype.get = function () { return @KEPT };
            Body.Abort = own.DOMException;
            if (!own.fetch) own.fetch = function () { return @KEPT };
        }›)(Object.create(self));
        (‹function (own) { if (!own.fetch) own.unrelated = function () { return @OTHER } }›)(self);";
    let text = pruned(&[sample("a.js", code)], Margin::likely(0, 0));
    let counts = ["KEPT", "OTHER"].map(|word| text.matches(word).count());
    assert_eq!(counts, [3, 0], "{text}");
}

#[test]
fn a_call_that_ends_what_is_under_way_keeps_that_method_of_each_class_in_use() {
    let class = |at| {
        let (start, word) = match at {
            0 => ("«start() {}»", "ENDS"),
            _ => ("", "OTHER"),
        };
        format!(
            "class A{at} {{ {start} stop() {{ return this.state + @{word} }}
              get state() {{ return @{word} }} get() {{ return @OTHER }} }}"
        )
    };
    let code = String::from_iter((0..64).map(class))
        + "«function leave(it) { if (it) { it.stop(); it.get() } }»";
    let text = pruned(&[sample("a.js", &code)], USUAL);
    let counts = ["ENDS", "OTHER"].map(|word| text.matches(word).count());
    assert_eq!(counts, [2, 0], "{text}");
}

#[test]
fn a_use_of_a_property_keeps_its_accessors_though_many_values_have_that_name() {
    let unused = String::from_iter(
        (0..64).map(|at| format!("class U{at} {{ get began() {{ return @OTHER }} }}")),
    );
    let code = unused
        + "class Base { ‹constructor() {}› get began() { return @USED } get ended() { return @OTHER } }
        class Child extends Base { ‹age(is) { if (is) return this.began }› }
        var plain = { set began(at) { this.at = @USED } };";
    let text = pruned(&[sample("a.js", &code)], USUAL);
    let counts = ["USED", "OTHER"].map(|word| text.matches(word).count());
    assert_eq!(counts, [2, 0], "{text}");
}
