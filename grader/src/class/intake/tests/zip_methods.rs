//! Zips as other programs write them. Those in `tests/zips` are named after their program and
//! method, and hold one `01_pictures/src/lib.rs`.

use super::Inbox;
use std::path::Path;

const METHODS: [&str; 5] = [
    "7zip-bzip2",
    "7zip-deflate64",
    "7zip-lzma",
    "python-bzip2",
    "python-lzma",
];

fn archive(name: &str) -> Vec<u8> {
    let zips = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/zips");
    std::fs::read(zips.join(format!("{name}.zip"))).unwrap()
}

fn code() -> String {
    "pub fn mirror() {}\n".repeat(40)
}

#[track_caller]
fn assert_refused(zip: &[u8], words: &[&str]) {
    let inbox = Inbox::with(&[("ada.zip", zip)]);
    assert_eq!(inbox.outline(""), ["ada 01?"]);
    for words in words {
        inbox.assert_note("ada", words);
    }
}

#[test]
fn deflate64_bzip2_and_lzma_open() {
    for name in METHODS {
        let inbox = Inbox::with(&[("ada.zip", &archive(name))]);
        assert_eq!(inbox.outline(""), [format!("ada 01={}", code())], "{name}");
    }
}

#[test]
fn a_password_or_another_method_is_named_with_the_cure() {
    for name in ["7zip-aes", "7zip-zipcrypto"] {
        assert_refused(&archive(name), &["has a password", "without one"]);
    }
    assert_refused(&archive("7zip-ppmd"), &["PPMd", "zip it again"]);
}

/// Sets the size that the one file claims, in its header and in the index.
fn claim_size(zip: &mut [u8], size: u32) {
    let index = memchr::memmem::rfind(zip, b"PK\x01\x02").unwrap();
    for at in [22, index + 24] {
        zip[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
}

#[test]
fn the_size_limit_holds_whatever_size_is_claimed() {
    for name in ["python-bzip2-3mib", "python-lzma-3mib"] {
        let mut zip = archive(name);
        assert_refused(&zip, &["larger than the limit of 2 MiB"]);
        claim_size(&mut zip, 100);
        assert_refused(&zip, &["lib.rs is "]);
    }
}

#[test]
fn an_lzma_dictionary_is_limited_where_the_file_could_fill_it() {
    let mut zip = archive("python-lzma");
    let dictionary = 30 + "01_pictures/src/lib.rs".len() + 5;
    zip[dictionary..dictionary + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    let inbox = Inbox::with(&[("ada.zip", &zip)]);
    assert_eq!(inbox.outline(""), [format!("ada 01={}", code())]);
    claim_size(&mut zip, 500 << 20);
    assert_refused(&zip, &["dictionary of more than 64 MiB", "zip it again"]);
}

#[test]
fn damage_gives_the_right_code_or_an_empty_mark() {
    let inbox = Inbox::with(&[]);
    for name in METHODS {
        let whole = archive(name);
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 1 << (at % 8);
            inbox.assert_code_or_empty_mark(&damaged, &code());
        }
    }
}
