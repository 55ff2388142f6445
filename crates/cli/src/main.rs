//! The `akin3d` command.

fn main() -> std::process::ExitCode {
    akin3d::main(std::env::args_os()).into()
}
