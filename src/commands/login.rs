//! The command `login`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use leanwarc_browser::{Executable, LoginWindow};
use leanwarc_crawler::StorageState;
use tempfile::NamedTempFile;

use crate::flags::login::{LoginFlags, read_storage_state};
use crate::ui::terminal::say;

/// Ends when the user presses Enter. With no standard input, only closing the window ends a login.
async fn enter_pressed() {
    let (sender, pressed) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || {
        if matches!(std::io::stdin().read_line(&mut String::new()), Ok(1..)) {
            let _ = sender.send(());
        }
    });
    if pressed.await.is_err() {
        std::future::pending().await
    }
}

pub async fn execute(flags: LoginFlags) -> anyhow::Result<()> {
    let path = &flags.output;
    let name = path.display();
    ensure!(
        !path.exists() || read_storage_state(path).is_ok(),
        "{name} already exists and holds no login. Choose another file with -o"
    );
    let unwritable =
        |cause| anyhow::anyhow!("cannot write {name}: {cause}. Choose another place with -o");
    // Only its owner can read a temporary file. Making it first spares the user a login in vain.
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let mut file = NamedTempFile::new_in(folder.unwrap_or(".".as_ref())).map_err(unwritable)?;

    let executable = Executable::find_windowed(flags.browser.as_deref())?;
    let (proxy, agent) = (flags.proxy.as_deref(), flags.user_agent.as_deref());
    let window = LoginWindow::open(&executable, flags.url.as_str(), proxy, agent).await?;
    say("Sign in, and then press Enter here or close the browser.");
    let state: StorageState = serde_json::from_value(window.state_after(enter_pressed()).await)
        .context("the browser has given its cookies in an unknown form")?;
    let (cookies, entries) = state.counts();
    ensure!(
        cookies + entries > 0,
        "the browser holds no cookie and no storage, so nothing is saved. Sign in before you close it"
    );
    writeln!(file, "{:#}", serde_json::to_value(&state)?).map_err(unwritable)?;
    file.persist(path)
        .map_err(|fault| unwritable(fault.error))?;
    say(format!(
        "Saved in {name}: cookies {cookies}, entries of storage {entries}. Keep it as secret as a password.\n\
         Use it with leanwarc crawl --storage-state {name}"
    ));
    Ok(())
}
