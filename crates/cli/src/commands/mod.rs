//! One file for each command. The comment on its `Arguments` is its help.

use crate::context::Context;
use crate::failure::Outcome;

mod check;
mod classify;
mod cleanup;
mod compare;
mod completions;
mod copy;
mod demo;
mod diff;
mod duplicates;
mod eval;
mod export;
mod exports;
mod forget;
mod import;
mod index;
mod info;
mod label;
mod man;
mod not_duplicate;
mod ranking_options;
mod relocate;
mod search;
mod serve;
mod status;
mod where_used;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Arguments),
    Index(index::Arguments),
    Info(info::Arguments),
    Search(search::Arguments),
    Classify(classify::Arguments),
    Serve(serve::Arguments),
    Label(label::Arguments),
    Eval(eval::Arguments),
    Import(import::Arguments),
    Export(export::Arguments),
    Compare(compare::Arguments),
    Diff(diff::Arguments),
    Duplicates(duplicates::Arguments),
    NotDuplicate(not_duplicate::Arguments),
    Cleanup(cleanup::Arguments),
    WhereUsed(where_used::Arguments),
    Status(status::Arguments),
    Check(check::Arguments),
    Forget(forget::Arguments),
    Relocate(relocate::Arguments),
    Copy(copy::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

impl Command {
    /// `program` gives the whole command line, for the commands that describe it.
    pub fn run(self, context: &Context, program: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Demo(arguments) => demo::run(arguments, context),
            Self::Index(arguments) => index::run(arguments, context),
            Self::Search(arguments) => search::run(arguments, context),
            Self::Classify(arguments) => classify::run(arguments, context),
            Self::Serve(arguments) => serve::run(arguments, context),
            Self::Label(arguments) => label::run(arguments, context),
            Self::Eval(arguments) => eval::run(arguments, context),
            Self::Import(arguments) => import::run(arguments, context),
            Self::Export(arguments) => export::run(arguments, context),
            Self::Info(arguments) => info::run(arguments, context),
            Self::Compare(arguments) => compare::run(arguments, context),
            Self::Diff(arguments) => diff::run(arguments, context),
            Self::Duplicates(arguments) => duplicates::run(arguments, context),
            Self::NotDuplicate(arguments) => not_duplicate::run(arguments, context),
            Self::Cleanup(arguments) => cleanup::run(arguments, context),
            Self::WhereUsed(arguments) => where_used::run(arguments, context),
            Self::Status(arguments) => status::run(arguments, context),
            Self::Check(arguments) => check::run(arguments, context),
            Self::Forget(arguments) => forget::run(arguments, context),
            Self::Relocate(arguments) => relocate::run(arguments, context),
            Self::Copy(arguments) => copy::run(arguments, context),
            Self::Completions(arguments) => completions::run(arguments, program()),
            Self::Man(arguments) => man::run(arguments, context, program()),
        }
    }
}
