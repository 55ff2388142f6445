//! A rename that never replaces.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Renames a file, or fails with [`ErrorKind::AlreadyExists`] if `to` is taken. That is atomic on
/// any file system with exclusive renames or with hard links.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            // NFS and most FUSE file systems lack the flag.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            renamed => return Ok(renamed?),
        }
    }
    match fs::hard_link(from, to) {
        Ok(()) => fs::remove_file(from).inspect_err(|_| {
            if from.exists() {
                let _ = fs::remove_file(to);
            }
        }),
        Err(_) if to.symlink_metadata().is_ok() => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(from, to),
    }
}
