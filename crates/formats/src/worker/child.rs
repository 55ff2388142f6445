//! The worker process itself.

use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, Receiver};
use std::{panic, process, thread};

use super::watchdog::Watchdog;
use super::wire;
use crate::readers::read_here;
use crate::side_files::unavailable;
use crate::{Error, SideFiles};

/// Far more than scenes within the limit on depth need.
const STACK_BYTES: usize = 16 << 20;

/// A message's kind and its bytes.
type Request = (u8, Vec<u8>);

/// Reads files for the process at the other end of standard input and output, and ends with it.
pub fn serve() -> ! {
    // A panic is reported as the file's error, and the parent reads standard error only at the end.
    panic::set_hook(Box::new(|_| {}));
    let (sender, requests) = mpsc::channel();
    let work = move || {
        let cause = answer(requests).err().map(|cause| cause.to_string());
        eprintln!("{}", cause.unwrap_or_default());
        process::exit(1)
    };
    if let Err(cause) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        eprintln!("{cause}");
        process::exit(1);
    }
    // The pipe closes whenever the parent ends. This thread keeps reading, so it notices at once.
    let mut pipe = io::stdin().lock();
    loop {
        match wire::get(&mut pipe).and_then(|kind| Ok((kind, wire::get_all(&mut pipe)?))) {
            Ok(request) => drop(sender.send(request)),
            Err(cause) if cause.kind() == io::ErrorKind::OutOfMemory => {
                eprintln!("memory allocation for the file failed");
                process::exit(1)
            }
            Err(_) => process::exit(0),
        }
    }
}

fn answer(requests: Receiver<Request>) -> io::Result<()> {
    let replies = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut parent = Parent { requests, replies, watchdog: Watchdog::start()? };
    parent.replies.write_all(wire::HANDSHAKE)?;
    parent.replies.flush()?;
    while let Ok((format, bytes)) = parent.requests.recv() {
        let format = *wire::FORMATS.get(usize::from(format)).ok_or(io::ErrorKind::InvalidData)?;
        parent.watchdog.allow_for(bytes.len());
        let scene = read_here(format, &bytes, &mut parent);
        parent.watchdog.rest();
        match scene {
            Ok(scene) => wire::send_scene(&mut parent.replies, &scene)?,
            Err(reason) => {
                let kind =
                    if reason.is_transient() { wire::REFUSED_TRANSIENT } else { wire::REFUSED };
                wire::send(&mut parent.replies, kind, reason.to_string().as_bytes())?
            }
        }
    }
    Ok(())
}

/// Side files come through the parent, which knows the archive or folder and its bounds.
struct Parent {
    requests: Receiver<Request>,
    replies: BufWriter<io::StdoutLock<'static>>,
    watchdog: Watchdog,
}

impl SideFiles for Parent {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        wire::send(&mut self.replies, wire::WANTED, name.as_bytes())?;
        match self.requests.recv().map_err(io::Error::other)? {
            (wire::SIDE_FILE, content) => {
                self.watchdog.allow_for(content.len());
                Ok(content)
            }
            (_, cause) => Err(unavailable(name, String::from_utf8_lossy(&cause))),
        }
    }
}
