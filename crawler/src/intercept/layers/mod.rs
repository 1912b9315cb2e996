//! The layers that a visit may have. `server` has their order.

pub(super) mod block;
pub(super) mod cache;
pub(super) mod cookies;
pub(super) mod cors;
pub(super) mod delay;
pub(super) mod imports;
pub(super) mod navigation;
pub(super) mod pin;
pub(super) mod record;
pub(super) mod restrict;
pub(super) mod start;
pub(super) mod withhold;
