//! Reads each named model, and prints its triangles, its area and the seconds that reading took.

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in env::args_os().skip(1) {
        let start = Instant::now();
        match akin3d_formats::read_path(Path::new(&path)) {
            Ok(scene) => {
                let seconds = start.elapsed().as_secs_f64();
                println!(
                    "{} {:.5e} {seconds:.6}",
                    scene.triangle_count(),
                    scene.into_mesh().area()
                );
            }
            Err(reason) => {
                eprintln!("{}: {reason}", path.display());
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
