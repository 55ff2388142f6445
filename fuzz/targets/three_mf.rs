//! The input is the XML of a package's parts with a NUL between them, since a changed zip would
//! only fail its checksum.

#![no_main]

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const PARTS: [&str; 3] =
    ["3D/3dmodel.model", "Metadata/model_settings.config", "3D/Objects/a.model"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, xml) in PARTS.into_iter().zip(bytes.split(|&byte| byte == 0)) {
        package.start_file(name, stored).unwrap();
        package.write_all(xml).unwrap();
    }
    akin3d_fuzz::check("a.3mf", package.finish().unwrap().get_ref());
});
