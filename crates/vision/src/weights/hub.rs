//! Downloads from Hugging Face into its standard cache, which other programs share.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use ureq::http::StatusCode;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::{Observer, Progress};
use crate::pinned::{MODEL, PinnedFile, REVISION};
use crate::{Error, Result};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// How often a wait is interrupted to see whether the user has given up.
const POLL: Duration = Duration::from_millis(100);
const CHUNK: usize = 1 << 18;

pub struct Hub {
    cache: PathBuf,
    endpoint: String,
    offline: bool,
    token: Option<String>,
    token_file: PathBuf,
    /// How long the server may be silent.
    timeout: Duration,
}

/// What the thread that talks to the server passes on.
enum Received {
    /// The server sends the file from its start.
    Restart,
    Bytes(Vec<u8>),
    Failure(String),
}

impl Hub {
    pub fn new(
        cache: PathBuf,
        token_file: PathBuf,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let is_true = |value: String| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase());
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|value| value.parse().ok());
        Self {
            cache,
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            offline: variable("HF_HUB_OFFLINE").is_some_and(is_true),
            token: variable("HF_TOKEN"),
            token_file,
            timeout: seconds.map_or(DEFAULT_TIMEOUT, Duration::from_secs),
        }
    }

    /// The paths of `files` in the cache, after downloading those that it lacks.
    pub fn fetch<const N: usize>(
        &self,
        files: [&PinnedFile; N],
        observer: Observer,
    ) -> Result<[PathBuf; N]> {
        let repository = format!("models--{}", MODEL.replace('/', "--"));
        let snapshot = self.cache.join(&repository).join("snapshots").join(REVISION);
        let (total, mut before) = (files.iter().map(|file| file.bytes).sum(), 0);
        for file in files {
            let path = snapshot.join(file.name);
            if !path.exists() {
                if self.offline {
                    return Err(Error::Offline);
                }
                let tell =
                    |done| Progress::Downloading { done: before + done, total }.tell(observer);
                let blob = self.cache.join(&repository).join("blobs").join(file.blob);
                let partial = blob.with_extension("incomplete");
                let turn = self.cache.join(".locks").join(&repository).join(file.blob);
                let _turn = lock(&turn.with_extension("lock"), &|| tell(length(&partial)))?;
                if !blob.exists() && !path.exists() {
                    self.download(file, &partial, &tell)?;
                    fs::rename(&partial, &blob).map_err(Error::at(&blob))?;
                }
                publish(&blob, file, &path).map_err(Error::at(&path))?;
            }
            before += file.bytes;
        }
        Ok(files.map(|file| snapshot.join(file.name)))
    }

    /// Completes `partial`. A broken connection is made again for as long as each gets further.
    fn download(
        &self,
        file: &PinnedFile,
        partial: &Path,
        tell: &dyn Fn(u64) -> Result<()>,
    ) -> Result<()> {
        let url = format!("{}/{MODEL}/resolve/{REVISION}/{}", self.endpoint, file.name);
        let failed = |cause| Error::Download { url: url.clone(), cause };
        let mut output = create(partial).map_err(Error::at(partial))?;
        while length(partial) < file.bytes {
            let (start, mut heard) = (length(partial), Instant::now());
            tell(start)?;
            let received = self.request(&url, start);
            let cause = loop {
                match received.recv_timeout(POLL) {
                    Ok(Received::Restart) => output.set_len(0).map_err(Error::at(partial))?,
                    Ok(Received::Bytes(bytes)) => {
                        output.write_all(&bytes).map_err(Error::at(partial))?;
                        heard = Instant::now();
                    }
                    Ok(Received::Failure(cause)) => break cause,
                    Err(mpsc::RecvTimeoutError::Timeout) if heard.elapsed() < self.timeout => {}
                    Err(_) => break format!("no answer for {} s", self.timeout.as_secs()),
                }
                tell(length(partial).min(file.bytes))?;
                if length(partial) >= file.bytes {
                    break String::new();
                }
            };
            if length(partial) <= start {
                return Err(failed(cause));
            }
        }
        if !has_pinned_hash(partial, file)? {
            fs::remove_file(partial).map_err(Error::at(partial))?;
            return Err(failed("what arrived has the wrong SHA-256 hash, and was deleted".into()));
        }
        Ok(())
    }

    /// Reads on a thread of its own, so that a silent server cannot hold up a timeout or Ctrl-C.
    fn request(&self, url: &str, start: u64) -> mpsc::Receiver<Received> {
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
        // As for PostgreSQL. The other provider takes minutes to build, and the files are public.
        #[allow(deprecated)]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(provider))
            .root_certs(RootCerts::from(roots));
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("akin3d/", env!("CARGO_PKG_VERSION")));
        let mut request = agent.build().new_agent().get(url);
        if start > 0 {
            request = request.header("Range", format!("bytes={start}-"));
        }
        if let Some(token) = self.token.clone().or(fs::read_to_string(&self.token_file).ok()) {
            request = request.header("Authorization", format!("Bearer {}", token.trim()));
        }
        let (sender, receiver) = mpsc::sync_channel(4);
        thread::spawn(move || {
            let relay = || -> std::result::Result<(), Box<dyn std::error::Error>> {
                let response = request.call()?;
                if response.status() != StatusCode::PARTIAL_CONTENT {
                    sender.send(Received::Restart)?;
                }
                let (mut body, mut chunk) = (response.into_body().into_reader(), vec![0; CHUNK]);
                loop {
                    match body.read(&mut chunk)? {
                        0 => return Err("the file was cut short".into()),
                        count => sender.send(Received::Bytes(chunk[..count].to_vec()))?,
                    }
                }
            };
            relay().or_else(|cause| sender.send(Received::Failure(cause.to_string())))
        });
        receiver
    }
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// Opens a file for appending, and makes its folder.
fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)
}

/// Holds `path` against other processes until the file is dropped. It calls `waiting` meanwhile.
pub fn lock(path: &Path, waiting: &dyn Fn() -> Result<()>) -> Result<File> {
    let file = create(path).map_err(Error::at(path))?;
    // Where the file system has no locks, the hashes still catch two writers.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        waiting()?;
        thread::sleep(POLL);
    }
    Ok(file)
}

/// Puts a blob into the snapshot: as a link or, where there are none, by moving it.
fn publish(blob: &Path, file: &PinnedFile, path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    #[cfg(unix)]
    let _ = std::os::unix::fs::symlink(Path::new("../../blobs").join(file.blob), path);
    if path.exists() { Ok(()) } else { fs::rename(blob, path) }
}

pub fn has_pinned_hash(path: &Path, pinned: &PinnedFile) -> Result<bool> {
    let mut file = File::open(path).map_err(Error::at(path))?;
    let (mut hasher, mut chunk) = (Sha256::new(), vec![0; CHUNK]);
    while let count @ 1.. = file.read(&mut chunk).map_err(Error::at(path))? {
        hasher.update(&chunk[..count]);
    }
    let hash: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(hash == pinned.sha256)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::ops::ControlFlow;

    use super::*;

    /// The first example of FIPS 180.
    const ABC: PinnedFile = PinnedFile {
        name: "abc",
        bytes: 3,
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        blob: "blob",
    };
    const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";
    const CUT: &str = "200 OK\r\nContent-Length: 3\r\n\r\na";
    const REST: &str = "206 Partial Content\r\nContent-Length: 2\r\n\r\nbc";
    const BUSY: &str = "503 Service Unavailable\r\nContent-Length: 0\r\n\r\n";

    struct Mock {
        hub: Hub,
        requests: mpsc::Receiver<String>,
        cache: tempfile::TempDir,
    }

    impl Mock {
        /// A server that gives these answers in turn, and after them is silent.
        fn new(answers: &'static [&str]) -> Self {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let endpoint = format!("http://{}/", listener.local_addr().unwrap());
            let (sender, requests) = mpsc::channel();
            thread::spawn(move || {
                for (answer, stream) in answers.iter().zip(listener.incoming()) {
                    let mut stream = stream.unwrap();
                    let lines = BufReader::new(&stream).lines().map(|line| line.unwrap());
                    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                    sender.send(request.join("\n").to_lowercase()).unwrap();
                    stream.write_all(format!("HTTP/1.1 {answer}").as_bytes()).unwrap();
                }
                thread::park();
            });
            let cache = tempfile::tempdir().unwrap();
            let variable = |name: &str| (name == "HF_ENDPOINT").then(|| endpoint.clone());
            let hub = Hub::new(cache.path().into(), cache.path().join("token"), &variable);
            Self { hub, requests, cache }
        }

        fn fetch(&self) -> std::result::Result<String, String> {
            let paths = self.hub.fetch([&ABC], &|_| ControlFlow::Continue(()));
            paths.map(|[path]| fs::read_to_string(path).unwrap()).map_err(|error| error.to_string())
        }
    }

    #[test]
    fn the_pinned_revision_is_fetched_once_into_the_standard_cache() {
        let mock = Mock::new(&[WHOLE]);
        assert_eq!([mock.fetch().unwrap(), mock.fetch().unwrap()], ["abc"; 2]);
        assert!(
            mock.requests
                .recv()
                .unwrap()
                .starts_with(&format!("get /{MODEL}/resolve/{REVISION}/abc "))
        );
        let snapshots = mock.cache.path().join("models--google--siglip-base-patch16-224/snapshots");
        assert!(snapshots.join(REVISION).join("abc").exists());
    }

    #[test]
    fn a_download_resumes_at_once_and_at_the_next_try() {
        assert_eq!(Mock::new(&[CUT, REST]).fetch().unwrap(), "abc");
        let mock = Mock::new(&[CUT, BUSY, REST]);
        assert!(mock.fetch().unwrap_err().contains("503; try again to resume"));
        assert_eq!(mock.fetch().unwrap(), "abc");
        assert!(mock.requests.iter().nth(2).unwrap().contains("range: bytes=1-"));
    }

    #[test]
    fn a_server_that_cannot_resume_is_read_from_the_start() {
        assert_eq!(Mock::new(&[CUT, WHOLE]).fetch().unwrap(), "abc");
    }

    #[test]
    fn a_damaged_download_is_not_kept() {
        let mock = Mock::new(&["200 OK\r\nContent-Length: 3\r\n\r\nabd", WHOLE]);
        assert!(mock.fetch().unwrap_err().contains("wrong SHA-256"));
        assert_eq!(mock.fetch().unwrap(), "abc");
    }

    #[test]
    fn a_silent_server_times_out() {
        let mut mock = Mock::new(&[]);
        mock.hub.timeout = Duration::from_secs(1);
        assert!(mock.fetch().unwrap_err().contains("no answer for 1 s"));
    }

    #[test]
    fn the_size_is_told_before_the_first_request() {
        let mock = Mock::new(&[WHOLE]);
        let stopped = mock.hub.fetch([&ABC], &|progress| {
            assert_eq!(progress, Progress::Downloading { done: 0, total: 3 });
            ControlFlow::Break(())
        });
        assert!(matches!(stopped, Err(Error::Stopped)) && mock.requests.try_recv().is_err());
    }
}
