//! A temporary folder in which the real binary runs, with a library of its own.
//!
//! Where AKIN3D_TEST_POSTGRES names a server, that library is a new database there, and not a file.

use std::ffi::OsStr;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

use crate::records::psql;

pub struct Sandbox {
    folder: PathBuf,
    address: Option<String>,
    _removed_on_drop: tempfile::TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let mut sandbox = Self::with_file();
        if let Ok(server) = std::env::var("AKIN3D_TEST_POSTGRES") {
            let name = sandbox.folder.file_name().unwrap().to_str().unwrap();
            psql(&format!("{server}postgres"), &format!("CREATE DATABASE \"{name}\""));
            sandbox.address = Some(format!("{server}{name}"));
        }
        sandbox
    }

    /// For tests of the library's own files.
    pub fn with_file() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap();
        Self { folder, address: None, _removed_on_drop: temporary }
    }

    /// What `--db` takes for the sandbox's own library.
    pub fn location(&self) -> String {
        self.address.clone().unwrap_or_else(|| self.path("library.db").display().to_string())
    }

    /// The address of the library called `name`, unless it is a file.
    pub fn address_of(&self, name: &str) -> Option<String> {
        self.address.clone().filter(|_| name == "library.db")
    }

    /// The absolute path of `name`. The library is `library.db`.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// `akin3d ARGUMENTS`, to be run in the sandbox.
    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_akin3d"));
        command.args(arguments);
        command
    }

    /// `akin3d ARGUMENTS`, after a shell has run `setup`, such as `ulimit -t 5`.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, arguments: &[&str]) -> Command {
        let mut command = self.program("sh");
        command.args([
            "-c",
            &format!("{setup} && exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_akin3d"),
        ]);
        command.args(arguments);
        command
    }

    /// Any program, with the sandbox's folder and environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("AKIN3D_DB", self.location());
        // The vision model is fetched once, into the user's own cache.
        if let (None, Some(home)) = (std::env::var_os("HF_HOME"), std::env::home_dir()) {
            let caches =
                std::env::var_os("XDG_CACHE_HOME").map_or(home.join(".cache"), PathBuf::from);
            command.env("HF_HOME", caches.join("huggingface"));
        }
        command.env("HOME", self.path("home")).env_remove("XDG_DATA_HOME");
        command
    }

    /// The standard output of a command that succeeds.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        String::from_utf8(expect_status(&mut self.command(arguments), 0).stdout).unwrap()
    }

    /// The document of a command that succeeds with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// The standard error of a command that ends with `status`.
    #[track_caller]
    pub fn failure(&self, status: i32, arguments: &[&str]) -> String {
        String::from_utf8(expect_status(&mut self.command(arguments), status).stderr).unwrap()
    }
}

#[track_caller]
pub fn expect_status(command: &mut Command, status: i32) -> Output {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    output
}

/// A folder or file of the outside test data. Tests that call this are marked as ignored.
pub fn outside_data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("AKIN3D_TEST_DATA").expect("AKIN3D_TEST_DATA is not set"))
        .join(name)
}

/// A file or folder of `tests/cases`.
pub fn case(name: &str) -> String {
    format!("{}/../../tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A text STL of a box with these sides.
pub fn box_stl(sides: [f64; 3]) -> String {
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let mut stl = String::from("solid box\n");
    for triangle in faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]) {
        stl.push_str("facet normal 0 0 0\nouter loop\n");
        for corner in triangle {
            let [x, y, z] = [0, 1, 2].map(|axis| sides[axis] * f64::from(corner >> axis & 1));
            writeln!(stl, "vertex {x:.6} {y:.6} {z:.6}").unwrap();
        }
        stl.push_str("endloop\nendfacet\n");
    }
    stl + "endsolid box\n"
}
