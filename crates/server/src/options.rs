//! How a server is set up, and why that can fail.

use std::io;
use std::net::SocketAddr;

pub const MIN_TOKEN_LENGTH: usize = 16;

/// Where to listen, and whom to let in.
#[derive(Clone, Debug)]
pub struct Options {
    /// Port 0 takes any that is free.
    pub address: SocketAddr,
    /// Names that the server answers to, besides `localhost` and its addresses.
    pub host_names: Vec<String>,
    /// What every request must show. One is made up if other machines can reach the server.
    pub token: Option<String>,
}

/// Why the server cannot run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The address cannot be had.
    #[error("cannot listen on {address}: {cause}; choose another --port or --host")]
    Listen {
        /// The address.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The token could be guessed, or would not survive in an address.
    #[error("a token must be at least {MIN_TOKEN_LENGTH} letters, digits, - or _")]
    WeakToken,
    /// The system gave no random bytes.
    #[error("cannot make up a token ({0}); set AKIN3D_TOKEN")]
    Random(getrandom::Error),
    /// The system refused something that serving needs.
    #[error("cannot serve: {0}")]
    Io(#[from] io::Error),
}
