//! The client that pages are shown, whatever machine captures or replays them.

use serde::{Deserialize, Serialize};

/// The client's characteristics. The window's size is not among them: layout follows the reader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientProfile {
    /// `navigator.userAgent` and the `User-Agent` header.
    pub user_agent: String,
    /// Chrome's major version, for client hints.
    version: u32,
    /// `navigator.platform`.
    platform: String,
    /// `navigator.languages`.
    languages: Vec<String>,
    /// `navigator.hardwareConcurrency`.
    cores: u32,
    /// `navigator.deviceMemory`.
    memory_gb: u32,
    /// The screen's width and height.
    screen: (u32, u32),
    /// `devicePixelRatio`.
    pixel_ratio: u32,
}

impl ClientProfile {
    /// A Linux desktop with the version of `product`, such as `HeadlessChrome/156.0.1.2`. Pages
    /// choose their code by version, so it has to be that of the engine that runs them.
    pub fn for_browser(product: &str) -> Self {
        let version = product
            .split(['/', '.'])
            .nth(1)
            .and_then(|major| major.parse().ok())
            .unwrap_or(140);
        Self {
            user_agent: user_agent("X11; Linux x86_64", version, ""),
            version,
            platform: "Linux x86_64".into(),
            languages: vec!["en-US".into(), "en".into()],
            cores: 4,
            memory_gb: 8,
            screen: (1920, 1080),
            pixel_ratio: 1,
        }
    }

    /// The user agent of a phone with the same browser, for pages that are shown without pins.
    pub fn phone_user_agent(&self) -> String {
        user_agent("Linux; Android 10; K", self.version, "Mobile ")
    }
}

fn user_agent(system: &str, version: u32, form: &str) -> String {
    format!(
        "Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version}.0.0.0 {form}Safari/537.36"
    )
}
