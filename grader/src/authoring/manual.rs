//! One part of the manual, as a handout or a new course carries it.
//!
//! A part is a folder under `docs`. `SUMMARY.md` alone lists its pages, so a new page needs no
//! change here.

use super::own_files;
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::Result;
use pulldown_cmark::{Event, Parser, Tag};

pub const FOR_STUDENTS: &str = "students";
pub const ON_FIXTURES: &str = "fixtures";

/// Where the manual lies in a course.
const FOLDER: &str = "grader/docs";

/// The pages of a part, by their paths in a course.
pub fn pages(part: &str) -> Result<Tree> {
    let mut pages = Tree::new();
    for (name, content) in own_files::folder(&format!("docs/{part}")) {
        let page = standing_alone(&files::decode(&content)?);
        pages.insert(format!("{FOLDER}/{part}/{name}"), page.into());
    }
    Ok(pages)
}

/// A Markdown list of links to those pages, for the README of a course.
pub fn contents(part: &str) -> Result<String> {
    let summary = own_files::text("docs/SUMMARY.md")?;
    let (in_book, in_course) = (format!("]({part}/"), format!("]({FOLDER}/{part}/"));
    let entries = summary.lines().filter(|line| line.contains(&in_book));
    let entries: Vec<String> = entries
        .map(|line| line.replace(&in_book, &in_course))
        .collect();
    Ok(entries.join("\n"))
}

/// Takes out what works only in the whole book: pictures, links to other parts, and the comments
/// that steer its tests. A link leaves its text behind.
fn standing_alone(page: &str) -> String {
    let mut kept = String::new();
    let mut done = 0;
    for (event, place) in Parser::new(page).into_offset_iter() {
        let source = &page[place.clone()];
        let replacement = match event {
            Event::Start(Tag::HtmlBlock) if source.starts_with("<!--") => "",
            Event::Start(Tag::Image { .. }) => "",
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with("../") => {
                source.rfind("](").map_or(source, |end| &source[1..end])
            }
            _ => continue,
        };
        // A picture within a link has gone with the link.
        if place.start < done {
            continue;
        }
        kept += &page[done..place.start];
        kept += replacement;
        done = place.end;
        if replacement.is_empty() && kept.ends_with("\n\n") {
            done = page.len() - page[done..].trim_start_matches('\n').len();
        }
    }
    kept + &page[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_keeps_only_the_links_that_work_within_its_part() {
        let page = "# A\n\n<!-- in: course -->\n\n![A step](../images/a.png)\n\n\
                    See [`b`](b.md#c), [the `limits`](../limits.md) and [Rust](https://rustup.rs).\n\n\
                    ```text\n[kept](../as-it-is.md)\n```\n";
        let alone = "# A\n\n\
                     See [`b`](b.md#c), the `limits` and [Rust](https://rustup.rs).\n\n\
                     ```text\n[kept](../as-it-is.md)\n```\n";
        assert_eq!(standing_alone(page), alone);
    }
}
