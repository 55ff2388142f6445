use std::fs;
use std::path::PathBuf;

use akin3d_library::ModelPath;
use clap::CommandFactory;
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// Write the man pages of akin3d and of each command
#[derive(clap::Args)]
pub struct Arguments {
    /// Where they go, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments, context: &Context) -> Outcome {
    fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(crate::Arguments::command(), &folder))
        .map_err(|cause| Failure::Failed(format!("{}: {cause}", folder.display())))?;
    let page = ModelPath::from(folder.join("akin3d.1"));
    context.print(&json!({ "page": page }), |out, _| {
        out.line(format_args!("Wrote {page} and a page for each command"))
    })
}
