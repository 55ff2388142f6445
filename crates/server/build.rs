//! Builds the page with npm inside Cargo's output folder, and lists its files for embedding.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 7] = [
    "index.html",
    "package.json",
    "package-lock.json",
    "public",
    "src",
    "tsconfig.json",
    "vite.config.ts",
];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for source in SOURCES {
        println!("cargo::rerun-if-changed=web/{source}");
    }
    // Only packages have this folder; scripts/package makes it.
    let prebuilt = env::current_dir()?.join("prebuilt");
    let page = if prebuilt.is_dir() { Ok(prebuilt) } else { build(&out.join("web")) };
    let listing = match page {
        Ok(folder) => {
            let entries = files_in(&folder)?.into_iter().map(|file| {
                let name = file.strip_prefix(&folder).expect("it was found in the folder");
                let name = name.to_string_lossy().replace('\\', "/");
                format!("({name:?}, include_bytes!({file:?})),")
            });
            format!("Ok(&[{}])", entries.collect::<String>())
        }
        Err(cause) => {
            println!("cargo::warning=building without the web page: {cause}");
            format!("Err({:?})", cause.to_string())
        }
    };
    fs::write(out.join("page.rs"), listing)
}

/// Builds a copy of the sources in `work`, and returns the folder of the result.
fn build(work: &Path) -> io::Result<PathBuf> {
    for folder in SOURCES.map(|source| work.join(source)).iter().filter(|it| it.is_dir()) {
        fs::remove_dir_all(folder)?;
    }
    for source in SOURCES {
        for file in files_in(&Path::new("web").join(source))? {
            let copy = work.join(file.strip_prefix("web").expect("it was found in web"));
            copy.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::copy(file, copy)?;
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

/// The file at `path`, or all the files in the folder there.
fn files_in(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_in(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}
