//! Any archive: its first bytes decide between zip, 7z, tar and compressed tar.

#![no_main]

use std::{io::Write, ops::ControlFlow};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::Builder::new().suffix(".tar").tempfile().unwrap();
    file.write_all(bytes).unwrap();
    let _ = akin3d_formats::visit_archive(file.path(), &mut |entry| {
        assert!(entry.path.starts_with(file.path().with_extension("tar!")));
        let _ = entry.load().and_then(|mut model| model.read());
        ControlFlow::Continue(())
    });
});
