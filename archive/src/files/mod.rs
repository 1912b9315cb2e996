//! Files as bytes: unpacking them within limits, heads, journals, and writing them whole.

pub(crate) mod dictionary;
pub(crate) mod head;
pub(crate) mod journal;
pub(crate) mod layout;
pub(crate) mod limits;
pub(crate) mod ranges;
pub(crate) mod stamp;
pub(crate) mod tape;
pub(crate) mod unpacking;
pub(crate) mod version;
pub(crate) mod whole;
