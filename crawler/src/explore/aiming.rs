//! Finds the elements that a reader could use, and brings one under the pointer. See `targets.js`.

use leanwarc_browser::{Error, Point};

use crate::explore::leads::Lead;
use crate::explore::moves::Move;
use crate::session::answers::{Target, TargetKind};
use crate::session::gesture::{Gesture, PAUSE, dismissal};
use crate::session::visit::Visit;

/// Where to point for a move, after scrolling to it.
async fn aim(visit: &Visit, action: &Move) -> Result<Option<Point>, Error> {
    let Some(frame) = visit.tab.frames().into_iter().nth(action.frame) else {
        return Ok(None);
    };
    let Some(point) = visit.probe().aim(&frame, &action.target).await? else {
        return Ok(None);
    };
    match visit.tab.frame_origin(&frame).await {
        Ok(origin) => Ok(Some(point.moved(origin.x, origin.y))),
        Err(Error::Refused(..)) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Makes a move, unless its element is out of reach.
async fn try_move(visit: &Visit, action: &Move) -> Result<bool, Error> {
    let Some(point) = aim(visit, action).await? else {
        return Ok(false);
    };
    let steps = action.gesture.steps(&action.target, point, visit.device);
    visit.act(&steps).await.map(|_| true)
}

/// Whether an obstructed page stays so when a reader waits, and then presses what is in reach.
/// `found` are the targets that have been listed already, since a page tells of each only once.
pub(crate) async fn stays_obstructed(
    visit: &Visit,
    mut found: Vec<(usize, Target)>,
) -> Result<bool, Error> {
    const PATIENCE: u32 = 10_000;
    const MAX_TRIES: usize = 40;
    const MAX_PRESSES: usize = 10;
    visit.settle(PATIENCE).await?;
    let mut open = Vec::new();
    let mut presses = 0;
    for _ in 0..MAX_TRIES {
        if !visit.probe().is_obstructed().await? {
            return Ok(false);
        }
        found.extend(visit.probe().targets(None).await?);
        found.retain(|(_, target)| {
            matches!(target.kind, TargetKind::Control | TargetKind::Link)
                || target.handles(&["click"])
        });
        // The last is next: what the latest press has revealed, and buttons before links.
        found.reverse();
        found.sort_by_key(|(_, target)| target.kind != TargetKind::Link);
        open.append(&mut found);
        let (true, Some((frame, target))) = (presses < MAX_PRESSES, open.pop()) else {
            break;
        };
        let action = Move {
            frame,
            target: target.into(),
            gesture: Gesture::Click,
        };
        presses += usize::from(try_move(visit, &action).await?);
    }
    visit.probe().is_obstructed().await
}

/// If input has taken a single-page app to another route, returns to that of a lead. True if it has.
async fn return_for(visit: &Visit, lead: &Lead) -> Result<bool, Error> {
    let Move { frame, target, .. } = &lead.action;
    let has_returned = *frame == 0 && visit.probe().return_to(&target.route).await?;
    if has_returned {
        visit.settle(PAUSE).await?;
    }
    Ok(has_returned)
}

/// Aims at a lead: if need be on its own route, or by repeating what revealed it, from the last step
/// that is in reach.
async fn reach(visit: &Visit, lead: &Lead) -> Result<Option<Point>, Error> {
    if let Some(point) = aim(visit, &lead.action).await? {
        return Ok(Some(point));
    }
    if return_for(visit, lead).await?
        && let Some(point) = aim(visit, &lead.action).await?
    {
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
        try_move(visit, opener).await?;
    }
    if first == lead.openers.len() {
        Ok(None)
    } else {
        aim(visit, &lead.action).await
    }
}

/// Makes the gesture of a lead, and says whether that has changed a document. `None` if its element
/// is out of reach. While the page `may_be_covered` by what earlier input has opened, that is closed.
pub(crate) async fn try_lead(
    visit: &Visit,
    lead: &Lead,
    may_be_covered: &mut bool,
) -> Result<Option<bool>, Error> {
    let Move {
        frame,
        target,
        gesture,
    } = &lead.action;
    let mut point = reach(visit, lead).await?;
    if point.is_none() && std::mem::take(may_be_covered) {
        visit.act(&dismissal(visit.device)).await?;
        point = reach(visit, lead).await?;
    }
    let Some(frame) = visit.tab.frames().into_iter().nth(*frame) else {
        return Ok(None);
    };
    visit.before_input();
    if matches!(gesture, Gesture::Send | Gesture::Submit) && point.is_some() {
        visit.probe().fill_beside(&frame, target).await?;
        visit.settle(PAUSE).await?;
        point = aim(visit, &lead.action).await?;
    }
    let changed = match point {
        Some(point) => {
            visit
                .act(&gesture.steps(target, point, visit.device))
                .await?
        }
        // A reader may find it free at another moment.
        None if lead.is_due
            && *gesture == Gesture::Click
            && visit.probe().press_unseen(&frame, target).await? =>
        {
            visit.settle(PAUSE).await?
        }
        None => return Ok(None),
    };
    *may_be_covered = true;
    Ok(Some(changed))
}
