//! One file for each command. The comment on its `Arguments` is its help.

use crate::context::Context;
use crate::failure::Outcome;

mod check;
mod classify;
mod eval;
mod export;
mod forget;
mod import;
mod index;
mod info;
mod label;
mod ranking_options;
mod relocate;
mod search;
mod status;

#[derive(clap::Subcommand)]
pub enum Command {
    Index(index::Arguments),
    Info(info::Arguments),
    Search(search::Arguments),
    Classify(classify::Arguments),
    Label(label::Arguments),
    Eval(eval::Arguments),
    Import(import::Arguments),
    Export(export::Arguments),
    Status(status::Arguments),
    Check(check::Arguments),
    Forget(forget::Arguments),
    Relocate(relocate::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Index(arguments) => index::run(arguments, context),
            Self::Search(arguments) => search::run(arguments, context),
            Self::Classify(arguments) => classify::run(arguments, context),
            Self::Label(arguments) => label::run(arguments, context),
            Self::Eval(arguments) => eval::run(arguments, context),
            Self::Import(arguments) => import::run(arguments, context),
            Self::Export(arguments) => export::run(arguments, context),
            Self::Info(arguments) => info::run(arguments, context),
            Self::Status(arguments) => status::run(arguments, context),
            Self::Check(arguments) => check::run(arguments, context),
            Self::Forget(arguments) => forget::run(arguments, context),
            Self::Relocate(arguments) => relocate::run(arguments, context),
        }
    }
}
