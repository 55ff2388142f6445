//! Builds the page with npm inside Cargo's output folder, and tells `page.rs` where it is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use walkdir::WalkDir;

const SOURCES: [&str; 7] = [
    "index.html",
    "package.json",
    "package-lock.json",
    "public",
    "src",
    "tsconfig.json",
    "vite.config.ts",
];

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for source in SOURCES {
        println!("cargo::rerun-if-changed=web/{source}");
    }
    // Only packages have this folder; scripts/package makes it.
    let prebuilt =
        env::current_dir().expect("Cargo runs this in the crate's folder").join("prebuilt");
    let page = if prebuilt.is_dir() { Ok(prebuilt) } else { build(&out.join("web")) };
    if let Err(cause) = &page {
        println!("cargo::warning=building without the web page: {cause}");
        println!("cargo::rustc-env=AKIN3D_PAGE_FAILURE={cause}");
    }
    println!("cargo::rustc-env=AKIN3D_PAGE={}", page.unwrap_or(out.join("no-page")).display());
}

/// Builds a copy of the sources in `work`, and returns the folder of the result.
fn build(work: &Path) -> io::Result<PathBuf> {
    for folder in SOURCES.map(|source| work.join(source)).iter().filter(|it| it.is_dir()) {
        fs::remove_dir_all(folder)?;
    }
    for source in SOURCES {
        for entry in WalkDir::new(Path::new("web").join(source)).follow_links(true) {
            let path = entry?.into_path();
            let copy = work.join(path.strip_prefix("web").expect("it was found in web"));
            if path.is_file() {
                copy.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::copy(path, copy)?;
            }
        }
    }
    // Only a change of dependencies needs the network again.
    let (lock, installed) = (fs::read("web/package-lock.json")?, work.join("node_modules/.lock"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        let quietly = ["--no-audit", "--no-fund", "--prefer-offline", "--ignore-scripts"];
        npm(work, &[&["ci", "--omit=dev"], &quietly[..]].concat())?;
        fs::write(installed, lock)?;
    }
    npm(work, &["run", "build"])?;
    Ok(work.join("dist"))
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .env("npm_config_update_notifier", "false")
        .current_dir(folder)
        .output()
        .map_err(|cause| io::Error::other(format!("npm could not be run ({cause})")))?;
    if output.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.lines().take(6).collect::<Vec<_>>().join(" ");
    Err(io::Error::other(format!("\"npm {}\" failed ({complaint})", arguments[0])))
}
