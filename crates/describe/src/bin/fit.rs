//! Fits the default descriptors' projections to generated shapes, and writes them to `weights/`.

fn main() -> std::io::Result<()> {
    for (name, bytes) in akin3d_describe::fit() {
        std::fs::write(format!("{}/weights/{name}.bin", env!("CARGO_MANIFEST_DIR")), bytes)?;
    }
    Ok(())
}
