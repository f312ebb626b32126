//! Every link leads to a file and a heading, in the repository and in the copies that go out.

use super::{assert_none, book, manual, pages_in, parse, read, repository};
use crate::support::Toy;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::path::{Path, PathBuf};

/// What the page's links and pictures name, apart from addresses on the web.
fn targets(page: &Path) -> Vec<String> {
    let text = read(page);
    let targets = parse(&text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    let local = targets.filter(|target| !target.contains("://"));
    local.map(|target| target.to_string()).collect()
}

/// The anchors of the page's headings, as both mdBook and GitHub spell them.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in parse(&read(page)) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = heading.to_lowercase().replace(' ', "-");
                anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                anchors.push(anchor);
            }
            _ => {}
        }
    }
    anchors
}

/// The file that a link leads to, if it is there and has the link's anchor.
fn follow(page: &Path, target: &str) -> Option<PathBuf> {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let file = match file {
        "" => page.to_owned(),
        _ => page.parent()?.join(file),
    };
    let file = file.canonicalize().ok()?;
    (anchor.is_empty() || anchors(&file).iter().any(|known| known == anchor)).then_some(file)
}

/// The links of these pages that lead nowhere, or out of the folder.
fn broken_links(pages: &[PathBuf], folder: &Path) -> Vec<String> {
    let folder = folder.canonicalize().unwrap();
    let mut broken = Vec::new();
    for page in pages {
        for target in targets(page) {
            if !follow(page, &target).is_some_and(|file| file.starts_with(&folder)) {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    broken
}

/// The pages in the folder that `contents` has no link to.
fn unlisted(folder: &Path, contents: &Path) -> Vec<String> {
    let targets = targets(contents);
    let listed = Vec::from_iter(targets.iter().filter_map(|to| follow(contents, to)));
    let pages = pages_in(folder).into_iter();
    pages
        .filter(|page| page != contents && !listed.contains(&page.canonicalize().unwrap()))
        .map(|page| format!("{} is not in {}", page.display(), contents.display()))
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages = manual();
    pages.extend(pages_in(&repository().join("exercises")));
    assert_none(&broken_links(&pages, repository()));
    // The built book has nothing of the repository around it.
    assert_none(&broken_links(&pages_in(&book()), &book()));
}

#[test]
fn every_page_is_in_the_summary() {
    assert_none(&unlisted(&book(), &book().join("SUMMARY.md")));
}

#[test]
fn a_handout_and_a_new_course_carry_their_part_with_links_that_work() {
    let toy = Toy::new();
    toy.run("handout ../students --only 01").exits(0);
    toy.run("init ../fresh").exits(0);
    for (copy, part) in [("students", "students"), ("fresh", "fixtures")] {
        let copy = toy.outside.path().join(copy);
        let carried = copy.join("grader/docs");
        assert_eq!(pages_in(&carried).len(), pages_in(&book().join(part)).len());
        assert_none(&unlisted(&carried, &copy.join("README.md")));
        assert_none(&broken_links(&pages_in(&copy), &copy));
    }
}
