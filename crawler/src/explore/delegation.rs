//! Finds out whether a page's router takes its links through a listener around them, as those of
//! VitePress, SvelteKit and Turbo do. Such links have no handler, and most listeners around a link
//! are for something else. So a few are tried, to see whether the page takes the click.

use crate::explore::moves::Move;
use crate::session::answers::Target;
use crate::session::gesture::Gesture;

/// So many links that the page leaves to the browser show that it has no such router.
const MOST_TRIES: u32 = 3;

#[derive(Default)]
pub(crate) struct Delegation {
    is_found: bool,
    vain_tries: u32,
}

impl Delegation {
    /// Whether `target` is a link that code is known to follow in place of the browser.
    pub fn routes(&self, target: &Target) -> bool {
        target.is_routed() || (self.is_found && target.may_be_routed())
    }

    /// Whether `action` clicks on what may be such a link, though none has been found to be.
    pub fn doubts(&self, action: &Move) -> bool {
        action.gesture == Gesture::Click && action.target.may_be_routed() && !self.is_found
    }

    pub fn has_tries_left(&self) -> bool {
        self.vain_tries < MOST_TRIES
    }

    /// Takes in whether the page has taken the click on a link in doubt.
    pub fn learn(&mut self, was_taken: bool) {
        self.is_found |= was_taken;
        self.vain_tries += u32::from(!was_taken);
    }
}
