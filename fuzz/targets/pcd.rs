#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| akin3d_fuzz::check("a.pcd", bytes));
