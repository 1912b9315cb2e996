//! Names that earlier releases had. Nothing else in the workspace uses them.
#![allow(missing_docs)]

#[deprecated = "use `TabReuseKey`"]
pub type Kin = crate::TabReuseKey;
