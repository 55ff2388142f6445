use std::io;

use akin3d_library::Status;
use serde_json::json;

use crate::context::Context;
use crate::failure::Outcome;
use crate::output::{Text, counted};

/// Show what the library holds
#[derive(clap::Args)]
pub struct Arguments {
    /// List what was skipped, with the reasons
    #[arg(long)]
    skipped: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    if !arguments.skipped {
        return context.print(&library.status()?, show);
    }
    let skipped = library.skipped()?;
    context.print(&json!({ "skipped": skipped }), |out, _| {
        skipped.iter().try_for_each(|it| out.line(format_args!("{}: {}", it.path, it.reason)))
    })
}

fn show(out: &mut Text, status: &Status) -> io::Result<()> {
    let Status { library, format_version, models, shapes, labelled, .. } = status;
    out.line(format_args!("Library      {library} (format {format_version})"))?;
    out.line(format_args!("Models       {models} ({shapes} distinct, {labelled} labelled)"))?;
    out.line(format_args!("Descriptors  {}", status.descriptors.join(", ")))?;
    if !status.outdated_descriptors.is_empty() {
        let names = status.outdated_descriptors.join(", ");
        out.line(format_args!("Outdated     {names}; run \"akin3d index\""))?;
    }
    if status.incomplete > 0 {
        let shapes = counted(status.incomplete, "shape");
        out.line(format_args!("Incomplete   {shapes} without all vectors; run \"akin3d index\""))?;
    }
    if status.unembedded > 0 {
        let shapes = counted(status.unembedded, "shape");
        out.line(format_args!("Unembedded   {shapes} without vision; run \"akin3d index\""))?;
    }
    if status.skipped > 0 {
        out.line(format_args!("Skipped      {}; see \"akin3d status --skipped\"", status.skipped))?;
    }
    for root in &status.roots {
        let missing = if root.missing { ", missing" } else { "" };
        let models = counted(root.models, "model");
        out.line(format_args!("Root         {} ({models}{missing})", root.path))?;
        for pattern in &root.excludes {
            out.line(format_args!("  excludes   {pattern}"))?;
        }
    }
    Ok(())
}
