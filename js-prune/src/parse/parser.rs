//! Runs swc, in a child process where it matters: deep nesting overflows its stack, which aborts
//! the process, and some shapes of code take it far more than linear time, or a hundred times their
//! size in memory.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use swc_common::BytePos;
use swc_common::input::StringInput;
use swc_ecma_ast::Program;
use swc_ecma_parser::{EsSyntax, Syntax};

use crate::parse::declarations::declarations;
use crate::parse::gaps::gaps_and_shape;
use crate::parse::outline::{Goal, Outline};
use crate::parse::outliner;
use crate::parse::positions::START;
use crate::source::Source;

const MAX_SCRIPT_BYTES: usize = 64 << 20;
const STACK_BYTES: usize = 128 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_MEMORY_KIB: u64 = 2 << 20;

/// Why a script has to stay whole.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Refusal {
    /// The parser found an error, even one that it could recover from.
    #[error("it does not parse: {0}")]
    Syntax(String),
    /// It is past the size limit.
    #[error("it is larger than 64 MiB")]
    TooLarge,
    /// The parser's process died.
    #[error("it is nested too deeply to parse")]
    TooDeep,
    /// The parser ran out of time.
    #[error("it takes more than 10 s to parse")]
    TooSlow,
    /// The parser ran out of memory.
    #[error("it takes more than 2 GiB of memory to parse")]
    TooDense,
    /// The parser's process could not be started.
    #[error("the parser could not be run: {0}")]
    NoParser(String),
    /// The browser and the parser disagree on where a function is.
    #[error("the browser ran a function at byte {0} that the parser does not see")]
    Mismatch(u32),
    /// The result was not what the cuts should have given.
    #[error("the pruned form failed its check: {0}")]
    Unsound(String),
}

/// Where parsing happens.
#[derive(Clone, Debug, Default)]
pub enum Parser {
    /// On the calling thread. For trusted source only.
    #[default]
    InProcess,
    /// In a process of its own for each script.
    Child {
        /// A program that calls [`serve_parser`] when given `args`.
        program: PathBuf,
        /// Its arguments.
        args: Vec<OsString>,
    },
}

impl Parser {
    /// Parses a script.
    pub fn outline(&self, source: &Source, goal: Goal) -> Result<Outline, Refusal> {
        if source.bytes().len() > MAX_SCRIPT_BYTES {
            return Err(Refusal::TooLarge);
        }
        let mut outline = match self {
            Self::InProcess => parse(source.text(), goal),
            Self::Child { program, args } => {
                ask(Command::new(program).args(args), source.text(), goal).unwrap_or_else(|cause| {
                    Err(Refusal::NoParser(format!("{}: {cause}", program.display())))
                })
            }
        }?;
        outline.count_in_bytes(source);
        Ok(outline)
    }
}

fn ask(command: &mut Command, text: &str, goal: Goal) -> io::Result<Result<Outline, Refusal>> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // The child reads all of its input before it writes, so neither side can block the other.
    let sent = child.stdin.take().map(|mut input| {
        input.write_all(&[u8::from(goal == Goal::Module)])?;
        input.write_all(text.as_bytes())
    });
    let output = child.wait_with_output()?;
    sent.transpose()?;
    Ok(serde_json::from_slice(&output.stdout).unwrap_or(Err(Refusal::TooDeep)))
}

/// The child's side of [`Parser::Child`]: parses standard input and answers on standard output.
/// The process must exit afterwards, since a parse that ran into a limit is still running.
pub fn serve_parser() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let goal = if input.starts_with('\u{1}') {
        Goal::Module
    } else {
        Goal::Script
    };
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || {
        sender
            .send(parse(input.get(1..).unwrap_or_default(), goal))
            .is_ok()
    })?;
    let started = Instant::now();
    let answer = loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(answer) => break answer,
            Err(RecvTimeoutError::Disconnected) => {
                break Err(Refusal::Syntax("the parser gave up".into()));
            }
            Err(RecvTimeoutError::Timeout) if started.elapsed() > TIME_LIMIT => {
                break Err(Refusal::TooSlow);
            }
            Err(RecvTimeoutError::Timeout) if resident_kib() > Some(MAX_MEMORY_KIB) => {
                break Err(Refusal::TooDense);
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    };
    io::stdout().write_all(&serde_json::to_vec(&answer)?)?;
    io::stdout().flush()
}

/// Watched and not capped with `setrlimit`: a failed allocation aborts, and could not be told from
/// deep nesting.
#[cfg(target_os = "linux")]
fn resident_kib() -> Option<u64> {
    procfs::process::Process::myself()
        .ok()?
        .status()
        .ok()?
        .vmrss
}

#[cfg(not(target_os = "linux"))]
fn resident_kib() -> Option<u64> {
    None
}

fn parse(text: &str, goal: Goal) -> Result<Outline, Refusal> {
    let syntax = Syntax::Es(EsSyntax {
        import_attributes: true,
        explicit_resource_management: true,
        ..EsSyntax::default()
    });
    let input = StringInput::new(text, START, BytePos(START.0 + text.len() as u32));
    let mut parser = swc_ecma_parser::Parser::new(syntax, input, None);
    let parsed = match goal {
        Goal::Script => parser.parse_script().map(Program::Script),
        Goal::Module => parser.parse_module().map(Program::Module),
    };
    match (parsed, parser.take_errors().into_iter().next()) {
        (Ok(mut program), None) => {
            let outline = outliner::outline(&program, goal);
            let declarations = declarations(&mut program);
            let (gaps, shape) = gaps_and_shape(program, text);
            Ok(Outline {
                declarations,
                gaps,
                shape,
                ..outline
            })
        }
        (Err(error), _) | (_, Some(error)) => Err(Refusal::Syntax(error.kind().msg().into_owned())),
    }
}
