//! Turns a catalogue of services, in the form of `third-party-web`'s `entities.json`, into a list.

use serde::Deserialize;

/// Its other categories, such as `marketing` and `social`, also serve what pages show.
const CATEGORIES: [&str; 4] = ["ad", "analytics", "tag-manager", "consent-provider"];

#[derive(Deserialize)]
struct Entity {
    #[serde(default)]
    category: String,
    domains: Vec<String>,
}

fn is_host(name: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    name.contains('.') && name.split('.').all(is_label)
}

/// The rules, in Adblock Plus syntax, that block the scripts of a catalogue's ads, analytics, tag
/// managers and consent managers. None applies on the pages of its own service.
pub fn rules_of_catalogue(json: &[u8]) -> Result<String, serde_json::Error> {
    let entities: Vec<Entity> = serde_json::from_str(&encoding_rs::UTF_8.decode(json).0)?;
    let mut rules = String::new();
    for entity in entities
        .iter()
        .filter(|entity| CATEGORIES.contains(&&*entity.category))
    {
        let hosts = entity
            .domains
            .iter()
            .map(|domain| domain.trim_start_matches("*."));
        let hosts: Vec<_> = hosts.filter(|host| is_host(host)).collect();
        let own_pages = hosts.join("|~");
        for host in hosts {
            rules += &format!("||{host}^$script,third-party,domain=~{own_pages}\n");
        }
    }
    Ok(rules)
}
