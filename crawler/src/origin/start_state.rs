//! The cookies and the storage that a document is given before its first script.

use serde::{Deserialize, Serialize};

/// Cookies and entries of storage, as names and values. A cookie's value may end in its attributes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StartState {
    pub cookies: Vec<(String, String)>,
    pub local: Vec<(String, String)>,
    pub session: Vec<(String, String)>,
}

impl StartState {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Leaves only what is new or has changed since `earlier`.
    pub fn since(mut self, earlier: &Self) -> Self {
        self.cookies.retain(|pair| !earlier.cookies.contains(pair));
        self.local.retain(|pair| !earlier.local.contains(pair));
        self.session.retain(|pair| !earlier.session.contains(pair));
        self
    }

    /// Adds `later`, whose values prevail.
    pub fn extend(&mut self, later: Self) {
        self.cookies.extend(later.cookies);
        self.local.extend(later.local);
        self.session.extend(later.session);
    }

    /// A script element that sets all of it, and then removes itself.
    pub fn tag(&self) -> Option<String> {
        if self.is_empty() {
            return None;
        }
        let json = serde_json::json!([self.cookies, self.local, self.session]).to_string();
        // Escaped, the values read the same in any charset, and cannot end the element.
        let escaped = json.encode_utf16().map(|unit| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() && !b"<>&".contains(&byte) => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        });
        Some(format!(
            "<script>document.currentScript.remove(); {}.forEach(function (pairs, area) {{ \
             for (const [name, value] of pairs) try {{ \
             if (area) (area - 1 ? sessionStorage : localStorage).setItem(name, value); \
             else document.cookie = name + '=' + value + (value.includes(';') ? '' : '; path=/'); }} catch {{}} }})</script>",
            escaped.collect::<String>()
        ))
    }
}
