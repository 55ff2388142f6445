//! Runs the readers that depend on third-party parsers in a child process.
//!
//! A thread cannot be stopped, nor a stack overflow caught. In a worker, a reader that crashes or
//! passes its limit on time or memory costs one file, and the next file gets a fresh worker.
//! A program opts in with [`register`]; until then every reader runs in the calling thread.

mod child;
mod parent;
mod watchdog;
mod wire;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use akin3d_mesh::Scene;
pub use child::serve;
use memchr::memmem;
pub use parent::ARGUMENT;
use parent::{Launcher, Worker};

use crate::{Error, Format, SideFiles};

static LAUNCHER: OnceLock<Launcher> = OnceLock::new();
/// There are never more workers than threads that have read at once.
static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

/// Says that `program`, given `arguments` and then [`ARGUMENT`], is a worker. The first call holds.
pub fn register(program: PathBuf, arguments: Vec<OsString>) {
    LAUNCHER.get_or_init(|| Launcher { program, arguments });
}

/// Ends the workers that are not reading. They would also end by themselves with this process.
pub fn stop_idle() {
    idle().clear();
}

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The scene as a worker reads it; `None` for a file that needs no worker, or if there is none.
pub(crate) fn read(
    format: Format,
    bytes: &[u8],
    side_files: &mut dyn SideFiles,
) -> Option<Result<Scene, Error>> {
    let launcher = LAUNCHER.get()?;
    let number = wire::FORMATS.iter().position(|&isolated| isolated == format)?;
    if format == Format::Gltf && !may_be_compressed(bytes) {
        return None;
    }
    let waiting = std::iter::from_fn(|| idle().pop()).find_map(Worker::if_usable);
    Some(waiting.map_or_else(|| Worker::start(launcher), Ok).and_then(|mut worker| {
        let scene = worker.read(number as u8, bytes, side_files);
        if !worker.spent {
            idle().push(worker);
        }
        scene
    }))
}

/// Whether a glTF file names Draco or meshopt, or spells some name with escapes.
fn may_be_compressed(bytes: &[u8]) -> bool {
    let signs = ["_draco_", "_meshopt_", r"\u005f", r"\u005F", r"\u006", r"\u007"];
    signs.iter().any(|sign| memmem::find(bytes, sign.as_bytes()).is_some())
}
