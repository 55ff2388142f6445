//! The options that every command takes.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use akin3d_library::{IfMissing, Library};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::output::{self, Text};

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Context {
    /// The library: a file or a postgres:// address [default: library.db in akin3d's data folder]
    #[arg(long, global = true, env = "AKIN3D_DB", hide_env_values = true, value_name = "LIBRARY")]
    db: Option<PathBuf>,
    /// Whether `db` is from the command line and not from the environment.
    #[arg(skip)]
    pub db_is_typed: bool,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub json: bool,
    /// Say what is going on, on standard error; -vv names each file that is read
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    pub verbose: u8,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// The option of every command that writes files.
#[derive(clap::Args)]
pub struct Replacing {
    /// Replace files that are not this command's earlier output, but never a model or a library
    #[arg(long)]
    pub force: bool,
}

impl Context {
    pub fn limit_threads(&self) {
        if let Some(threads) = self.threads {
            // This fails only inside a program that already has its pool, which then stands.
            let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
        }
    }

    /// The library that `--db` names.
    pub fn typed_db(&self) -> Option<&Path> {
        self.db.as_deref().filter(|_| self.db_is_typed)
    }

    /// The library, which must exist.
    pub fn library(&self) -> Outcome<Library> {
        self.open(IfMissing::Fail)
    }

    pub fn open(&self, if_missing: IfMissing) -> Outcome<Library> {
        let location = self.db.clone().or_else(default_location).ok_or_else(|| {
            Failure::Usage("this user has no data folder; name a library with --db".into())
        })?;
        Ok(Library::open(&location, if_missing)?)
    }

    /// Prints a command's result: as JSON if that was asked for, and otherwise through `as_text`.
    pub fn print<T: Serialize>(
        &self,
        result: &T,
        as_text: impl FnOnce(&mut Text, &T) -> io::Result<()>,
    ) -> Outcome {
        let printed =
            if self.json { output::json(result) } else { output::text(|out| as_text(out, result)) };
        finish_printing(printed)
    }
}

/// The library that is used where none is named, if this user has a data folder.
pub fn default_location() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("akin3d").join("library.db"))
}

pub fn finish_printing(printed: io::Result<()>) -> Outcome {
    match printed {
        // The reader, such as `head`, has seen all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed.map_err(Failure::Output),
    }
}
