//! Ends a command on Ctrl-C, or when it is asked to.

use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;

/// How long a command gets to come to a place where it waits.
const GRACE: Duration = Duration::from_secs(1);

/// Gives what `command` gives, or `None` if a signal came first. Dropping a command ends its
/// browsers.
///
/// A command that is computing is not dropped until it waits. If that takes too long, or at a
/// second signal, `give_up` is called to end the process.
pub async fn unless_interrupted<T>(
    command: impl Future<Output = T>,

    give_up: impl FnOnce() + Send + 'static,
) -> std::io::Result<Option<T>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let (tell, told) = oneshot::channel();
    let watcher = tokio::spawn(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        let _ = tell.send(());
        tokio::select! {
            () = tokio::time::sleep(GRACE) => {}
            _ = interrupt.recv() => {}
        }
        give_up();
    });
    let outcome = tokio::select! {
        biased;
        _ = told => None,
        outcome = command => Some(outcome),
    };
    watcher.abort();
    Ok(outcome)
}
