//! The man pages and the shells' completions, which are made from the flags.

use std::path::Path;

use anyhow::anyhow;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::flags::cli::Cli;
use crate::ui::terminal::say;

/// Without the commands that are hidden, which the generators would list.
fn public_command() -> clap::Command {
    let all = Cli::command();
    let [about, after] =
        [all.get_about(), all.get_after_help()].map(|text| text.cloned().unwrap_or_default());
    let shown = all
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .cloned();
    clap::Command::new("leanwarc")
        .version(env!("CARGO_PKG_VERSION"))
        .about(about)
        .after_help(after)
        .subcommand_required(true)
        .subcommands(shown)
}

pub fn completions(shell: Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut public_command(), "leanwarc", &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
}

pub fn man(dir: Option<&Path>) -> anyhow::Result<()> {
    let command = public_command().disable_help_subcommand(true);
    let mut page = Vec::new();
    if let Some(dir) = dir {
        let written =
            std::fs::create_dir_all(dir).and_then(|()| clap_mangen::generate_to(command, dir));
        return written.map_err(|cause| {
            anyhow!(
                "cannot write to {}: {cause}. Choose another folder with -o",
                dir.display()
            )
        });
    }
    clap_mangen::Man::new(command).render(&mut page)?;
    say(String::from_utf8_lossy(&page).trim_end());
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn all_commands(command: &clap::Command) -> Vec<clap::Command> {
        command
            .get_subcommands()
            .flat_map(all_commands)
            .chain([command.clone()])
            .collect()
    }

    fn manual() -> String {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let pages = root
            .join("docs")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .chain([root.join("README.md")]);
        let pages = pages.filter(|path| path.extension().is_some_and(|end| end == "md"));
        pages
            .map(|path| std::fs::read_to_string(path).unwrap())
            .collect()
    }

    #[test]
    fn the_manual_has_every_command_and_flag() {
        let manual = manual();
        let root = public_command();
        let words: BTreeSet<_> = manual
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .collect();
        let flags = all_commands(&root).into_iter().flat_map(|command| {
            Vec::from_iter(
                command
                    .get_arguments()
                    .filter_map(|arg| Some(format!("--{}", arg.get_long()?))),
            )
        });
        let mut lacking: BTreeSet<_> = flags
            .filter(|flag| !words.contains(flag.as_str()))
            .collect();
        lacking.extend(
            root.get_subcommands()
                .map(|command| format!("leanwarc {command}"))
                .filter(|call| !manual.contains(call)),
        );
        assert_eq!(lacking, BTreeSet::new());
    }

    #[test]
    fn each_link_in_the_manual_leads_to_a_heading_or_a_file() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase();
            words
                .replace(' ', "-")
                .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
        };
        let pages = root
            .join("docs")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let pages = pages.chain(["README.md", "ARCHITECTURE.md"].map(|name| root.join(name)));
        for page in pages.filter(|path| path.extension().is_some_and(|end| end == "md")) {
            let text = std::fs::read_to_string(&page).unwrap();
            let links = text
                .split("](")
                .skip(1)
                .filter_map(|rest| rest.split(')').next());
            for link in links.filter(|link| !link.starts_with("http")) {
                let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
                let target = if file.is_empty() {
                    page.clone()
                } else {
                    page.with_file_name(file)
                };
                let has_heading = || {
                    let text = std::fs::read_to_string(&target).unwrap();
                    text.lines()
                        .any(|line| line.starts_with('#') && anchor(line) == fragment)
                };
                assert!(
                    target.exists() && (fragment.is_empty() || has_heading()),
                    "{page:?}: {link}"
                );
            }
        }
    }

    #[test]
    fn each_command_has_an_example_and_all_examples_are_valid() {
        let mut text = manual();
        for command in public_command()
            .get_subcommands()
            .chain([&public_command()])
        {
            text += &format!(
                "\n{}",
                command
                    .get_after_help()
                    .unwrap_or_else(|| panic!("{command} has no example"))
            )
            .replace("Example:", " ");
        }
        let calls = text
            .lines()
            .filter(|line| line.starts_with("  ") && line.trim().starts_with("leanwarc "));
        let calls: Vec<_> = calls
            .filter(|line| !line.contains("--config") && !line.contains('$'))
            .collect();
        for call in &calls {
            let words = shlex::split(call)
                .unwrap()
                .into_iter()
                .take_while(|word| !["|", ">"].contains(&word.as_str()));
            Cli::command()
                .try_get_matches_from(words)
                .unwrap_or_else(|fault| panic!("{call}: {fault}"));
        }
        assert!(calls.len() > 40, "{calls:?}");
    }
}
