use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::progress::with_progress;

/// Verify the library, and rebuild what is derived
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(Arguments {}: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    let report = with_progress(|observer| library.check(observer))?;
    context.print(&report, |out, report| {
        report.repaired.iter().try_for_each(|fault| out.line(format_args!("Repaired {fault}")))?;
        if report.ok { out.line("The library is sound") } else { Ok(()) }
    })?;
    if !report.ok {
        let problems = report.problems.join(". Also: ");
        return Err(Failure::Failed(format!("{}: {problems}", library.location())));
    }
    Ok(())
}
