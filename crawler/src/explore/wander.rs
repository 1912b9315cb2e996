//! Random input on what is in the window. It reaches the combinations that no plan lists.

use fastrand::Rng;
use leanwarc_browser::Input::{DoubleClick, Move, Press, RightClick, Type, Wheel};
use leanwarc_browser::{Error, Key, Point};

use crate::session::answers::{Spot, TargetKind};
use crate::session::gesture::{PAUSE, Step, fitting_text, press, pull};
use crate::session::visit::Visit;

const KEYS: [Key; 16] = [
    Key::Tab,
    Key::Tab,
    Key::Tab,
    Key::ShiftTab,
    Key::Enter,
    Key::Enter,
    Key::Escape,
    Key::Char(' '),
    Key::ArrowDown,
    Key::ArrowUp,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::Backspace,
    Key::PageDown,
    Key::Home,
    Key::End,
];

/// The next thing that a reader might do.
pub(crate) async fn random_step(visit: &Visit, random: &mut Rng) -> Result<Step, Error> {
    let device = visit.device;
    let spots = visit.probe().spots().await?;
    let anywhere = Point {
        x: f64::from(random.u32(0..device.width)),
        y: f64::from(random.u32(0..device.height)),
    };
    let controls: Vec<_> = spots
        .iter()
        .filter(|spot| spot.kind != TargetKind::Link)
        .collect();
    let spot = match random.u8(0..10) {
        0..6 => random.choice(controls).or_else(|| random.choice(&spots)),
        6..9 => random.choice(&spots),
        _ => None,
    };
    let at = spot.map_or(anywhere, |spot| spot.at);
    let key = Press(KEYS[random.usize(..KEYS.len())]);
    let mut signed = |size: i32| f64::from(random.i32(-size..size));
    let across = signed(300);
    let down = signed(600);
    let inputs = match (random.u8(0..100), spot) {
        (
            0..55,
            Some(Spot {
                kind: TargetKind::Text,
                input_type,
                ..
            }),
        ) => {
            let text = random
                .choice([fitting_text(input_type), "a", "de", "1 2"])
                .unwrap_or_default();
            vec![press(device, at), Type(text.into())]
        }
        (
            0..55,
            Some(Spot {
                kind: TargetKind::Choice,
                ..
            }),
        ) => {
            vec![press(device, at), Press(Key::Escape), Press(Key::ArrowDown)]
        }
        (0..48, _) => vec![press(device, at)],
        (48..55, _) => vec![Move(at)],
        (55..78, _) => vec![key],
        (78..92, _) => vec![Wheel(anywhere, 0.0, down * 1.5 + 150.0)],
        // A finger that lets go sends the page gliding, for a time that no second visit would
        // match.
        (92..96, _) if !device.touch => vec![pull(device, at, across, down / 4.0)],
        (92..99, _) => vec![DoubleClick(at)],
        _ => vec![RightClick(at)],
    };
    Ok(Step::new(
        inputs,
        random.choice([20, 120, 400, PAUSE]).unwrap_or(PAUSE),
    ))
}
