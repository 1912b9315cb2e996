//! Why each function of the margin stays.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::coverage::ByteOffset;
use crate::parse::outline::Outline;

/// How a chain of names starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    /// At a function that waits for an event or a timer, and that no real input has reached.
    Handler,
    /// At a call in code that ran, which is in a branch that was not taken.
    Branch,
    /// At a function that code which ran has created or named, and that nothing has called.
    Callback,
}

/// A function as a person would look for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark {
    /// Where it starts in the original script.
    pub offset: ByteOffset,
    /// The names that it is stored under.
    pub names: Vec<String>,
}

impl Landmark {
    pub(crate) fn of(outline: &Outline, index: usize) -> Self {
        let function = &outline.functions[index];
        let names = function.known_as.iter().rev();
        let mut names: Vec<String> = names
            .map(|name| outline.names[*name as usize].text().into())
            .collect();
        names.dedup();
        Self {
            offset: function.whole.start,
            names,
        }
    }
}

/// The code that leads to a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Its script, if that is another.
    pub url: Option<String>,
    /// `None` for the code outside all functions.
    pub function: Option<Landmark>,
    /// The name that it uses. Without one, it creates the function.
    pub through: Option<String>,
}

/// The last link of the cheapest chain that leads to a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// The function that stays.
    pub function: Landmark,
    /// How the chain starts.
    pub ground: Ground,
    /// What the chain has left of the reach of its [`Margin`](crate::Margin).
    pub reach_left: u32,
    /// `None` for a handler, with which a chain starts.
    pub from: Option<Link>,
}

/// The reasons for the margin of one script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reasons(BTreeMap<ByteOffset, Reason>);

impl Reasons {
    /// Adds `more`. Of two reasons for one function, that with more reach left stays.
    pub fn extend(&mut self, more: impl IntoIterator<Item = Reason>) {
        for reason in more {
            let known = self.0.get(&reason.function.offset);
            if known.is_none_or(|known| reason.reach_left > known.reach_left) {
                self.0.insert(reason.function.offset, reason);
            }
        }
    }

    pub(crate) fn get(&self, offset: ByteOffset) -> Option<&Reason> {
        self.0.get(&offset)
    }
}
