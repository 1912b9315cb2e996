//! Writes the archive: what is final while pages are being visited, and the rest when all is
//! decided.

pub(crate) mod additions;
pub(crate) mod alter;
pub(crate) mod archive;
pub(crate) mod dedupe;
pub(crate) mod draft;
pub(crate) mod drafts;
pub(crate) mod external;
pub(crate) mod forms;
pub(crate) mod markers;
pub(crate) mod pins;
pub(crate) mod provenance;
pub(crate) mod recover;
pub(crate) mod remainder;
pub(crate) mod rewrite;
pub(crate) mod series;
pub(crate) mod sink;
pub(crate) mod stream;
pub(crate) mod weigher;
