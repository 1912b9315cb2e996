//! The two ways to explore a page: in full, and only for some of its features.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use leanwarc_browser::{Browser, Device};

use crate::context::observation::{Feature, ObservationSink};
use crate::context::options::VisitOptions;
use crate::context::shared::CrawlContext;
use crate::error::VisitError;
use crate::explore::explorer::{Explorer, HALF_AN_HOUR, MAX_GESTURES};
use crate::explore::outcome::{Explored, Portion, Strategy, Thoroughness};
use crate::origin::request::Page;

/// The series of the tabs in which features are tried. The others are numbered from 0.
const BRIEF_SERIES: u32 = u32::MAX;

/// Explores a page under `options`, and under the variations of them that readers bring.
pub async fn explore(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: &VisitOptions,
    (strategy, portion): (Strategy, Portion),
    sink: &ObservationSink,
) -> Result<Explored, VisitError> {
    let mut explorer = Explorer::new(browser, context, page, sink, Duration::ZERO);
    match strategy {
        Strategy::Once => {
            explorer.glance(options.clone()).await?;
            explorer.with_preferences(options).await?;
            if explorer.has_saved_storage()? {
                explorer
                    .glance(VisitOptions {
                        recorded_cookies: true,
                        ..options.clone()
                    })
                    .await?;
            }
        }
        Strategy::Full(budget) => {
            explorer.devices(options, budget, portion).await?;
            if matches!(portion, Portion::Whole | Portion::Rest) {
                explorer.circumstances(options).await?;
                explorer.with_saved_storage(options, budget / 2).await?;
            }
        }
    }
    Ok(explorer.done)
}

/// Tries the elements that have `features`, and what they reveal: on a desktop, and on a phone if
/// that shows more.
pub async fn explore_features(
    browser: &mut Browser,
    context: &Arc<CrawlContext>,
    page: &Page,
    options: &VisitOptions,
    (features, budget): (&BTreeSet<Feature>, Duration),
    sink: &ObservationSink,
) -> Result<Explored, VisitError> {
    let mut explorer = Explorer::new(browser, context, page, sink, budget);
    let mut unmet = features.clone();
    sink.observation.lock().features = Some(features.clone());
    for device in [Device::DESKTOP, Device::PHONE] {
        let options = VisitOptions {
            device,
            series: Some(BRIEF_SERIES),
            ..options.clone()
        };
        let visit = explorer.load(options).await?;
        let mut gestures = MAX_GESTURES;
        visit.scroll().await?;
        let wanted = if explorer.last_find > 0 {
            features
        } else {
            &unmet
        };
        let hashes: Vec<_> = wanted.iter().map(|feature| feature.hash).collect();
        let found = visit.probe().targets(Some(&hashes)).await?;
        unmet.retain(|feature| {
            found
                .iter()
                .all(|(_, target)| target.feature != feature.hash)
        });
        explorer.leads.change_device(device);
        explorer.leads.add(found, &[]);
        explorer.follow_leads(&visit, &mut gestures).await?;
        visit.settle(HALF_AN_HOUR).await?;
        visit.leave().await?;
        visit.retire().await?;
        // What has run new code may run more on a touch screen.
        if !unmet.iter().any(|feature| feature.is_widget)
            && (device.touch || explorer.last_find == 0)
        {
            return Ok(Explored {
                thoroughness: Thoroughness::Brief,
                ..explorer.done
            });
        }
    }
    Ok(Explored {
        thoroughness: Thoroughness::Thwarted,
        ..explorer.done
    })
}
