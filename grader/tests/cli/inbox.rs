//! Zips as students hand them in.

use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

pub type Files<'f> = &'f [(&'f str, &'f [u8])];

pub fn zip(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
