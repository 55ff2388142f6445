use std::io::{self, Write};

use clap_complete::Shell;

use crate::context::finish_printing;
use crate::failure::Outcome;

/// Print the script with which a shell completes akin3d's commands and options
#[derive(clap::Args)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments, mut program: clap::Command) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "akin3d", &mut script);
    finish_printing(io::stdout().write_all(&script))
}
