//! Each command: it turns its flags into calls to the crates, and prints the outcome.

pub(crate) mod archive;
pub(crate) mod audit;
pub(crate) mod cluster;
mod cluster_pack;
pub(crate) mod cluster_stages;
mod convert;
pub(crate) mod demo;
pub(crate) mod dispatch;
pub(crate) mod doctor;
pub(crate) mod estimate;
pub(crate) mod evaluate;
pub(crate) mod explain;
mod filters;
pub mod login;
pub(crate) mod manual;
mod pack;
pub(crate) mod replay;
pub(crate) mod restore;
pub(crate) mod slurm;
pub(crate) mod verify;
