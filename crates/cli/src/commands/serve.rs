use std::env;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use akin3d_library::{IfMissing, IndexReport};
use akin3d_server::{Error, Options, Server, missing_page};
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;

/// Browse and search the library in a web page, or through its HTTP API
///
/// Where other machines can reach it, every request needs a token: the one in AKIN3D_TOKEN, or
/// else a new one, which is part of the printed address.
#[derive(clap::Args)]
pub struct Arguments {
    /// A folder to index meanwhile, and to keep up to date
    folder: Option<PathBuf>,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = 8420)]
    port: u16,
    /// The address to listen on, such as 0.0.0.0 for all
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A host name to answer to, besides localhost and addresses; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

pub fn run(Arguments { folder, port, host, allow_host }: Arguments, context: &Context) -> Outcome {
    // The scan would say so too, but only once the server is up. A known drive may be away.
    if let Some(folder) = &folder
        && let Err(cause) = folder.metadata()
        && !context.open(IfMissing::Fail).is_ok_and(|it| it.knows(folder).unwrap_or(false))
    {
        return Err(Failure::Failed(format!("{}: {cause}", folder.display())));
    }
    // Not an option, which every user of the machine could read.
    let token = env::var_os("AKIN3D_TOKEN").map(|token| token.to_string_lossy().into());
    let options = Options { address: (host, port).into(), host_names: allow_host, token };
    let server = Server::bind(options).map_err(failure)?;
    let library =
        context.open(if folder.is_some() { IfMissing::Create } else { IfMissing::Fail })?;

    if let Some(reason) = missing_page() {
        note(format_args!("akin3d: {reason}"));
    }
    let (url, location) = (server.url(), library.location());
    context.print(&json!({ "url": url, "library": location }), |out, _| {
        out.line(format_args!("Serving {location} at {url} until Ctrl+C"))
    })?;
    let stopped =
        if folder.is_some() { "the folder is no longer followed" } else { "embedding has stopped" };
    let served = server.run(library, folder, move |scan| match scan {
        Ok(IndexReport { added, updated, removed, skipped, .. }) => note(format_args!(
            "{added} added, {updated} updated, {removed} removed, {} skipped",
            skipped.len()
        )),
        Err(error) => note(format_args!("akin3d: {stopped}: {error}")),
    });
    served.map_err(failure)
}

fn failure(error: Error) -> Failure {
    match error {
        Error::WeakToken => Failure::Usage(format!("AKIN3D_TOKEN: {error}")),
        _ => Failure::Failed(error.to_string()),
    }
}
