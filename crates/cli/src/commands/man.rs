use std::io;
use std::path::{Path, PathBuf};

use akin3d_files::{Earlier, Outputs};
use akin3d_library::{Error, ModelPath};
use serde_json::json;

use crate::context::{Context, Replacing};
use crate::failure::Outcome;

/// Write the man pages of akin3d and of each command
#[derive(clap::Args)]
pub struct Arguments {
    /// Where they go, such as ~/.local/share/man/man1
    folder: PathBuf,
    #[command(flatten)]
    replacing: Replacing,
}

pub fn run(
    Arguments { folder, replacing }: Arguments,
    context: &Context,
    program: clap::Command,
) -> Outcome {
    let mut outputs = Outputs::new(Earlier::Passes(is_our_page), replacing.force);
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut commands = vec![program];
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().filter(|it| !it.is_hide_set()).cloned());
        let page = clap_mangen::Man::new(command);
        let path = folder.join(page.get_filename());
        outputs.add(&path, |out| page.render(out)).map_err(Error::Output)?;
    }
    outputs.commit().map_err(Error::Output)?;
    let page = ModelPath::from(folder.join("akin3d.1"));
    context.print(&json!({ "page": page }), |out, _| {
        out.line(format_args!("Wrote {page} and a page for each command"))
    })
}

fn is_our_page(file: &Path) -> io::Result<bool> {
    Ok(String::from_utf8_lossy(&akin3d_files::head(file, 256)?).contains("\n.TH akin3d"))
}
