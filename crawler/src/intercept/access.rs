//! Which requests of a visit may go to the live site.

use crate::context::options::NetworkAccess;

#[derive(Default)]
pub(crate) struct Access {
    pub granted: NetworkAccess,
    pub is_loaded: bool,
    /// Set while the page gets the input that the user has asked for. It may then send what it may
    /// while it loads.
    pub follows_user: bool,
    /// Set while the page is scrolled. What that causes is a read, as a request at load is.
    pub is_scrolling: bool,
    /// Set once nothing more may be sent to the site.
    pub is_offline: bool,
}

impl Access {
    pub fn may_send(&self, method: &str) -> bool {
        let needed = match method {
            "GET" | "HEAD" => NetworkAccess::Safe,
            _ if self.is_loaded && !self.follows_user && !self.is_scrolling => NetworkAccess::Any,
            _ => NetworkAccess::AnyAtLoad,
        };
        !self.is_offline && self.granted >= needed
    }
}

#[cfg(test)]
mod tests {
    use super::NetworkAccess::*;
    use super::*;

    #[test]
    fn a_post_goes_out_only_at_load_for_the_user_or_if_all_may() {
        for (granted, state, expect) in [
            (Recorded, "", ""),
            (Safe, "user", "GET HEAD"),
            (AnyAtLoad, "", "GET HEAD POST"),
            (AnyAtLoad, "loaded", "GET HEAD"),
            (AnyAtLoad, "loaded user", "GET HEAD POST"),
            (Any, "loaded", "GET HEAD POST"),
            (Any, "user offline", ""),
        ] {
            let access = Access {
                is_scrolling: false,
                granted,
                is_loaded: state.contains("loaded"),
                follows_user: state.contains("user"),
                is_offline: state.contains("offline"),
            };
            let mut sent = vec!["GET", "HEAD", "POST"];
            sent.retain(|method| access.may_send(method));
            assert_eq!(sent.join(" "), expect, "{granted:?} {state}");
        }
    }
}
