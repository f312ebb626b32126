//! Pieces of `index.html` that a browser builds only when they are opened. Each distinct piece is
//! stored once, as a comment, which costs a browser next to nothing to load.
//!
//! Past 24 MiB of pieces, a function's further failures link to the student's page instead.

use super::TEMPLATES;
use crate::report::html::templates::Html;
use crate::support::digest::Digest;
use minijinja::context;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

/// Text that waits on disk for its place in the page. It leaves no file behind, even after a kill.
pub struct Spool {
    file: BufWriter<File>,
    /// The first write that failed.
    status: io::Result<()>,
}

impl Spool {
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            file: BufWriter::new(tempfile::tempfile_in(folder)?),
            status: Ok(()),
        })
    }

    pub fn push(&mut self, html: &Html) {
        if self.status.is_ok() {
            self.status = self.file.write_all(html.as_str().as_bytes());
        }
    }

    pub fn into_reader(self) -> io::Result<File> {
        self.status?;
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        Ok(file)
    }
}

pub struct SharedPieces {
    pub spool: Spool,
    numbers: HashMap<u64, u32>,
    /// A digest of all pieces so far. No student can foresee it, or hold it in their own text.
    pub digest: Digest,
    pub bytes: usize,
}

impl SharedPieces {
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            spool: Spool::new(folder)?,
            numbers: HashMap::new(),
            digest: Digest::of_bytes([]),
            bytes: 0,
        })
    }

    /// Gives an element that the page's script replaces with `html`. Anyone's text in that is escaped,
    /// so it cannot end a comment.
    pub fn placeholder(&mut self, html: &Html) -> Html {
        let digest = Digest::of_bytes(html.as_str());
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry(digest.as_u64()).or_insert_with(|| {
            self.spool
                .push(&TEMPLATES.render("part.html", context! { html => html.clone() }));
            self.digest = Digest::of_bytes(format!("{}{digest}", self.digest));
            self.bytes += html.as_str().len();
            next
        });
        TEMPLATES.render("placeholder.html", context! { number })
    }
}
