//! Large buffers in huge pages. Page faults of 4 KiB would cost more than the parsing itself.

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with room for `capacity` items, in huge pages where the system has them.
///
/// Room that stays unused costs address space only. If there is not enough, the vector grows as usual.
pub(crate) fn vec_for<T>(capacity: usize) -> Vec<T> {
    // Without spare room, the end would lie in small pages.
    let per_page = HUGE_PAGE / size_of::<T>();
    let spare = if capacity < per_page { 0 } else { per_page };
    let mut vector = Vec::new();
    if vector.try_reserve_exact(capacity.saturating_add(spare)).is_ok() {
        #[cfg(target_os = "linux")]
        advise(vector.spare_capacity_mut());
    }
    vector
}

pub(crate) fn collect<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut vector = vec_for(items.size_hint().1.unwrap_or_default());
    vector.extend(items);
    vector
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise<T>(room: &mut [T]) {
    const PAGE: usize = 4096;
    if size_of_val(room) >= HUGE_PAGE {
        // Advising whole pages keeps the mapping in one piece, so that it can still be resized.
        let start = room.as_mut_ptr().cast::<libc::c_void>();
        let before = start.addr() % PAGE;
        let (start, length) = (start.wrapping_byte_sub(before), before + size_of_val(room));
        // What lies before the first huge page is at least faulted in with one call.
        let head = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        // SAFETY: this advice changes neither the content of memory nor the right to use it.
        unsafe {
            libc::madvise(start, length, libc::MADV_HUGEPAGE);
            libc::madvise(start, head, libc::MADV_POPULATE_WRITE);
        }
    }
}
