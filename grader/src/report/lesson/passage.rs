//! Finds what a lesson says about one function.

use crate::course::rust::modules::last_name;
use pulldown_cmark::{Event, Parser, Tag};

/// Gives the Markdown of the paragraph or the list item that opens with the function's name, or else
/// of the first that has it as code.
pub(crate) fn about<'l>(lesson: &'l str, function: &str) -> Option<&'l str> {
    let name = last_name(function);
    let mut mentions = Vec::new();
    let mut block = None;
    for (event, bytes) in Parser::new(lesson).into_offset_iter() {
        match event {
            Event::Start(Tag::Paragraph | Tag::Item) => block = Some(bytes),
            Event::Start(Tag::Heading { .. }) => block = None,
            Event::Code(code) if code.split('(').next().map(last_name) == Some(name) => {
                mentions.extend(
                    block
                        .clone()
                        .map(|block| (bytes.start - block.start, block)),
                );
            }
            _ => {}
        }
    }
    // A list item has its bullet before the name.
    let opening = mentions.iter().find(|(offset, _)| *offset <= "- ".len());
    let (_, block) = opening.or(mentions.first())?;
    Some(&lesson[block.clone()])
}

#[cfg(test)]
mod tests {
    use super::about;

    #[test]
    fn the_paragraph_that_opens_with_the_name_goes_first() {
        let lesson = "# `sum`\n\nFirst `sum`, then `mean`.\n\n`sum_all` no.\n\n`sum(list)` adds.\n";
        assert_eq!(about(lesson, "Stats::sum"), Some("`sum(list)` adds.\n"));
        assert_eq!(about(lesson, "mean"), Some("First `sum`, then `mean`.\n"));
        assert_eq!(about(lesson, "list"), None);
    }
}
