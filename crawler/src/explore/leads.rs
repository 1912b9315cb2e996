//! What is left to try on a page, and in which order.
//!
//! Each control is *due*: exploring has not come to the end until it has been tried. Controls count
//! as the same only if they have the same code as handlers, and several of them in a row have run
//! nothing new. Further gestures, and elements that only look usable, are tried while they find code.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use leanwarc_browser::Device;

use crate::explore::delegation::Delegation;
use crate::explore::moves::Move;
use crate::session::answers::Target;
use crate::session::gesture::Gesture;

const MAX_DEPTH: usize = 6;
const REPEATED_LINKS: usize = 6;
/// If so many links of one kind have run new code, each of the others may lead to code of its own too.
const SEVERAL_ROUTES: u32 = 3;
/// So many controls of one group in a row have to find nothing before the rest count as the same: for
/// a click, for a click on a link, and for other gestures.
const ROW_PATIENCE: [u32; 3] = [8, 4, 1];
/// How many guesses of one gesture in a row may find nothing before they stop: cheap ones, and
/// others.
const CLICK_PATIENCE: u32 = 8;
const GESTURE_PATIENCE: u32 = 2;
/// How often one element gets one gesture for nothing, in whatever states it goes through.
const ELEMENT_PATIENCE: u32 = 2;
/// After this many gestures with no new code, only elements and kinds that are wholly new are
/// tried, and no guess at what may follow a click.
const STALE: u32 = 8;

#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub action: Move,
    /// What was done to reveal the element, from the page as it loads.
    pub openers: Vec<Move>,
    /// Whether it is a first try of a control.
    pub is_due: bool,
    /// Whether only its look, or what worked elsewhere, suggests that the element answers it.
    is_guess: bool,
    /// Whether it repeats a click, which may bring more content or run other code by now.
    pub is_again: bool,
}

/// What came of a lead.
pub(crate) struct Outcome {
    pub ran_new_code: bool,
    pub brought_content: bool,
    pub changed_page: bool,
    pub revealed: Vec<(usize, Target)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Tries in a row that found nothing.
    barren: u32,
    /// Tries that ran new code.
    fruitful: u32,
    /// Whether the page reacts at all.
    answers: bool,
    /// Whether it has yet to be tried on this device.
    is_owed_retry: bool,
    /// Tries in this load that could not reach their element.
    missed: u32,
    /// Second clicks in a row that brought no further content.
    vain_repeats: u32,
}

#[derive(Default)]
pub(crate) struct Leads {
    device: Device,
    /// The last is next, so what an action reveals is tried while it is still open.
    open: Vec<Lead>,
    /// The same for links, which come after all else.
    links: Vec<Lead>,
    /// A click on each link that a router may handle.
    routed: Vec<Lead>,
    pub delegation: Delegation,
    /// Whether the links have to wait.
    pub defers_links: bool,
    /// The due leads that were out of reach in this load.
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
    /// Whether a due lead has been tried since the last fresh load was asked for.
    has_got_on: bool,
}

impl Lead {
    fn again(self) -> Self {
        Self {
            is_due: false,
            is_again: true,
            ..self
        }
    }
}

/// How many kinds of control exploring would have to try among `targets`.
pub(crate) fn kinds_among(targets: Vec<(usize, Target)>) -> u32 {
    let mut leads = Leads::default();
    leads.add(targets, &[]);
    leads.due_kinds()
}

impl Leads {
    /// Starts over if `device` is another. What the page answered to before gets one more try.
    pub fn use_device(&mut self, device: Device) {
        if std::mem::replace(&mut self.device, device) == device {
            return;
        }
        self.open.clear();
        self.links.clear();
        self.closed_off.clear();
        self.listed.clear();
        self.barren_elements.clear();
        self.since_new_code = 0;
        for ((_, gesture), tally) in &mut self.tallies {
            tally.is_owed_retry =
                tally.answers && matches!(gesture, Gesture::Click | Gesture::Drag | Gesture::Type);
            tally.missed = 0;
        }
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
                let action = Move {
                    frame,
                    target: Arc::clone(&target),
                    gesture,
                };
                Lead {
                    is_due: !action.is_guess()
                        || (gesture == Gesture::Click && target.may_be_routed()),
                    is_guess: action.is_guess(),
                    is_again: false,
                    action,
                    openers: openers.into(),
                }
            };
            first.extend((target.input_type == "submit").then(|| lead(Gesture::Rush)));
            if target.is_routed() || target.may_be_routed() {
                self.routed.push(lead(Gesture::Click));
            }
            let list = if target.leaves {
                &mut self.links
            } else {
                &mut self.open
            };
            list.extend(
                Gesture::first_for(&target, self.device)
                    .into_iter()
                    .rev()
                    .map(lead),
            );
        }
        self.open.extend(first);
        self.open.append(&mut self.reopened);
        self.groups.len() > known
    }

    /// Puts another click on a few routed links next. A link to the page itself goes first, since a
    /// router that cannot go on may stop the whole page.
    pub fn repeat_links(&mut self) {
        let mut links = std::mem::take(&mut self.routed);
        links.retain(|lead| self.delegation.routes(&lead.action.target));
        links.sort_by_key(|lead| !lead.action.target.is_to_itself);
        let mut paths = HashSet::new();
        links.retain(|lead| paths.insert(lead.action.element()));
        links.truncate(REPEATED_LINKS);
        self.open.extend(links.into_iter().rev().map(Lead::again));
    }

    fn tally(&self, action: &Move) -> Tally {
        self.tallies
            .get(&action.kind())
            .copied()
            .unwrap_or_default()
    }

    /// Whether a lead that was due when it was found still is.
    fn is_due(&self, lead: &Lead) -> bool {
        let action = &lead.action;
        let [click, link, other] = ROW_PATIENCE;
        let tally = self.tally(action);
        let has_routes = self.delegation.routes(&action.target) && tally.fruitful >= SEVERAL_ROUTES;
        let patience = match action.gesture {
            Gesture::Click if has_routes => u32::MAX,
            _ if self.delegation.doubts(action) => self.delegation.has_tries_left().into(),
            Gesture::Click if action.target.leaves => link,
            Gesture::Click => click,
            _ => other,
        };
        lead.is_due
            && tally.barren < patience
            && !self.ever_tried.contains(&action.control())
            && !self.is_spent(action)
    }

    fn is_spent(&self, action: &Move) -> bool {
        self.barren_elements
            .get(&action.element())
            .is_some_and(|count| *count >= ELEMENT_PATIENCE)
    }

    /// How many kinds of control have yet to be tried. Each will take a step at least.
    pub fn due_kinds(&self) -> u32 {
        let due = self
            .open
            .iter()
            .chain(&self.links)
            .filter(|lead| self.is_due(lead) && !self.delegation.doubts(&lead.action));
        HashSet::<_>::from_iter(due.map(|lead| lead.action.kind())).len() as u32
    }

    fn is_worth_trying(
        &self,
        Lead {
            action, is_guess, ..
        }: &Lead,
    ) -> bool {
        let tally = self.tally(action);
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
        (tally.barren < kind_patience || tally.is_owed_retry)
            && (self.since_new_code < STALE || (is_novel() && !is_guessed_sequel))
            && !self.is_spent(action)
            && !(*is_guess
                && self
                    .barren_guesses
                    .get(&action.gesture)
                    .is_some_and(|count| *count >= guess_patience))
    }

    /// The next lead that is due, or that is worth trying if there `is_patience` for such.
    pub fn next(&mut self, is_patience: bool) -> Option<Lead> {
        loop {
            let links = &mut self.links;
            let mut lead = self
                .open
                .pop()
                .or_else(|| links.pop_if(|_| !self.defers_links))?;
            lead.is_due = self.is_due(&lead);
            let is_wanted =
                lead.is_due || lead.is_again || (is_patience && self.is_worth_trying(&lead));
            if !is_wanted {
                continue;
            }
            if self.tally(&lead.action).missed < 3 {
                return Some(lead);
            }
            self.missed(lead);
        }
    }

    /// Takes in what came of a lead. A click that brings content is made again at once, as on "next" or on
    /// "load more", and makes the controls that are like it worth trying.
    pub fn tried(&mut self, lead: Lead, outcome: Outcome) {
        let brought_content = outcome.brought_content;
        let again = lead.clone().again();
        let is_again = lead.is_again;
        if is_again {
            self.add(
                outcome.revealed,
                &[&lead.openers[..], &[lead.action]].concat(),
            );
        } else {
            self.judge(lead, outcome);
        }
        let tally = self.tallies.entry(again.action.kind()).or_default();
        if is_again {
            tally.vain_repeats = if brought_content {
                0
            } else {
                tally.vain_repeats + 1
            };
        }
        if brought_content {
            (tally.barren, self.since_new_code) = (0, 0);
            self.barren_guesses.remove(&Gesture::Click);
            self.open
                .extend((tally.vain_repeats < ELEMENT_PATIENCE).then_some(again));
        }
    }

    fn judge(&mut self, lead: Lead, outcome: Outcome) {
        let Lead {
            action,
            mut openers,
            is_guess,
            is_due,
            ..
        } = lead;
        self.has_got_on |= is_due;
        // A key handler may wait for another key, and change nothing until then.
        let takes_keys = action.gesture == Gesture::Submit && !action.target.types.is_empty();
        let answers = outcome.ran_new_code || outcome.changed_page || takes_keys;
        // On a page that always moves, any guess seems to have changed it.
        let has_sequels = if is_guess {
            outcome.ran_new_code
        } else {
            answers
        };
        let sequels = if has_sequels && !action.target.leaves {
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
                is_due: false,
                is_again: false,
                // Few widgets tell a fourth click from the second.
                is_guess: !(outcome.ran_new_code || takes_keys) || gesture == Gesture::Repeat,
            });
        }
        self.ever_tried
            .extend([action.kind(), action.element(), action.control()]);
        self.since_new_code = if outcome.ran_new_code {
            0
        } else {
            self.since_new_code + 1
        };
        openers.push(action.clone());
        let revealed_new_kind = self.add(outcome.revealed, &openers);
        let tally = self.tallies.entry(action.kind()).or_default();
        tally.answers |= answers;
        tally.fruitful += u32::from(outcome.ran_new_code);
        tally.is_owed_retry = false;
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
    pub fn missed(&mut self, lead: Lead) {
        if lead.is_again {
            return;
        }
        let Move { frame, target, .. } = &lead.action;
        self.listed
            .remove(&(*frame, target.path.clone(), target.group.clone()));
        self.tallies.entry(lead.action.kind()).or_default().missed += 1;
        if lead.is_due && !self.delegation.doubts(&lead.action) {
            self.closed_off.push(lead);
        }
    }

    /// Takes up the kinds of control that were out of reach, for a fresh load. False if there is none,
    /// or if the last such load has reached none of them: no reader can reach those either.
    pub fn reopen(&mut self, is_first: bool) -> bool {
        let mut leads = std::mem::take(&mut self.closed_off);
        self.tallies.values_mut().for_each(|tally| tally.missed = 0);
        leads.retain(|Lead { action, .. }| {
            let click = (action.target.group.clone(), Gesture::Click);
            let is_main = action.gesture == Gesture::Send || !self.ever_tried.contains(&click);
            is_main && !self.ever_tried.contains(&action.kind())
        });
        let has_got_on = std::mem::take(&mut self.has_got_on);
        // They come first, since using a tried element again would close them off again.
        leads.reverse();
        self.reopened = if is_first || has_got_on {
            leads
        } else {
            Vec::new()
        };
        !self.reopened.is_empty()
    }
}
