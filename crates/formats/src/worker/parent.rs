//! The parent's handle to one worker process.

use std::ffi::OsString;
use std::io::{self, BufReader, BufWriter, Read};
use std::path::PathBuf;
use std::process::{self, Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use akin3d_mesh::Scene;

use super::wire;
use crate::{Error, SideFiles};

/// After a file this large a worker is ended, which gives its memory back to the system.
const LARGE_FILE: usize = 8 << 20;

/// The last argument with which a worker is started. The program must then call [`serve`](super::serve).
pub const ARGUMENT: &str = "--reader-process";

/// The command line that starts a worker.
pub struct Launcher {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

pub struct Worker {
    process: Child,
    requests: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    /// The process that started it. A forked copy of that process must leave it alone.
    owner: u32,
    /// Whether it has ended or grown large, and so must not be reused.
    pub spent: bool,
}

impl Worker {
    pub fn start(launcher: &Launcher) -> Result<Self, Error> {
        let failed = |cause: String| {
            let program = launcher.program.display();
            Error::Io(io::Error::other(format!(
                "the reader process {program} did not start: {cause}"
            )))
        };
        let mut command = Command::new(&launcher.program);
        command.args(&launcher.arguments).arg(ARGUMENT).env("RUST_BACKTRACE", "0");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Ctrl-C must reach only the parent, or a sound file would be blamed for a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn().map_err(|cause| failed(cause.to_string()))?;
        let mut worker = Self {
            requests: BufWriter::new(process.stdin.take().expect("it was piped")),
            replies: BufReader::new(process.stdout.take().expect("it was piped")),
            process,
            owner: process::id(),
            spent: false,
        };
        let mut handshake = [0; wire::HANDSHAKE.len()];
        match worker.replies.read_exact(&mut handshake) {
            Ok(()) if handshake == wire::HANDSHAKE => Ok(worker),
            Ok(()) => Err(failed("it is another version; start this program again".into())),
            Err(_) => Err(failed(worker.end()?.1)),
        }
    }

    /// The worker, unless it has died while idle or belongs to another process.
    pub fn if_usable(mut self) -> Option<Self> {
        (self.owner == process::id() && matches!(self.process.try_wait(), Ok(None))).then_some(self)
    }

    pub fn read(
        &mut self,
        format: u8,
        bytes: &[u8],
        side_files: &mut dyn SideFiles,
    ) -> Result<Scene, Error> {
        self.request(format, bytes, side_files).unwrap_or_else(|broken| {
            let (status, last_line) = self.end()?;
            Err(match status.code() {
                Some(wire::OVER_LIMIT) => Error::InWorker { reason: last_line, transient: true },
                _ if broken.kind() == io::ErrorKind::OutOfMemory => Error::Io(broken),
                _ if broken.kind() == io::ErrorKind::InvalidData => {
                    Error::ReaderCrashed("its result made no sense".into())
                }
                // Neither of these says anything about the file, so it is worth another try.
                _ if was_killed(status) => Error::Io(io::Error::other(
                    "the reader process was killed, perhaps for want of memory; try again",
                )),
                _ if last_line.starts_with("memory allocation") => {
                    Error::Io(io::Error::other(format!(
                        "the reader ran out of memory ({last_line}); give it more and try again"
                    )))
                }
                _ => Error::ReaderCrashed(last_line),
            })
        })
    }

    /// The outer error is the pipe's, the inner one the file's.
    fn request(
        &mut self,
        format: u8,
        bytes: &[u8],
        side_files: &mut dyn SideFiles,
    ) -> io::Result<Result<Scene, Error>> {
        let mut sent = bytes.len();
        wire::send(&mut self.requests, format, bytes)?;
        loop {
            self.spent = sent > LARGE_FILE;
            match wire::get(&mut self.replies)? {
                wire::SCENE => return wire::get_scene(&mut self.replies).map(Ok),
                kind @ (wire::REFUSED | wire::REFUSED_TRANSIENT) => {
                    let reason = wire::get_text(&mut self.replies)?;
                    return Ok(Err(Error::InWorker { reason, transient: kind != wire::REFUSED }));
                }
                wire::WANTED => {
                    let (kind, answer) = match side_files.read(&wire::get_text(&mut self.replies)?)
                    {
                        Ok(content) => (wire::SIDE_FILE, content),
                        Err(Error::SideFile { cause, .. }) => (wire::NO_SIDE_FILE, cause.into()),
                        Err(other) => (wire::NO_SIDE_FILE, other.to_string().into()),
                    };
                    sent += answer.len();
                    wire::send(&mut self.requests, kind, &answer)?;
                }
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
    }

    /// Kills the worker if it still runs, and returns its status and its last line of standard error.
    fn end(&mut self) -> io::Result<(ExitStatus, String)> {
        self.spent = true;
        self.process.kill()?;
        let status = self.process.wait()?;
        let mut said = Vec::new();
        if let Some(mut errors) = self.process.stderr.take() {
            errors.read_to_end(&mut said)?;
        }
        let said = String::from_utf8_lossy(&said);
        let last = said.lines().rfind(|line| !line.is_empty() && !line.starts_with("note:"));
        Ok((status, last.map_or_else(|| status.to_string(), String::from)))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.owner == process::id() {
            // Nothing more can be done about a process that will not end.
            let _ = self.end();
        }
    }
}

/// Whether a signal that comes only from outside ended the process.
#[cfg(unix)]
fn was_killed(status: ExitStatus) -> bool {
    const HANGUP_INTERRUPT_KILL_TERMINATE: [i32; 4] = [1, 2, 9, 15];
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    signal.is_some_and(|signal| HANGUP_INTERRUPT_KILL_TERMINATE.contains(&signal))
}

#[cfg(not(unix))]
fn was_killed(_: ExitStatus) -> bool {
    false
}
