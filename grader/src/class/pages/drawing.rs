//! Sets a failure's `details`, as drawn for a terminal, for a page of any width: sentences flow,
//! and what is laid out in columns keeps them.

use crate::report::ci::json::CaseReport;
use crate::report::ci::shared::WIDTH;
use crate::report::html::{prose, text};
use textwrap::core::display_width;

const INDENT: &str = "  ";
const HINT: &str = "\n  Hint: ";

/// Without the title and the location, so that it is the same for all who fail in this way.
pub fn render(case: &CaseReport) -> String {
    let details = case.details.as_deref().unwrap_or_default();
    let hints_start = details.rmatch_indices(HINT).take(case.hints.len()).last();
    let details = &details[..hints_start.map_or(details.len(), |(start, _)| start)];
    let blocks = details.split("\n\n").skip(1);
    let mut html: String = blocks.map(block).collect();
    for hint in &case.hints {
        html += &format!("<p class=\"hint\"><b>Hint:</b> {}</p>", prose(hint));
    }
    html
}

/// Text in columns. It shrinks to fit a narrow screen, as far as it stays legible.
pub fn fixed(lines: &str) -> String {
    let columns = lines.lines().map(display_width).max().unwrap_or(0);
    let lines: Vec<String> = lines.lines().map(with_marked_cells).collect();
    format!(
        "<pre style=\"--columns:{columns}\">{}</pre>",
        lines.join("\n")
    )
}

fn block(block: &str) -> String {
    let lines = block
        .lines()
        .map(|line| line.strip_prefix(INDENT).unwrap_or(line));
    let lines: Vec<&str> = lines.collect();
    let has_columns =
        |line: &&str| line.starts_with(' ') || line.contains("  ") || line.contains('│');
    if lines.iter().any(has_columns) {
        return fixed(&lines.join("\n"));
    }
    let was_wrapped = |line: &&str, next: &&str| {
        let word = next.split(' ').next().unwrap_or_default();
        let is_full = INDENT.len() + display_width(line) + 1 + display_width(word) > WIDTH;
        is_full || (display_width(line) > WIDTH / 2 && !line.ends_with(['.', '?', '!', ':']))
    };
    let paragraph = |lines: &[&str]| match lines {
        [line] if is_location(line) => format!("<p class=\"where\">{}</p>", text(line)),
        _ => format!("<p>{}</p>", prose(&lines.join(" "))),
    };
    let paragraphs = lines
        .chunk_by(|line, next| !is_location(line) && !is_location(next) && was_wrapped(line, next));
    paragraphs.map(paragraph).collect()
}

fn is_location(line: &str) -> bool {
    line.rsplit_once(".rs:").is_some_and(|(file, number)| {
        !file.contains(' ')
            && number.bytes().all(|byte| byte.is_ascii_digit())
            && !number.is_empty()
    })
}

/// The brackets stay, for those who cannot see the highlight.
fn with_marked_cells(line: &str) -> String {
    let is_grid_row = line.trim_start().starts_with(|c: char| c.is_ascii_digit())
        && line
            .chars()
            .all(|c| c.is_ascii_digit() || " .-×│[]".contains(c));
    let brackets: String = line.matches(['[', ']']).collect();
    match is_grid_row && brackets.replace("[]", "").is_empty() {
        true => line.replace('[', "<mark>[").replace(']', "]</mark>"),
        false => text(line),
    }
}

#[cfg(test)]
mod tests {
    use super::block;

    #[test]
    fn only_a_grids_brackets_are_highlighted() {
        assert_eq!(
            block("     0 1\n  0 [2].\n  yours  [2]\n  1 ]<["),
            "<pre style=\"--columns:10\">   0 1\n0 <mark>[2]</mark>.\nyours  [2]\n1 ]&lt;[</pre>"
        );
    }

    #[test]
    fn wrapped_sentences_are_joined_and_others_stay_apart() {
        let long = "word ".repeat(19) + "end";
        assert_eq!(
            block(&format!("  {long}\n  here.\n  Another.\n  src/lib.rs:4")),
            format!("<p>{long} here.</p><p>Another.</p><p class=\"where\">src/lib.rs:4</p>")
        );
    }
}
