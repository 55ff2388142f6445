use std::io;
use std::path::PathBuf;

use akin3d_library::wording::describe_relation;
use akin3d_library::{DuplicateOptions, Duplicates, Variant, Verdict};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::HumanBytes;

use super::exports::Files;
use crate::context::Context;
use crate::failure::Outcome;
use crate::output::{self, Text, counted};

/// List duplicates and variants, each checked on the geometry
#[derive(clap::Args)]
pub struct Arguments {
    /// List only what this library shares with another, or with a folder or archive
    #[arg(long, value_name = "OTHER_DB|FOLDER")]
    against: Option<PathBuf>,
    /// List only pairs with these verdicts
    #[arg(long, value_delimiter = ',', value_parser = verdict(), value_name = "VERDICT,...")]
    verdict: Vec<Verdict>,
    /// Look only at the models in this folder or archive; may be repeated
    #[arg(long, value_name = "PATH")]
    folder: Vec<PathBuf>,
    /// Also list remeshed and slightly edited copies at other sizes
    #[arg(long)]
    any_scale: bool,
    #[command(flatten)]
    files: Files,
}

fn verdict() -> impl TypedValueParser<Value = Verdict> {
    let listed = Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Different);
    PossibleValuesParser::new(listed.map(Verdict::name))
        .map(|name| Verdict::named(&name).expect("it is one of the names"))
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    let options = DuplicateOptions {
        verdicts: &arguments.verdict,
        folders: &arguments.folder,
        against: None,
        any_scale: arguments.any_scale,
    };
    let found = arguments.files.of(Some(&library), |observer| match &arguments.against {
        Some(other) => library.duplicates_against(other, options, observer),
        None => library.duplicates(options, observer),
    })?;
    if !context.json {
        output::note_skipped(&found.skipped);
    }
    context.print(&found, show)
}

fn show(out: &mut Text, found: &Duplicates) -> io::Result<()> {
    let side = |is_other| found.side(is_other).map_or(String::new(), |it| format!("{it:5}  "));
    if let Some(other) = &found.against {
        out.line(format_args!("The other side is {other}"))?;
        out.line("")?;
    }
    for group in &found.groups {
        let (copies, waste) = (group.members.len(), HumanBytes(group.wasted_bytes));
        out.line(format_args!("{copies} copies, {waste} wasted"))?;
        for member in &group.members {
            out.line(format_args!(
                "  {}{:9}  {}",
                side(member.other_library),
                member.verdict.map_or("", Verdict::name),
                member.path
            ))?;
        }
        out.line("")?;
    }
    if !found.variants.is_empty() {
        out.line("Variants, which are related but not duplicates:")?;
        out.line("")?;
    }
    for Variant { a, b, relation } in &found.variants {
        out.line(describe_relation(relation))?;
        out.line(format_args!("  {}{a}", side(true)))?;
        out.line(format_args!("  {}{b}", side(false)))?;
        out.line("")?;
    }
    out.line(format_args!(
        "{} of duplicates, {} wasted; {} of variants",
        counted(found.groups.len() as u64, "group"),
        HumanBytes(found.wasted_bytes),
        counted(found.variants.len() as u64, "pair"),
    ))
}
