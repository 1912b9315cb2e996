//! How much code stays around that which was seen to run.

use leanwarc_js_prune::Margin;

use crate::context::config::Level;
use crate::pages::row::PageRow;

/// A page with more bytes of scripts is a heavy one.
const HEAVY: u64 = 800_000;

/// The margin for the scripts of a page, which are `script_bytes` long together.
pub(crate) fn margin_for(level: Level, row: &PageRow, script_bytes: u64) -> Margin {
    // What an earlier run has kept for the page has its margin already.
    if level == Level::Max || row.recalled.is_some() {
        return Margin::NONE;
    }
    // If a few random visits reach a removed function, then many readers will, and each another one.
    if row
        .verified
        .iter()
        .any(|verified| !verified.put_back.is_empty())
    {
        return Margin::likely(21, 60);
    }
    usual_margin(script_bytes)
}

/// The risk of a visit is the sum of the risks of all removed functions. So the more code a page has,
/// the less likely a function has to be before it goes.
fn usual_margin(script_bytes: u64) -> Margin {
    let doublings = (script_bytes as f64 / HEAVY as f64).clamp(1.0, 4.0).log2();
    Margin::likely(9 + (3.0 * doublings) as u32, 23 + (6.0 * doublings) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heavy_page_gets_a_wider_margin() {
        for (kilobytes, load, input) in [(0, 9, 23), (1600, 12, 29), (9000, 15, 35)] {
            assert_eq!(usual_margin(kilobytes * 1000), Margin::likely(load, input));
        }
    }
}
