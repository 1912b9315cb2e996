//! The exploring plan: the visits that a page gets, in order. `report.json` has what each has cost
//! and found.

use leanwarc_browser::Device;
use serde::{Deserialize, Serialize};

use self::Activity::{
    Fire, FireBroadly, FirstLinks, History, Hurry, Interrupt, Leave, Links, PageKeys, Resize,
    Return, Scroll, SwitchPreferences, Wait, Wander, Widgets,
};
use crate::context::finds::Finder;
use crate::context::shared::CrawlContext;

/// What sets a visit apart, other than its device. A page that cannot tell the difference does not
/// get that visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Circumstance {
    /// Nothing.
    Plain,
    /// The 404 for data that has no answer is in JSON, and not a page.
    JsonErrors,
    /// A fresh load for what earlier input has closed off, such as the other button of a dialog.
    ClosedOff,
    /// A fresh load for a page with a router. What that has fetched ahead expires within minutes, and
    /// a link runs other code until then.
    Routed,
    /// Input starts as soon as the page has loaded. Some code heeds a reader only for the first
    /// seconds, such as an intro that can be skipped.
    Early,
    /// Replay tools differ in which near misses they answer, in how they refuse, and in which of
    /// two captures they choose. This is the other way in each. Responses arrive in reverse order,
    /// and the reader has all the preferences that the page asks about.
    Contrary,
    /// The reader has one of those preferences alone, or one that the page has asked about since.
    Preferences,
    /// All requests for data fail.
    NoData,
    /// The scripts fail that running code asks for.
    NoLateScripts,
    /// As in ReplayWeb.page, the page gets the recording's cookies, and answers to any query.
    Guesses,
    /// The page gets the storage that was saved with it, and so may be that of a member.
    SavedStorage,
    /// Scripts and data arrive in the order of their requests, and may be fetched. A live page may
    /// ask for other things then, which the visit without pins must not fetch.
    InOrder,
    /// A replay tool has blocked the pins, and scripts and data arrive one by one before the
    /// document ends. The page's random numbers put the reader in any sample that it draws.
    Unpinned,
}

/// Something that a reader does with a loaded page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Scrolls to the end and back.
    Scroll,
    /// Presses the keys that need no focus, and turns the wheel.
    PageKeys,
    /// Tries each of the page's controls, and those that they reveal. Further gestures and mere guesses
    /// end once so many steps have found nothing.
    Widgets(u32),
    /// The same for links, which `Widgets` leaves for later if this follows. A router that cannot go on
    /// may stop the whole page.
    Links,
    /// Follows a few links that a router handles, whether or not they have been tried.
    FirstLinks,
    /// Goes back and forward in the history.
    History,
    /// Lets half an hour pass.
    Wait,
    /// Takes the window through the page's breakpoints, or turns a phone.
    Resize,
    /// Does random things, until so many have found nothing.
    Wander(u32),
    /// The same too fast for any animation to end, so that one interrupts another.
    Hurry(u32),
    /// Does random things in the three seconds that other visits let pass first. Each is followed by a
    /// key and a click, so that no moment lacks those.
    Interrupt,
    /// Changes the preferences of the visit while the page is open, and prints it.
    SwitchPreferences,
    /// Tells the page that its reader leaves.
    Leave,
    /// Gives each handler a made-up event.
    Fire,
    /// Also gives each kind of element the events that are listened for around it.
    FireBroadly,
    /// Loads the page again with what it has stored, if anything.
    Return,
}

/// One kind of visit.
pub(crate) struct PlanStep {
    pub name: &'static str,
    /// The desktop stands for the device that the caller has given.
    pub device: Device,
    pub circumstance: Circumstance,
    pub activities: &'static [Activity],
    /// What follows if the visit has run new code or a new script by then.
    pub if_fruitful: &'static [Activity],
}

/// A load that is of further interest only if it runs new code.
const GLANCE: PlanStep = PlanStep {
    name: "",
    device: Device::DESKTOP,
    circumstance: Circumstance::Plain,
    activities: &[Wait],
    if_fruitful: &[Scroll, Fire],
};

const ON_DESKTOP: &[Activity] = &[
    Scroll,
    PageKeys,
    Widgets(30),
    Wait,
    Resize,
    Hurry(10),
    Links,
    History,
    Leave,
    FireBroadly,
    Return,
];

pub(crate) const PLAN: [PlanStep; 15] = [
    PlanStep {
        name: "desktop",
        activities: ON_DESKTOP,
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        name: "desktop-afresh",
        circumstance: Circumstance::ClosedOff,
        activities: &[Widgets(4)],
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        name: "links",
        circumstance: Circumstance::Routed,
        activities: &[FirstLinks],
        if_fruitful: &[History],
        ..GLANCE
    },
    PlanStep {
        name: "early",
        circumstance: Circumstance::Early,
        activities: &[Interrupt],
        if_fruitful: &[Wait],
        ..GLANCE
    },
    PlanStep {
        name: "phone",
        device: Device::PHONE,
        circumstance: Circumstance::JsonErrors,
        activities: &[
            Scroll,
            Widgets(15),
            Wait,
            Resize,
            Links,
            Wander(10),
            Leave,
            Fire,
        ],
        if_fruitful: &[],
    },
    PlanStep {
        name: "phone-afresh",
        device: Device::PHONE,
        circumstance: Circumstance::ClosedOff,
        activities: &[Widgets(4)],
        if_fruitful: &[],
    },
    PlanStep {
        name: "narrow",
        device: Device::NARROW,
        circumstance: Circumstance::Contrary,
        activities: &[Scroll, Widgets(4), SwitchPreferences, Wait],
        if_fruitful: &[],
    },
    PlanStep {
        name: "preferences",
        circumstance: Circumstance::Preferences,
        activities: &[SwitchPreferences],
        ..GLANCE
    },
    PlanStep {
        name: "no-data",
        circumstance: Circumstance::NoData,
        activities: &[Fire],
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        name: "no-late-scripts",
        circumstance: Circumstance::NoLateScripts,
        activities: &[Fire],
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        name: "guesses",
        circumstance: Circumstance::Guesses,
        if_fruitful: &[Scroll, Widgets(10), Fire],
        ..GLANCE
    },
    PlanStep {
        name: "saved-storage",
        circumstance: Circumstance::SavedStorage,
        activities: ON_DESKTOP,
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        name: "saved-storage-on-phone",
        device: Device::PHONE,
        circumstance: Circumstance::SavedStorage,
        ..GLANCE
    },
    PlanStep {
        name: "in-order",
        circumstance: Circumstance::InOrder,
        ..GLANCE
    },
    PlanStep {
        name: "no-pins",
        device: Device::PHONE,
        circumstance: Circumstance::Unpinned,
        ..GLANCE
    },
];

/// What [`Effort::Once`] does in place of the plan.
pub(crate) const ONCE: [PlanStep; 3] = [
    PlanStep {
        activities: &[Scroll, Fire],
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        circumstance: Circumstance::Preferences,
        activities: &[Scroll, SwitchPreferences, Fire],
        if_fruitful: &[],
        ..GLANCE
    },
    PlanStep {
        circumstance: Circumstance::SavedStorage,
        activities: &[Scroll, Fire],
        if_fruitful: &[],
        ..GLANCE
    },
];

/// Stands for the visits that try only some features of a page, and for those of [`ONCE`].
pub(crate) const BRIEF: Finder = Finder::at(PLAN.len());

/// What a step of the plan has cost and found, on all pages of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepFigures {
    /// Its name.
    pub step: String,
    /// How often it has loaded a page.
    pub loads: u32,
    /// Its gestures and random steps.
    pub actions: u32,
    /// The CPU time of the browsers, if it has run and the system tells.
    pub cpu_seconds: Option<f64>,
    /// The length of the functions that it has run and that no other visit has, uncompressed.
    only_bytes: u64,
}

/// The figures of each step so far, in the order of the plan.
pub fn plan_figures(context: &CrawlContext) -> Vec<StepFigures> {
    let finds = context.finds.lock();
    let planned = PLAN.iter().enumerate();
    let all = planned
        .map(|(at, step)| (step.name, Finder::at(at)))
        .chain([("brief", BRIEF)]);
    all.map(|(step, finder)| {
        let spent = finds.spent_by(finder);
        StepFigures {
            step: step.into(),
            loads: spent.loads,
            actions: spent.actions,
            cpu_seconds: spent.cpu.map(|cpu| cpu.as_secs_f64()),
            only_bytes: finds.only_by(finder),
        }
    })
    .collect()
}
