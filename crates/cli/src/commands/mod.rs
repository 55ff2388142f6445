//! One file for each command. The comment on its `Arguments` is its help.

use crate::context::Context;
use crate::failure::Outcome;

mod info;
mod status;

#[derive(clap::Subcommand)]
pub enum Command {
    Info(info::Arguments),
    Status(status::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Info(arguments) => info::run(arguments, context),
            Self::Status(arguments) => status::run(arguments, context),
        }
    }
}
