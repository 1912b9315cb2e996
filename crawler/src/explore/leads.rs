//! What is left to try on a page, and in which order. Coverage leads: a kind of element is tried
//! for as long as it makes new code run or reveals new kinds.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use leanwarc_browser::Device;

use crate::session::answers::{Target, TargetKind};
use crate::session::gesture::Gesture;

const MAX_DEPTH: usize = 6;
/// How many guesses of one gesture in a row may find nothing before they stop: cheap ones, and
/// others.
const CLICK_PATIENCE: u32 = 12;
const GESTURE_PATIENCE: u32 = 2;
/// How often one element gets one gesture for nothing, in whatever states it goes through.
const ELEMENT_PATIENCE: u32 = 2;
/// After this many gestures with no new code, only elements and kinds that are wholly new are
/// tried, and no guess at what may follow a click.
const STALE: u32 = 8;
/// How many loads a lead may be out of reach in.
const MAX_MISSES: u32 = 2;

/// One gesture on one element.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    /// The element's frame, by its place among the tab's frames.
    pub frame: usize,
    pub target: Arc<Target>,
    pub gesture: Gesture,
}

#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub action: Move,
    /// What was done to reveal the element, from the page as it loads.
    pub openers: Vec<Move>,
    misses: u32,
    /// Whether only its look, or what worked elsewhere, suggests that the element answers it.
    is_guess: bool,
}

/// What came of a lead.
pub(crate) struct Outcome {
    pub ran_new_code: bool,
    pub changed_page: bool,
    pub revealed: Vec<(usize, Target)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Tries in a row that found nothing.
    barren: u32,
    /// Whether the page reacts at all.
    answers: bool,
    /// Tries in this load that could not reach their element.
    missed: u32,
}

#[derive(Default)]
pub(crate) struct Leads {
    device: Device,
    /// The last is next, so what an action reveals is tried while it is still open.
    open: Vec<Lead>,
    /// Out of reach in this load.
    closed_off: Vec<Lead>,
    /// Those that a fresh load is made for. They come before all else that it shows.
    reopened: Vec<Lead>,
    listed: HashSet<(usize, String, String)>,
    groups: HashSet<String>,
    tallies: HashMap<(String, Gesture), Tally>,
    barren_guesses: HashMap<Gesture, u32>,
    barren_elements: HashMap<(String, Gesture), u32>,
    /// The paths and the groups that have had each gesture, on any device.
    ever_tried: HashSet<(String, Gesture)>,
    since_new_code: u32,
}

impl Move {
    fn kind(&self) -> (String, Gesture) {
        (self.target.group.clone(), self.gesture)
    }

    fn element(&self) -> (String, Gesture) {
        (self.target.path.clone(), self.gesture)
    }

    fn is_guess(&self) -> bool {
        let target = &self.target;
        match self.gesture {
            Gesture::Click => {
                target.types.is_empty()
                    && matches!(target.kind, TargetKind::Link | TargetKind::Plain)
            }
            Gesture::DoubleClick => !target.handles(&["dblclick"]),
            Gesture::Drag => {
                !target.handles(&["dragstart", "touchstart", "pointerdown"])
                    && target.input_type != "range"
            }
            _ => false,
        }
    }
}

impl Leads {
    /// Starts over if `device` is another. What the page answered to before gets one more try.
    pub fn use_device(&mut self, device: Device) {
        if std::mem::replace(&mut self.device, device) == device {
            return;
        }
        self.open.clear();
        self.closed_off.clear();
        self.listed.clear();
        self.barren_elements.clear();
        self.since_new_code = 0;
        self.tallies.retain(|(_, gesture), tally| {
            !(tally.answers && matches!(gesture, Gesture::Click | Gesture::Drag | Gesture::Type))
        });
        self.tallies.values_mut().for_each(|tally| tally.missed = 0);
        self.barren_guesses
            .values_mut()
            .for_each(|count| *count /= 2);
    }

    /// Adds the targets that `openers` revealed. True if one is of a new kind.
    pub fn add(&mut self, mut targets: Vec<(usize, Target)>, openers: &[Move]) -> bool {
        targets.retain(|(frame, target)| {
            self.listed
                .insert((*frame, target.path.clone(), target.group.clone()))
        });
        // Of a row of alike elements, code treats the first and the last apart.
        let mut rows = HashMap::<_, Vec<_>>::new();
        targets
            .iter()
            .enumerate()
            .for_each(|(at, (_, target))| rows.entry(target.group.clone()).or_default().push(at));
        for row in rows.values().filter(|row| row.len() > 2) {
            targets.swap(row[1], row[row.len() - 1]);
        }
        let known = self.groups.len();
        self.groups.extend(rows.into_keys());
        let openers = &openers[openers.len().saturating_sub(MAX_DEPTH)..];
        let mut first = Vec::new();
        for (frame, target) in targets.into_iter().rev() {
            let target = Arc::new(target);
            let lead = |gesture| {
                let target = Arc::clone(&target);
                let action = Move {
                    frame,
                    target,
                    gesture,
                };
                Lead {
                    is_guess: action.is_guess(),
                    action,
                    openers: openers.into(),
                    misses: 0,
                }
            };
            first.extend((target.input_type == "submit").then(|| lead(Gesture::Rush)));
            let gestures = Gesture::first_for(&target, self.device);
            self.open.extend(gestures.into_iter().rev().map(lead));
        }
        self.open.extend(first);
        self.open.append(&mut self.reopened);
        self.groups.len() > known
    }

    fn is_worth_trying(
        &self,
        Lead {
            action, is_guess, ..
        }: &Lead,
    ) -> bool {
        let tally = self
            .tallies
            .get(&action.kind())
            .copied()
            .unwrap_or_default();
        let is_click = action.gesture == Gesture::Click;
        let kind_patience = if is_click && tally.answers { 3 } else { 1 };
        let guess_patience = match action.gesture {
            Gesture::Click => CLICK_PATIENCE,
            Gesture::DoubleClick => CLICK_PATIENCE / 2,
            Gesture::Drag => 2 * GESTURE_PATIENCE,
            _ => GESTURE_PATIENCE,
        };
        let is_guessed_sequel = *is_guess && Gesture::Click.sequels().contains(&action.gesture);
        let is_novel = || {
            !self.ever_tried.contains(&action.kind())
                && !self.ever_tried.contains(&action.element())
        };
        tally.barren < kind_patience
            && (self.since_new_code < STALE || (is_novel() && !is_guessed_sequel))
            && self
                .barren_elements
                .get(&action.element())
                .is_none_or(|count| *count < ELEMENT_PATIENCE)
            && !(*is_guess
                && self
                    .barren_guesses
                    .get(&action.gesture)
                    .is_some_and(|count| *count >= guess_patience))
    }

    /// Drops the leads at the front that are no longer worth trying. True if one is left.
    pub fn has_next(&mut self) -> bool {
        while let Some(lead) = self.open.pop() {
            if !self.is_worth_trying(&lead) {
                continue;
            }
            let tally = self.tallies.get(&lead.action.kind());
            if tally.is_none_or(|tally| tally.missed < 3) {
                self.open.push(lead);
                return true;
            }
            self.missed(lead);
        }
        false
    }

    pub fn next(&mut self) -> Option<Lead> {
        self.open.pop()
    }

    /// Drops the leads that the allowance has not lasted for.
    pub fn give_up(&mut self) {
        self.open.clear();
    }

    pub fn tried(&mut self, lead: Lead, outcome: Outcome) {
        let Lead {
            action,
            mut openers,
            is_guess,
            ..
        } = lead;
        // A key handler may wait for another key, and change nothing until then.
        let takes_keys = action.gesture == Gesture::Submit && !action.target.types.is_empty();
        let answers = outcome.ran_new_code || outcome.changed_page || takes_keys;
        let sequels = if answers {
            action.gesture.sequels()
        } else {
            &[]
        };
        for &gesture in sequels.iter().rev() {
            let action = Move {
                gesture,
                ..action.clone()
            };
            self.open.push(Lead {
                action,
                openers: openers.clone(),
                misses: 0,
                // Few widgets tell a fourth click from the second.
                is_guess: !(outcome.ran_new_code || takes_keys) || gesture == Gesture::Repeat,
            });
        }
        self.ever_tried.extend([action.kind(), action.element()]);
        self.since_new_code = if outcome.ran_new_code {
            0
        } else {
            self.since_new_code + 1
        };
        openers.push(action.clone());
        let revealed_new_kind = self.add(outcome.revealed, &openers);
        let tally = self.tallies.entry(action.kind()).or_default();
        tally.answers |= answers;
        tally.barren = if outcome.ran_new_code || revealed_new_kind {
            0
        } else {
            tally.barren + 1
        };
        let guesses = self.barren_guesses.entry(action.gesture).or_default();
        match (is_guess, outcome.ran_new_code) {
            (true, true) => *guesses = 0,
            (true, false) => *guesses += 1,
            (false, _) => {}
        }
        // An element that has changed the page may have more to show, and is tried until it has
        // not.
        let is_spent =
            !outcome.ran_new_code && (!revealed_new_kind || action.gesture != Gesture::Click);
        *self.barren_elements.entry(action.element()).or_default() += u32::from(is_spent);
    }

    /// Puts aside a lead whose element is out of reach. A later action may reveal it anew.
    pub fn missed(&mut self, mut lead: Lead) {
        let Move { frame, target, .. } = &lead.action;
        self.listed
            .remove(&(*frame, target.path.clone(), target.group.clone()));
        self.tallies.entry(lead.action.kind()).or_default().missed += 1;
        lead.misses += 1;
        if lead.misses <= MAX_MISSES {
            self.closed_off.push(lead);
        }
    }

    /// Takes up what was out of reach, for a fresh load. False if nothing is worth one: only an
    /// untried kind of element is, and not as a guess.
    pub fn reopen(&mut self) -> bool {
        let mut leads = std::mem::take(&mut self.closed_off);
        leads.retain(|lead| self.is_worth_trying(lead));
        self.tallies.values_mut().for_each(|tally| tally.missed = 0);
        let is_untried = |Lead {
                              action, is_guess, ..
                          }: &Lead| {
            let click = (action.target.group.clone(), Gesture::Click);
            !is_guess
                && !self.ever_tried.contains(&action.kind())
                && !self.ever_tried.contains(&click)
        };
        // Those come first, since using a tried element again would close them off again.
        leads.sort_by_key(|lead| !is_untried(lead));
        let is_worth_a_load = leads.first().is_some_and(is_untried);
        if is_worth_a_load {
            self.reopened = leads.into_iter().rev().collect();
        }
        is_worth_a_load
    }
}
