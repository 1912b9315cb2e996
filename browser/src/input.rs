//! Real mouse, keyboard and touch input. Pages see it as trusted.

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Error, Tab};

/// A place in the window, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Point {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

impl Point {
    /// This point, moved.
    #[must_use]
    pub fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }
}

/// A key, by its DOM name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the key of that name")]
pub enum Key {
    Enter,
    Escape,
    Tab,
    ShiftTab,
    Backspace,
    Delete,
    ArrowLeft,
    ArrowUp,
    ArrowRight,
    ArrowDown,
    PageUp,
    PageDown,
    Home,
    End,
    SelectAll,
    Char(char),
}

/// One thing that a reader does.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Moves the mouse.
    Move(Point),
    /// Moves the mouse and clicks.
    Click(Point),
    /// Clicks twice.
    DoubleClick(Point),
    /// Clicks with the right button.
    RightClick(Point),
    /// Drags with the mouse from one point to another.
    Drag(Point, Point),
    /// Turns the wheel by so many pixels across and down.
    Wheel(Point, f64, f64),
    /// Taps the screen.
    Tap(Point),
    /// Moves a finger from one point to another.
    Swipe(Point, Point),
    /// Presses and releases a key.
    Press(Key),
    /// Presses the key of each character.
    Type(String),
}

type Command = (&'static str, Value);

const KEY_EVENT: &str = "Input.dispatchKeyEvent";

fn mouse(kind: &str, at: Point, button: &str, buttons: u8, count: u8) -> Command {
    let event = json!({"type": kind, "x": at.x, "y": at.y, "button": button, "buttons": buttons, "clickCount": count});
    ("Input.dispatchMouseEvent", event)
}

fn touch(kind: &str, at: Option<Point>) -> Command {
    let points: Vec<_> = at.iter().map(|at| json!({"x": at.x, "y": at.y})).collect();
    ("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}))
}

fn key_stroke(key: Key) -> [Command; 2] {
    const CONTROL: u8 = 2;
    const SHIFT: u8 = 8;
    let named = |number: u32| (format!("{key:?}"), format!("{key:?}"), number, 0);
    let (name, code, number, modifiers) = match key {
        Key::Backspace => named(8),
        Key::Tab => named(9),
        Key::Enter => named(13),
        Key::Escape => named(27),
        Key::PageUp => named(33),
        Key::PageDown => named(34),
        Key::End => named(35),
        Key::Home => named(36),
        Key::ArrowLeft => named(37),
        Key::ArrowUp => named(38),
        Key::ArrowRight => named(39),
        Key::ArrowDown => named(40),
        Key::Delete => named(46),
        Key::ShiftTab => ("Tab".into(), "Tab".into(), 9, SHIFT),
        Key::SelectAll => ("a".into(), "KeyA".into(), 65, CONTROL),
        Key::Char(c) => {
            let upper = c.to_ascii_uppercase();
            let (code, number) = match c {
                ' ' => ("Space".into(), 32),
                '/' | '?' => ("Slash".into(), 191),
                '0'..='9' => (format!("Digit{c}"), c.into()),
                'a'..='z' | 'A'..='Z' => (format!("Key{upper}"), upper.into()),
                _ => ("Period".into(), 190),
            };
            (c.into(), code, number, if c == '?' { SHIFT } else { 0 })
        }
    };
    let text = match key {
        Key::Enter => "\r",
        Key::Char(_) => &name,
        _ => "",
    };
    let event = |kind: &str, text: &str| {
        let event = json!({"type": kind, "key": name, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers, "text": text});
        (KEY_EVENT, event)
    };
    [event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), event("keyUp", "")]
}

impl Input {
    /// The commands, in batches that are sent without waiting. The browser holds a lone move back
    /// until the next frame, and merges moves that are sent together.
    fn batches(&self) -> Vec<Vec<Command>> {
        let hover = |at| mouse("mouseMoved", at, "none", 0, 0);
        let press = |at, count| mouse("mousePressed", at, "left", 1, count);
        let release = |at, count| mouse("mouseReleased", at, "left", 0, count);
        let path = |from: Point, to: Point| {
            [0.2, 0.6, 1.0].map(|part| from.moved((to.x - from.x) * part, (to.y - from.y) * part))
        };
        match *self {
            Self::Move(at) => vec![vec![hover(at)]],
            Self::Click(at) => vec![vec![hover(at), press(at, 1), release(at, 1)]],
            Self::DoubleClick(at) => vec![vec![hover(at), press(at, 1), release(at, 1), press(at, 2), release(at, 2)]],
            Self::RightClick(at) => {
                vec![vec![
                    hover(at),
                    mouse("mousePressed", at, "right", 2, 1),
                    mouse("mouseReleased", at, "right", 0, 1),
                ]]
            }
            Self::Drag(from, to) => {
                let moves = path(from, to).map(|at| vec![mouse("mouseMoved", at, "left", 1, 0)]);
                [vec![hover(from), press(from, 1)]].into_iter().chain(moves).chain([vec![release(to, 1)]]).collect()
            }
            Self::Wheel(at, x, y) => {
                let wheel = json!({"type": "mouseWheel", "x": at.x, "y": at.y, "deltaX": x, "deltaY": y});
                vec![vec![hover(at), ("Input.dispatchMouseEvent", wheel)]]
            }
            Self::Tap(at) => vec![vec![touch("touchStart", Some(at))], vec![touch("touchEnd", None)]],
            Self::Swipe(from, to) => {
                let moves = path(from, to).map(|at| vec![touch("touchMove", Some(at))]);
                [vec![touch("touchStart", Some(from))]]
                    .into_iter()
                    .chain(moves)
                    .chain([vec![touch("touchEnd", None)]])
                    .collect()
            }
            Self::Press(key) => vec![key_stroke(key).into()],
            Self::Type(ref text) => text.chars().map(|c| key_stroke(Key::Char(c)).into()).collect(),
        }
    }
}

impl Tab {
    /// Performs `inputs`, and returns when the page's handlers have run.
    pub async fn perform(&self, inputs: &[Input]) -> Result<(), Error> {
        let mut batches = Vec::<Vec<Command>>::new();
        for batch in inputs.iter().flat_map(Input::batches) {
            // Keys keep their order among themselves, and sent together they cost one frame.
            match batches.last_mut() {
                Some(last) if last[0].0 == KEY_EVENT && batch[0].0 == KEY_EVENT => last.extend(batch),
                _ => batches.push(batch),
            }
        }
        for batch in batches {
            for outcome in join_all(batch.into_iter().map(|(method, params)| self.call(method, params))).await {
                match outcome {
                    // Input outside the window, or for a frame that has just gone.
                    Ok(_) | Err(Error::Refused(..)) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
    }
}
