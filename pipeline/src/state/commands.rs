//! Brings the commands and the settings that earlier releases have stored up to date.

use std::collections::BTreeMap;

/// Replaces the flags that are gone. What pruned with the level `safe` does not prune.
pub(crate) fn migrate_command(command: &mut Vec<String>) {
    let mut words = std::mem::take(command).into_iter().peekable();
    while let Some(mut word) = words.next() {
        let is_gone = |value: &String| {
            matches!(
                (word.as_str(), value.as_str()),
                ("--prune", "safe") | ("--explore", "quick")
            )
        };
        if let Some(value) = words.next_if(is_gone) {
            word = format!("{word}={value}");
        }
        match word.as_str() {
            "--shared-collection" | "--explore=quick" => {}
            "--prune=safe" => command.push("--no-prune".into()),
            _ => command.push(word),
        }
    }
}

/// The same for the settings that followed from those flags.
pub(crate) fn migrate_settings(settings: &mut BTreeMap<String, String>) {
    for (name, old, new) in [("pruning", "safe", "off"), ("exploring", "quick", "full")] {
        if let Some(value) = settings.get_mut(name).filter(|value| *value == old) {
            *value = new.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_that_are_gone_are_replaced_in_either_spelling() {
        for (stored, expect) in [
            ("crawl --prune=safe --explore=quick a", "crawl --no-prune a"),
            (
                "reduce --explore quick --shared-collection --prune safe",
                "reduce --no-prune",
            ),
            ("reduce --prune max safe", "reduce --prune max safe"),
        ] {
            let mut command = stored.split(' ').map(Into::into).collect();
            migrate_command(&mut command);
            assert_eq!(command.join(" "), expect);
        }
    }
}
