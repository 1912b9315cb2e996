//! Asks the browser whether it can read the user's CSS selectors and behaviors.

use std::time::Duration;

use leanwarc_browser::{Browser, Error, Frame, Tab, TabOptions};

use crate::context::actions::PageActions;
use crate::error::VisitError;

async fn blank_page(browser: &mut Browser) -> Result<(Tab, Frame), Error> {
    let tab = browser
        .open(TabOptions::default(), |request| request.fail())
        .await?;
    tab.navigate("about:blank").await?;
    tab.loaded(Duration::from_secs(20)).await;
    let frame = tab.frames().into_iter().next();
    Ok((tab, frame.ok_or(Error::Hung("Page.navigate"))?))
}

/// The first of `selectors` that the browser cannot read, and that would therefore match nothing.
pub async fn invalid_selector(
    browser: &mut Browser,
    selectors: &[String],
) -> Result<Option<String>, VisitError> {
    let (tab, frame) = blank_page(browser).await?;
    let is_bad =
        "(selector) => { try { document.querySelector(selector); } catch { return true; } }";
    let bad = tab
        .evaluate(
            &frame,
            &format!("{}.find({is_bad})", serde_json::json!(selectors)),
        )
        .await?;
    Ok(bad.as_str().map(Into::into))
}

/// The name of the first behavior among `actions` that could not run, and why.
pub async fn invalid_behavior(
    browser: &mut Browser,
    actions: &PageActions,
) -> Result<Option<(String, String)>, VisitError> {
    let (tab, frame) = blank_page(browser).await?;
    let is_whole =
        "(own) => [own.isMatch, own.prototype?.run].every((it) => it instanceof Function)";
    for (name, class) in &actions.behaviors {
        let cause = match tab.evaluate(&frame, &format!("({is_whole}){class}")).await {
            Ok(answer) if answer == true => continue,
            Ok(_) => "it lacks isMatch or run".into(),
            Err(Error::Refused(_, thrown)) => thrown.lines().next().unwrap_or_default().into(),
            Err(error) => return Err(error.into()),
        };
        return Ok(Some((name.clone(), cause)));
    }
    Ok(None)
}
