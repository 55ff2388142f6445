//! Keeps a long-running server's memory level.

/// glibc gives each thread a heap that stays as large as it ever was, and raises its threshold for
/// returning large blocks as it goes. Requests move between threads, so memory would creep.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn limit_heaps() {
    // SAFETY: both settings only steer later allocations, and glibc takes its own lock for them.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn limit_heaps() {}
