//! The exit codes.

/// How the program ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    CouldNotRun = 1,
    BadUsage = 2,
    SomeFailed = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn done(some_failed: bool) -> Self {
        if some_failed {
            Self::SomeFailed
        } else {
            Self::Done
        }
    }
}
