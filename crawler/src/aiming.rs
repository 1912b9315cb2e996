//! Finds the elements that a reader could use, and brings one under the pointer. See `targets.js`.

use leanwarc_browser::{Error, Point};

use crate::gesture::Gesture;
use crate::leads::{Lead, Move};
use crate::probe::{Kind, Target};
use crate::visit::Visit;

/// `wanted` is empty, or lists the hashes of features.
pub(crate) async fn targets(visit: &Visit, wanted: &str) -> Result<Vec<(usize, Target)>, Error> {
    let by_frame = visit.ask_all::<Vec<_>>(&format!("survey({wanted})")).await?;
    Ok(by_frame
        .into_iter()
        .flat_map(|(frame, targets)| targets.into_iter().map(move |target| (frame, target)))
        .collect())
}

/// Where to point for a move, after scrolling to it.
async fn aim(visit: &Visit, action: &Move) -> Result<Option<Point>, Error> {
    let Some(frame) = visit.tab.frames().into_iter().nth(action.frame) else { return Ok(None) };
    let call = format!("aim(...{})", serde_json::json!([action.target.path, action.target.group]));
    let Some(point) = visit.ask::<Point>(&frame, &call).await? else { return Ok(None) };
    match visit.tab.frame_origin(&frame).await {
        Ok(origin) => Ok(Some(point.moved(origin.x, origin.y))),
        Err(Error::Refused(..)) => Ok(None),
        Err(error) => Err(error),
    }
}

impl Visit {
    /// Whether the page is covered, hidden or locked. See `obstacles.js`.
    pub async fn is_obstructed(&self) -> Result<bool, Error> {
        Ok(self.ask_top("isObstructed()").await? == Some(true))
    }
}

/// Whether an obstructed page stays so when a reader waits, and then presses what is in reach.
pub(crate) async fn stays_obstructed(visit: &Visit) -> Result<bool, Error> {
    const PATIENCE: u32 = 10_000;
    const MAX_TRIES: usize = 40;
    const MAX_PRESSES: usize = 10;
    visit.settle(PATIENCE).await?;
    let (mut open, mut presses) = (Vec::new(), 0);
    for _ in 0..MAX_TRIES {
        if !visit.is_obstructed().await? {
            return Ok(false);
        }
        let mut found = targets(visit, "").await?;
        found.retain(|(_, target)| matches!(target.kind, Kind::Control | Kind::Link) || target.handles(&["click"]));
        // The last is next: what the latest press has revealed, and buttons before links.
        found.reverse();
        found.sort_by_key(|(_, target)| target.kind != Kind::Link);
        open.extend(found);
        let Some((frame, target)) = open.pop().filter(|_| presses < MAX_PRESSES) else { break };
        let action = Move { frame, target: target.into(), gesture: Gesture::Click };
        if let Some(point) = aim(visit, &action).await? {
            visit.act(&action.gesture.steps(&action.target, point, visit.conditions().device)).await?;
            presses += 1;
        }
    }
    visit.is_obstructed().await
}

/// Aims at a lead, if need be by repeating what revealed it, from the last step that is in reach.
pub(crate) async fn reach(visit: &Visit, lead: &Lead) -> Result<Option<Point>, Error> {
    if let Some(point) = aim(visit, &lead.action).await? {
        return Ok(Some(point));
    }
    let mut first = lead.openers.len();
    for (at, opener) in lead.openers.iter().enumerate().rev() {
        if aim(visit, opener).await?.is_some() {
            first = at;
            break;
        }
    }
    for opener in &lead.openers[first..] {
        let Some(point) = aim(visit, opener).await? else { continue };
        visit.act(&opener.gesture.steps(&opener.target, point, visit.conditions().device)).await?;
    }
    if first == lead.openers.len() { Ok(None) } else { aim(visit, &lead.action).await }
}
