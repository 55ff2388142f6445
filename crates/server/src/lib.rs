//! The web page and the HTTP API of a library. Handlers turn requests into `Library` calls.

mod activity;
mod allocator;
mod api;
mod background;
mod connections;
mod guard;
mod options;
mod page;
mod problem;
mod state;
mod uploads;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use akin3d_library::{IndexReport, Library};
use axum::middleware;
use guard::Guard;
pub use options::{Error, Options};
pub use page::missing_page;
use state::Shared;

/// A server that has its address, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
}

impl Server {
    /// Takes the address.
    pub fn bind(options: Options) -> Result<Self, Error> {
        let listener = TcpListener::bind(options.address)
            .map_err(|cause| Error::Listen { address: options.address, cause })?;
        let address = listener.local_addr()?;
        Ok(Self { listener, address, guard: Guard::new(Options { address, ..options })? })
    }

    /// What to open in a browser, with the token if there is one.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let query = self.guard.token().map(|token| format!("?token={token}")).unwrap_or_default();
        format!("http://{address}/{query}")
    }

    /// Serves `library` until the process ends. Meanwhile it indexes `folder` and follows its
    /// changes, and tells `on_scan` what came of that.
    pub fn run(
        self,
        library: Library,
        folder: Option<PathBuf>,
        on_scan: impl FnMut(Result<IndexReport, &akin3d_library::Error>) + Send + 'static,
    ) -> Result<(), Error> {
        allocator::limit_heaps();
        let shared = Arc::new(Shared::new(library));
        match folder {
            Some(folder) => background::follow(shared.clone(), folder, on_scan)?,
            None => background::resume_embedding(shared.clone(), on_scan)?,
        }
        background::find_twins(shared.clone())?;
        let router = api::router()
            .fallback(page::serve)
            .with_state(shared)
            .layer(middleware::map_response(problem::as_json))
            .layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check));
        self.listener.set_nonblocking(true)?;
        // One thread moves the bytes; all that takes time runs on others.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            match connections::serve(listener, router).await {}
        })
    }
}
