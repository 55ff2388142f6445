//! What identifies a shape in any library.

/// The hash of a model's format, bytes and side files, or of an imported row's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Content(pub [u8; 32]);

impl Content {
    /// The first `bytes` of it, in hexadecimal.
    pub fn hex(self, bytes: usize) -> String {
        self.0[..bytes].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
