//! Real mouse, keyboard and touch input. Pages see it as trusted.

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventType, DispatchMouseEventParams, DispatchMouseEventType,
    DispatchTouchEventParams, DispatchTouchEventType, MouseButton, TouchPoint,
};
use chromiumoxide_types::{Command, Method, MethodId};
use futures_util::future::join_all;
use serde::Serialize;

use crate::error::Error;
use crate::options::Point;
use crate::tab::Tab;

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

enum Event {
    Mouse(DispatchMouseEventParams),
    Touch(DispatchTouchEventParams),
    Lift,
    Key(DispatchKeyEventParams),
}

/// `buttons` has a bit for each button that is down after the event, and `count` is the number of
/// the click.
fn mouse(
    kind: DispatchMouseEventType,
    at: Point,
    button: MouseButton,
    buttons: i64,
    count: i64,
) -> Event {
    Event::Mouse(DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(buttons),
        click_count: Some(count),
        ..DispatchMouseEventParams::new(kind, at.x, at.y)
    })
}

fn touch(kind: DispatchTouchEventType, at: Point) -> Event {
    Event::Touch(DispatchTouchEventParams::new(
        kind,
        vec![TouchPoint::new(at.x, at.y)],
    ))
}

/// Ends a touch. That takes an empty list of points, which the generated type would leave out.
#[derive(Serialize)]
#[serde(tag = "type", rename = "touchEnd")]
struct LiftParams {
    #[serde(rename = "touchPoints")]
    points: [TouchPoint; 0],
}

impl Method for LiftParams {
    fn identifier(&self) -> MethodId {
        DispatchTouchEventParams::IDENTIFIER.into()
    }
}

impl Command for LiftParams {
    type Response = <DispatchTouchEventParams as Command>::Response;
}

fn key_stroke(key: Key) -> [Event; 2] {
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
    let event = |kind: DispatchKeyEventType, text: &str| {
        Event::Key(DispatchKeyEventParams {
            key: Some(name.clone()),
            code: Some(code.clone()),
            windows_virtual_key_code: Some(number.into()),
            modifiers: Some(modifiers.into()),
            text: Some(text.into()),
            ..DispatchKeyEventParams::new(kind)
        })
    };
    let down = if text.is_empty() {
        DispatchKeyEventType::RawKeyDown
    } else {
        DispatchKeyEventType::KeyDown
    };
    [event(down, text), event(DispatchKeyEventType::KeyUp, "")]
}

impl Input {
    /// The events, in batches that are sent without waiting. The browser holds a lone move back
    /// until the next frame, and merges moves that are sent together.
    fn batches(&self) -> Vec<Vec<Event>> {
        use DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased, MouseWheel};
        use DispatchTouchEventType::{TouchMove, TouchStart};

        let hover = |at| mouse(MouseMoved, at, MouseButton::None, 0, 0);
        let press = |at, count| mouse(MousePressed, at, MouseButton::Left, 1, count);
        let release = |at, count| mouse(MouseReleased, at, MouseButton::Left, 0, count);
        let path = |from: Point, to: Point| {
            [0.2, 0.6, 1.0].map(|part| from.moved((to.x - from.x) * part, (to.y - from.y) * part))
        };
        match *self {
            Self::Move(at) => vec![vec![hover(at)]],
            Self::Click(at) => vec![vec![hover(at), press(at, 1), release(at, 1)]],
            Self::DoubleClick(at) => vec![vec![
                hover(at),
                press(at, 1),
                release(at, 1),
                press(at, 2),
                release(at, 2),
            ]],
            Self::RightClick(at) => {
                vec![vec![
                    hover(at),
                    mouse(MousePressed, at, MouseButton::Right, 2, 1),
                    mouse(MouseReleased, at, MouseButton::Right, 0, 1),
                ]]
            }
            Self::Drag(from, to) => {
                let moves =
                    path(from, to).map(|at| vec![mouse(MouseMoved, at, MouseButton::Left, 1, 0)]);
                [vec![hover(from), press(from, 1)]]
                    .into_iter()
                    .chain(moves)
                    .chain([vec![release(to, 1)]])
                    .collect()
            }
            Self::Wheel(at, x, y) => {
                let wheel = DispatchMouseEventParams {
                    delta_x: Some(x),
                    delta_y: Some(y),
                    ..DispatchMouseEventParams::new(MouseWheel, at.x, at.y)
                };
                vec![vec![hover(at), Event::Mouse(wheel)]]
            }
            Self::Tap(at) => vec![vec![touch(TouchStart, at)], vec![Event::Lift]],
            Self::Swipe(from, to) => {
                let moves = path(from, to).map(|at| vec![touch(TouchMove, at)]);
                [vec![touch(TouchStart, from)]]
                    .into_iter()
                    .chain(moves)
                    .chain([vec![Event::Lift]])
                    .collect()
            }
            Self::Press(key) => vec![key_stroke(key).into()],
            Self::Type(ref text) => text
                .chars()
                .map(|c| key_stroke(Key::Char(c)).into())
                .collect(),
        }
    }
}

impl Tab {
    async fn dispatch(&self, event: Event) -> Result<(), Error> {
        match event {
            Event::Mouse(command) => self.call(command).await.map(drop),
            Event::Touch(command) => self.call(command).await.map(drop),
            Event::Lift => self.call(LiftParams { points: [] }).await.map(drop),
            Event::Key(command) => self.call(command).await.map(drop),
        }
    }

    /// Performs `inputs`, and returns when the page's handlers have run.
    pub async fn perform(&self, inputs: &[Input]) -> Result<(), Error> {
        let mut batches = Vec::<Vec<Event>>::new();
        for batch in inputs.iter().flat_map(Input::batches) {
            // Keys keep their order among themselves, and sent together they cost one frame.
            match batches.last_mut() {
                Some(last) if matches!((&last[0], &batch[0]), (Event::Key(_), Event::Key(_))) => {
                    last.extend(batch)
                }
                _ => batches.push(batch),
            }
        }
        for batch in batches {
            for outcome in join_all(batch.into_iter().map(|event| self.dispatch(event))).await {
                match outcome {
                    // Input outside the window, or for a frame that has just gone.
                    Ok(()) | Err(Error::Refused(..)) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
    }
}
