use std::io;
use std::path::PathBuf;

use akin3d_library::{Comparison, Verdict};

use crate::context::Context;
use crate::failure::Outcome;
use crate::output::Text;

/// Align two models and say whether they are the same; needs no library
#[derive(clap::Args)]
pub struct Arguments {
    /// The first model
    a: PathBuf,
    /// The second model, onto which the first is moved
    b: PathBuf,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    context.print(&akin3d_library::compare(&arguments.a, &arguments.b)?, show)
}

fn show(out: &mut Text, found: &Comparison) -> io::Result<()> {
    let meaning = match found.verdict {
        Verdict::Identical => return out.line("identical: the same bytes"),
        Verdict::Same => "one surface, turned or shifted",
        Verdict::Scaled => "one surface at two sizes",
        Verdict::Mirrored => "mirror images, which no turn brings together",
        Verdict::Near => "a remeshed copy or a small edit",
        Verdict::Different => "no copy and no variant",
    };
    out.line(format_args!("{}: {meaning}", found.verdict))?;
    out.line(format_args!("scale      {}", found.scale))?;
    out.line(format_args!("deviation  {:.4}% of the diameter", 100.0 * found.deviation))?;
    let columns = found.transform.to_cols_array_2d();
    for (row, title) in ["transform", "", ""].into_iter().enumerate() {
        let [x, y, z, shift] = columns.map(|column| column[row]);
        out.line(format_args!("{title:9} {x:12.6} {y:12.6} {z:12.6} {shift:14.6}"))?;
    }
    Ok(())
}
