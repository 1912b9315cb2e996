//! The live web: our HTTP client, and the rules that it goes by.

pub(crate) mod addresses;
pub(crate) mod cache;
pub(crate) mod client;
pub(crate) mod cookie_files;
pub(crate) mod cookies;
pub(crate) mod credentials;
pub(crate) mod disk_space;
pub(crate) mod download;
pub(crate) mod hosts;
pub(crate) mod linked;
pub(crate) mod login;
pub(crate) mod masking;
pub(crate) mod network;
pub(crate) mod outgoing;
pub(crate) mod recorder;
pub(crate) mod repair;

pub(crate) mod storage_state;
pub(crate) mod transfer;
pub(crate) mod vault;
