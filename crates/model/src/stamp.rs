//! What the file system says of a file: enough to notice a change without reading it.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A file's length and times. Inode numbers are left out, since FAT and network drives make them
/// up anew at each mount.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    /// In bytes.
    pub length: u64,
    modified: Duration,
    /// Unlike `modified`, no program can set this back, as `unzip` and `rsync` do.
    changed: Duration,
}

impl Stamp {
    /// The stamp of a file with this metadata.
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map(since_epoch).unwrap_or_default();
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = modified;
        Self { length: metadata.len(), modified, changed }
    }

    /// The stamp of a side file. One that is missing has a stamp too, so that its arrival is seen.
    pub fn at(path: &Path) -> Self {
        fs::metadata(path).map(|metadata| Self::of(&metadata)).unwrap_or_default()
    }

    /// Whether the file changed at or after `time`.
    pub fn is_changed_since(&self, time: SystemTime) -> bool {
        self.changed >= since_epoch(time)
    }

    /// Whether `stored` is this very stamp.
    pub fn matches(&self, stored: &[u8]) -> bool {
        self.to_bytes() == stored
    }

    /// What to store for a file whose reading began at `read`. If that was within a tick of the
    /// file system's clock of its last change, a further change could leave the same times, so this
    /// is then a stamp that matches nothing.
    pub fn to_stored(self, read: SystemTime) -> Vec<u8> {
        let coarse = self.changed.subsec_nanos() == 0;
        let tick = if coarse { Duration::from_secs(2) } else { Duration::from_millis(20) };
        // A change that lies well ahead comes from a server whose clock runs fast.
        let doubtful =
            since_epoch(read).saturating_sub(tick)..since_epoch(SystemTime::now()) + tick;
        if doubtful.contains(&self.changed) { Vec::new() } else { self.to_bytes().into() }
    }

    /// The stored form.
    pub fn to_bytes(self) -> [u8; 24] {
        let numbers =
            [self.length, self.modified.as_nanos() as u64, self.changed.as_nanos() as u64];
        bytemuck::cast(numbers.map(u64::to_le_bytes))
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// A file's device and inode, or zeros where the system has none.
pub fn identity(metadata: &Metadata) -> (u64, u64) {
    #[cfg(unix)]
    return {
        use std::os::unix::fs::MetadataExt;
        (metadata.dev(), metadata.ino())
    };
    #[cfg(not(unix))]
    return (0, 0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_read_in_the_tick_of_its_last_change_is_read_again() {
        let changed = Duration::new(1_700_000_000, 5);
        let stamp = Stamp { length: 84, modified: changed, changed };
        let read_after =
            |delay| stamp.to_stored(UNIX_EPOCH + changed + Duration::from_millis(delay));
        assert!(!stamp.matches(&read_after(1)));
        assert!(stamp.matches(&read_after(100)));
    }
}
