//! The `akin3d` command.

use std::env;
use std::process::ExitCode;

use akin3d_formats::worker;

fn main() -> ExitCode {
    // A system that cannot say where this program lies may still find it by name.
    worker::register(env::current_exe().unwrap_or_else(|_| "akin3d".into()), Vec::new());
    let status = akin3d::main(env::args_os());
    worker::stop_idle();
    status.into()
}
