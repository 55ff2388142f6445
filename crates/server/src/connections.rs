//! Accepting connections, with a bound on their number and on how long each may stall.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;
use tower_http::timeout::RequestBodyTimeoutLayer;

/// Further clients wait in the system's queue.
const MAX_CONNECTIONS: usize = 2048;
/// How long a client may be idle, take over a request's head, or stall in a body or a response.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The most bytes that one connection buffers, and so the longest head.
const MAX_BUFFER: usize = 64 << 10;

pub async fn serve(mut listener: TcpListener, router: Router) -> Infallible {
    // `with_state` builds every route now, which would otherwise be done for each request.
    let router: Router = router.layer(RequestBodyTimeoutLayer::new(TIMEOUT)).with_state(());
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIMEOUT).max_buf_size(MAX_BUFFER);
    loop {
        let slot = slots.clone().acquire_owned().await;
        // This one waits and tries again where the process is out of file descriptors.
        let (stream, _) = Listener::accept(&mut listener).await;
        // A connection that refuses is only slower.
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(TIMEOUT));
        let service = TowerToHyperService::new(router.clone());
        let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service);
        tokio::spawn(async move {
            // A failure concerns only this client, which has left or stalled.
            let _ = connection.await;
            drop(slot);
        });
    }
}
