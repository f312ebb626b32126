//! Exercism's layout: the stub is in `src`, the solution in `.meta`, and the lesson in `.docs`.

use crate::support::{files, words};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::path::{Path, PathBuf};

const CONFIG: &str = ".meta/config.json";
/// The solution's manifest, which is there if it needs more crates than the stub.
pub const MANIFEST: &str = ".meta/Cargo-example.toml";
const LESSON_PARTS: [&str; 4] = [
    "introduction.md",
    "introduction.append.md",
    "instructions.md",
    "instructions.append.md",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Exercism {
    #[serde(skip)]
    folder: PathBuf,
    authors: Vec<String>,
    contributors: Vec<String>,
    source: Option<String>,
    source_url: Option<String>,
    files: Roles,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Roles {
    /// A concept exercise has the other word.
    #[serde(alias = "exemplar")]
    example: Vec<String>,
}

impl Exercism {
    /// Gives `None` for a crate that is not in Exercism's layout.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(CONFIG);
        let mut read = match path.exists() {
            true => serde_json::from_str(&files::read_text(&path)?)
                .with_context(|| format!("cannot read {}", path.display()))?,
            false if folder.join(".meta/example.rs").exists() => Self::default(),
            false => return Ok(None),
        };
        read.folder = folder.into();
        read.files.example.retain(|name| name.ends_with(".rs"));
        if read.files.example.is_empty() {
            read.files.example.push(".meta/example.rs".into());
        }
        Ok(Some(read))
    }

    /// The files that the solution has in place of the stub's, by their names in the crate.
    pub fn example(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let read = |name: &String| {
            let path = self.folder.join(name);
            let own = match &*files::name_of(&path) {
                "example.rs" | "exemplar.rs" => "lib.rs".into(),
                _ if self.files.example.len() == 1 => "lib.rs".into(),
                other => other.to_owned(),
            };
            Ok((format!("src/{own}"), files::read(&path)?))
        };
        self.files.example.iter().map(read).collect()
    }

    /// Joins the parts of the lesson, without a title.
    pub fn lesson(&self) -> Result<String> {
        let mut lesson = String::new();
        for name in LESSON_PARTS {
            let Some(text) = self.document(name)? else {
                continue;
            };
            let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
            lesson += &match first.starts_with("# ") {
                // Such a heading only names the file.
                true if name.contains("append") => rest.trim().to_owned(),
                true => format!("#{}", text.trim()),
                false => text.trim().to_owned(),
            };
            lesson += "\n\n";
        }
        Ok(lesson)
    }

    /// Gives a hint for each section of `hints.md`, or for each item of a section's list.
    pub fn hints(&self) -> Result<Vec<String>> {
        let text = format!("\n{}", self.document("hints.md")?.unwrap_or_default());
        let hint = |section: &str| {
            let (heading, body) = section.split_once('\n')?;
            let hint = match heading.trim() {
                "" | "General" => body.trim().trim_start_matches("# Hints").into(),
                heading => format!("{heading}: {}", body.trim().trim_start_matches("- ")),
            };
            Some(hint).filter(|hint: &String| !hint.trim().is_empty())
        };
        let sections = text.split("\n## ").filter_map(hint);
        let items = |section: String| {
            let items = section.trim_start_matches("- ").split("\n- ");
            Vec::from_iter(items.map(|item| item.trim().to_owned()))
        };
        Ok(sections.flat_map(items).collect())
    }

    pub fn credit(&self) -> String {
        let mut credit = String::from("From Exercism's Rust track");
        if !self.authors.is_empty() {
            credit += &format!(", by {}", words::join(&self.authors, ", "));
        }
        let mut others = self.contributors.clone();
        others.retain(|name| !self.authors.contains(name));
        if !others.is_empty() {
            credit += &format!(", with contributions from {}", others.join(", "));
        }
        let url = self.source_url.as_ref().map(|url| format!("<{url}>"));
        match words::join(self.source.iter().chain(&url), " ") {
            source if source.is_empty() => credit + ".",
            source => format!("{credit}.\n\nSource: {source}"),
        }
    }

    fn document(&self, name: &str) -> Result<Option<String>> {
        let path = self.folder.join(".docs").join(name);
        let read = || Ok(with_quotes(&files::read_text(&path)?));
        path.exists().then(read).transpose()
    }
}

/// Turns Exercism's notes and cautions into quotations. They are fenced as code, which other
/// readers would not wrap.
fn with_quotes(text: &str) -> String {
    let mut quoted = String::new();
    let mut fence = None;
    for line in text.lines() {
        match (fence, line.split_once("exercism/")) {
            (None, Some((marks @ ("~~~~" | "````" | "~~~" | "```"), _))) => fence = Some(marks),
            (Some(marks), _) if line.trim_end() == marks => fence = None,
            (Some(_), _) => quoted += &format!("{}\n", format!("> {line}").trim_end()),
            (None, _) => quoted += &format!("{line}\n"),
        }
    }
    quoted
}
