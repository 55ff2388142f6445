//! Run-time detection of the processor's SIMD instructions.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best instruction set that this processor has.
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
    *LEVEL
}
