//! What the tab of a visit is given, and which visits may follow each other in one tab.

use leanwarc_browser::{TabOptions, TabReuseKey};
use leanwarc_determinism::pins_script;
use url::Url;

use crate::context::options::{NetworkAccess, Order, VisitOptions};
use crate::context::shared::CrawlContext;
use crate::origin::request::Page;
use crate::session::probe::{UNPINNED, frame_script, init_script, worker_script};

/// `exploring` is the number that the visits of one exploring have in common.
pub(super) fn tab_options(
    context: &CrawlContext,
    page: &Page,
    options: &VisitOptions,
    exploring: Option<u64>,
) -> TabOptions {
    let CrawlContext {
        profile, origin, ..
    } = context;
    let pins = if options.pinned {
        pins_script(profile, page.date.as_second() + options.time_shift)
    } else if options.provokes_rare_cases {
        UNPINNED.into()
    } else {
        String::new()
    };
    let is_bare_phone = options.device.touch && !options.pinned;
    let holds_clock = exploring.is_none() || options.starts_early;
    // No behavior prepares a reader's page, so exploring has to meet it as it comes.
    let is_first = exploring.is_none() && options.access >= NetworkAccess::AnyAtLoad;
    let init = if is_first {
        init_script(&context.actions)
    } else {
        String::new()
    };
    TabOptions {
        reuse_key: reuse_key(&page.url, options, exploring, origin.is_live()),
        skips_coverage: options.skips_coverage,
        device: options.device,
        user_agent: if is_bare_phone {
            profile.phone_user_agent()
        } else {
            profile.user_agent.clone()
        },
        frame_script: frame_script(holds_clock, origin, &pins) + &init,
        worker_script: worker_script(&pins),
    }
}

fn reuse_key(
    page: &Url,
    options: &VisitOptions,
    exploring: Option<u64>,
    is_live: bool,
) -> Option<TabReuseKey> {
    match options.series {
        // Going to a URL with a fragment might only scroll the last page.
        Some(series) => page.fragment().is_none().then(|| TabReuseKey {
            name: format!("{series} {}", page.origin().ascii_serialization()),
            // In an archive, the time of a page chooses among the recordings of a URL.
            shares_cache: is_live,
        }),
        None => exploring.map(|number| TabReuseKey {
            name: format!("exploring {number}"),
            // In this order, pictures have to come last.
            shares_cache: options.order != Order::LastToFirst,
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::Order::{Any, LastToFirst};
    use super::*;

    #[test]
    fn a_tab_and_its_cache_are_shared_only_where_no_page_can_tell() {
        for (path, series, exploring, order, is_live, expect) in [
            ("a", None, None, Any, true, ""),
            ("a", Some(0), None, Any, true, "0 http://a.test true"),
            ("a", Some(0), Some(7), Any, false, "0 http://a.test false"),
            ("a#b", Some(0), Some(7), Any, true, ""),
            ("a#b", None, Some(7), Any, false, "exploring 7 true"),
            ("a", None, Some(7), LastToFirst, true, "exploring 7 false"),
        ] {
            let url = format!("http://a.test/{path}").parse().unwrap();
            let options = VisitOptions {
                series,
                order,
                ..VisitOptions::default()
            };
            let key = reuse_key(&url, &options, exploring, is_live);
            let text = key.map(|key| format!("{} {}", key.name, key.shares_cache));
            assert_eq!(text.unwrap_or_default(), expect, "{path} {series:?}");
        }
    }
}
