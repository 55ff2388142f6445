use std::io;
use std::path::PathBuf;

use akin3d_library::{Info, ModelInfo};

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{self, Text, counted, significant};

/// Show what files hold; needs no library
#[derive(clap::Args)]
pub struct Arguments {
    /// Models, archives, or members of archives as outer.zip!/inner.stl
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let info = akin3d_library::info(&arguments.files)?;
    context
        .print(&info, |out, Info { models, .. }| models.iter().try_for_each(|it| show(out, it)))?;
    if !context.json || info.models.is_empty() {
        for skipped in &info.skipped {
            output::note(format_args!("{}: {}", skipped.path, skipped.reason));
        }
    }
    if info.models.is_empty() {
        return Err(Failure::Failed("no model could be read".into()));
    }
    Ok(())
}

fn show(out: &mut Text, model: &ModelInfo) -> io::Result<()> {
    let unit = if model.unit == "file" { "units" } else { &model.unit };
    let rounded = |number| significant(number, 5);
    let [x, y, z] = model.extents.map(rounded);
    out.line(&model.path)?;
    out.line(format_args!(
        "  {}, {}, {x} × {y} × {z} {unit}, area {} {unit}²",
        model.format,
        counted(model.triangles, "triangle"),
        rounded(model.area)
    ))?;
    if model.partial {
        out.line("  partial: some faces could not be read and are left out")?;
    }
    if model.parts.iter().map(|part| part.count).sum::<u64>() > 1 {
        for part in &model.parts {
            let name = if part.name.is_empty() { "(unnamed)" } else { &part.name };
            let triangles = counted(part.triangles, "triangle");
            out.line(format_args!("  {:>5} × {name}, {triangles}", part.count))?;
        }
    }
    Ok(())
}
