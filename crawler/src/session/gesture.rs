//! The ways in which a reader uses one element, as sequences of real input.

use std::hash::Hash;

use leanwarc_browser::Input::{
    self, Click, DoubleClick, Drag, Move, Press, RightClick, Swipe, Tap, Type, Wheel,
};
use leanwarc_browser::Key::{self, *};
use leanwarc_browser::{Device, Point};

use crate::session::answers::{Target, TargetKind};

/// Some input, and the virtual milliseconds that pass after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub(crate) inputs: Vec<Input>,
    pub(crate) pause: u32,
}

/// Long enough for animations, delays and debounced handlers.
pub(crate) const PAUSE: u32 = 1200;
/// Short enough to interrupt them.
const HASTE: u32 = 40;

impl Step {
    pub(crate) fn new(inputs: impl Into<Vec<Input>>, pause: u32) -> Self {
        Self {
            inputs: inputs.into(),
            pause,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gesture {
    Hover,
    Click,
    /// Clicks several times, faster than an animation and then slowly.
    Repeat,
    /// Opens it and leaves: by a click elsewhere, and by Escape.
    Dismiss,
    /// Works it with the keyboard.
    Keys,
    DoubleClick,
    RightClick,
    /// Enters a field, leaves it as it is, and comes back with three quick presses, which select its text.
    Skip,
    /// Submits a form before anything is filled in.
    Rush,
    /// Presses a button once the fields beside it have valid values.
    Send,
    /// Types, and stays to see suggestions.
    Type,
    /// Types and presses Enter.
    Submit,
    /// Types, corrects and empties it, and presses Enter.
    Clear,
    /// Types and leaves by Escape.
    Cancel,
    /// Types and leaves by Tab.
    Leave,
    Choose,
    Drag,
    Wheel,
}

pub(crate) fn press(device: Device, at: Point) -> Input {
    if device.touch { Tap(at) } else { Click(at) }
}

pub(crate) fn pull(device: Device, from: Point, x: f64, y: f64) -> Input {
    let to = from.moved(x, y);
    let to = Point {
        x: to.x.clamp(1.0, f64::from(device.width - 1)),
        y: to.y.clamp(1.0, f64::from(device.height - 1)),
    };
    if device.touch {
        Swipe(from, to)
    } else {
        Drag(from, to)
    }
}

/// Text that a field of this type accepts.
pub(crate) fn fitting_text(input_type: &str) -> &'static str {
    match input_type {
        "email" => "reader@example.org",
        "url" => "https://example.org/",
        "number" | "tel" => "12",
        "date" | "time" | "month" | "week" | "datetime-local" => "01012020",
        _ => "test",
    }
}

fn keys(keys: &[Key]) -> Vec<Input> {
    keys.iter().copied().map(Press).collect()
}

/// Closes what is open, if it can be closed.
pub(crate) fn dismissal(device: Device) -> Vec<Step> {
    vec![Step::new(
        [Press(Escape), press(device, edge(device))],
        PAUSE,
    )]
}

fn edge(device: Device) -> Point {
    Point {
        x: f64::from(device.width - 3),
        y: f64::from(device.height) * 0.7,
    }
}

/// The keys that a reader presses with nothing in focus, and the wheel.
pub(crate) fn page_keys(device: Device) -> Vec<Step> {
    let middle = Point {
        x: f64::from(device.width / 2),
        y: f64::from(device.height / 2),
    };
    // Keys that undo each other are in different steps, so that a frame sees each of them work.
    let groups: [&[Key]; 8] = [
        &[ArrowDown, ArrowRight],
        &[ArrowRight, Char(' ')],
        &[ArrowUp, ArrowLeft],
        &[PageDown, End],
        &[PageUp, Home],
        &[Escape, Enter, Char('?')],
        &[Escape, Char('/')],
        &[Escape],
    ];
    let mut steps: Vec<_> = groups.map(|group| Step::new(keys(group), 400)).into();
    steps.extend([300.0, -300.0].map(|y| Step::new([Wheel(middle, 0.0, y)], PAUSE)));
    steps.extend(
        [
            keys(&[Tab; 12]),
            keys(&[Tab; 30]),
            keys(&[ShiftTab; 6]),
            keys(&[Escape, Home]),
        ]
        .map(|inputs| Step::new(inputs, 400)),
    );
    steps
}

impl Gesture {
    /// What to try on a target that has just been found, in order.
    pub fn first_for(target: &Target, device: Device) -> Vec<Self> {
        let pointer = [
            "mousedown",
            "mousemove",
            "pointerdown",
            "pointermove",
            "touchstart",
            "touchmove",
            "dragstart",
        ];
        let hovers = target.handles(&[
            "mouseover",
            "mouseenter",
            "pointerover",
            "pointerenter",
            "mousemove",
        ]);
        let mut gestures = match target.kind {
            TargetKind::Text => vec![Self::Skip, Self::Type, Self::Submit],
            TargetKind::Choice => vec![Self::Choose],
            _ if hovers && !device.touch => vec![Self::Hover, Self::Click],
            _ => vec![Self::Click],
        };
        let is_field = matches!(target.kind, TargetKind::Text | TargetKind::Choice);
        let optional = [
            (Self::Send, target.sends_form),
            (
                Self::Keys,
                !is_field && target.handles(&["keydown", "keyup", "keypress"]),
            ),
            (
                Self::DoubleClick,
                target.handles(&["dblclick"]) || (target.inherits("dblclick") && !device.touch),
            ),
            (Self::RightClick, target.handles(&["contextmenu"])),
            (
                Self::Drag,
                !is_field && (target.handles(&pointer) || target.input_type == "range"),
            ),
            (
                Self::Wheel,
                target.kind == TargetKind::Pane
                    || target.handles(&["wheel", "mousewheel", "scroll"]),
            ),
        ];
        gestures.extend(
            optional
                .into_iter()
                .filter(|(_, applies)| *applies)
                .map(|(gesture, _)| gesture),
        );
        gestures
    }

    /// What to try next on a target that answered this gesture.
    pub fn sequels(self) -> &'static [Self] {
        match self {
            Self::Click => &[Self::Dismiss, Self::Keys, Self::Repeat],
            Self::Submit => &[Self::Clear, Self::Cancel, Self::Leave],
            _ => &[],
        }
    }

    pub fn steps(self, target: &Target, at: Point, device: Device) -> Vec<Step> {
        let press = press(device, at);
        let pressed = |pause| Step::new([press.clone()], pause);
        let typed = |text: &str, pause| Step::new([press.clone(), Type(text.into())], pause);
        let keyed = |pressed: &[Key], pause| Step::new(keys(pressed), pause);
        let text = fitting_text(&target.input_type);
        match self {
            Self::Hover => vec![
                Step::new([Move(at)], HASTE),
                Step::new([Move(at.moved(1.0, 0.0))], PAUSE),
            ],
            Self::Click | Self::Rush | Self::Send => vec![pressed(PAUSE)],
            Self::Skip => vec![
                Step::new([press.clone(), Press(Tab)], PAUSE),
                pressed(HASTE),
                pressed(HASTE),
                pressed(PAUSE),
            ],
            Self::Repeat => [HASTE, PAUSE, PAUSE, PAUSE].map(pressed).into(),
            // It may be open or closed by now, so each way out is tried after a press of its own.
            Self::Dismiss => {
                let outside = Step::new([self::press(device, edge(device))], PAUSE);
                vec![
                    outside.clone(),
                    pressed(PAUSE),
                    keyed(&[Escape], PAUSE),
                    pressed(PAUSE),
                    outside,
                ]
            }
            Self::Keys => vec![
                Step::new([press.clone(), Press(Char(' '))], PAUSE),
                keyed(&[Enter], PAUSE),
                keyed(
                    &[
                        ArrowDown,
                        ArrowUp,
                        ArrowRight,
                        ArrowLeft,
                        End,
                        Home,
                        Char('a'),
                    ],
                    PAUSE,
                ),
                keyed(
                    &[ShiftTab, Tab, Tab, Tab, ArrowDown, ShiftTab, Escape],
                    PAUSE,
                ),
            ],
            Self::DoubleClick => vec![Step::new([DoubleClick(at)], PAUSE)],
            Self::RightClick => vec![Step::new([RightClick(at)], PAUSE)],
            Self::Type => {
                vec![
                    typed("e", PAUSE),
                    Step::new([Type("n".into())], HASTE),
                    Step::new([Type("t".into())], PAUSE),
                ]
            }
            Self::Submit => vec![
                Step::new([press.clone(), Press(SelectAll), Type(text.into())], PAUSE),
                keyed(&[Enter], PAUSE),
                typed("a b", PAUSE),
                keyed(&[ArrowDown, ArrowDown, ArrowUp, Enter], PAUSE),
            ],
            Self::Clear => vec![
                typed("x1", HASTE),
                keyed(&[Backspace, ArrowLeft, SelectAll, Delete], PAUSE),
                keyed(&[Enter], PAUSE),
            ],
            Self::Cancel => vec![typed(text, PAUSE), keyed(&[Escape], PAUSE)],
            Self::Leave => vec![typed(text, HASTE), keyed(&[Tab], PAUSE)],
            // The list of a `<select>` is a window of its own; closed, it takes arrow keys.
            Self::Choose => vec![
                pressed(HASTE),
                keyed(&[Escape, ArrowDown], PAUSE),
                keyed(&[End], PAUSE),
                keyed(&[Home, Tab], PAUSE),
            ],
            Self::Drag => {
                let pulls = [(-200.0, 0.0), (200.0, 5.0), (-12.0, 0.0), (5.0, 120.0)];
                pulls
                    .map(|(x, y)| Step::new([pull(device, at, x, y)], PAUSE))
                    .into()
            }
            Self::Wheel => {
                let turns = [(0.0, 200.0), (300.0, 0.0), (0.0, 5000.0), (-300.0, -5000.0)];
                turns
                    .map(|(x, y)| Step::new([Wheel(at, x, y)], PAUSE))
                    .into()
            }
        }
    }
}
