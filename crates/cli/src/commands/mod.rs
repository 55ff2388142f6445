//! One file for each command. The comment on its `Arguments` is its help.

use crate::context::Context;
use crate::failure::Outcome;

mod check;
mod forget;
mod index;
mod info;
mod relocate;
mod status;

#[derive(clap::Subcommand)]
pub enum Command {
    Index(index::Arguments),
    Info(info::Arguments),
    Status(status::Arguments),
    Check(check::Arguments),
    Forget(forget::Arguments),
    Relocate(relocate::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Index(arguments) => index::run(arguments, context),
            Self::Info(arguments) => info::run(arguments, context),
            Self::Status(arguments) => status::run(arguments, context),
            Self::Check(arguments) => check::run(arguments, context),
            Self::Forget(arguments) => forget::run(arguments, context),
            Self::Relocate(arguments) => relocate::run(arguments, context),
        }
    }
}
