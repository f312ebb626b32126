//! Lays out the blocks of an explanation for a page.

use super::templates::{Html, Templates};
use crate::report::explanation::Block;
use crate::report::explanation::difference::ItemDifference;
use crate::report::explanation::grid::{Grid, window};
use minijinja::value::Serde;
use minijinja::{Value, context};

/// Of a longer list or text, the part around the first difference is shown.
const MAX_ITEMS: usize = 120;
const MAX_ITEM_CHARS: usize = 80;

/// `table` gives what stands for a grid, which many failures may have in common.
pub fn render(
    templates: &Templates,
    blocks: &[Block],
    mut table: impl FnMut(&Grid) -> Html,
) -> Html {
    let mut has_zeros = false;
    let mut show = |block: &Block| {
        Some(match block {
            Block::Gap => return None,
            Block::Paragraph(text) => context! { kind => "paragraph", text },
            Block::Remark(text) => context! { kind => "remark", text },
            Block::Call(text) => context! { kind => "call", text },
            Block::Location(text) => context! { kind => "location", text },
            Block::Heading(text) | Block::Absent(text) => context! { kind => "heading", text },
            Block::Value { title, text } => context! { kind => "value", title, text },
            Block::Side { label, text } => {
                context! { kind => "value", title => label.trim_end(), text }
            }
            Block::Quote { title, lines } => {
                context! { kind => "quote", title, text => lines.join("\n") }
            }
            Block::Grids(grids) => {
                let with_blanks = grids.iter().filter(|grid| !grid.shows_zeros);
                has_zeros |= (with_blanks.flat_map(|grid| &grid.rows)).any(|row| row.contains(&0));
                context! { kind => "grids", tables => Value::from_iter(grids.iter().map(&mut table)) }
            }
            Block::Mismatch(it) => {
                context! { kind => "paragraph", text => it.sentence("outlined") }
            }
            Block::GridLegend => has_zeros.then(|| context! { kind => "legend" })?,
            Block::Items(difference) => items(difference),
            Block::Lines(difference) => {
                context! { kind => "lines", difference => Serde(difference) }
            }
            Block::Warning(lines) => context! { kind => "compiler", text => lines.join("\n") },
            Block::Hint { label, text } => context! { kind => "hint", label => *label, text },
        })
    };
    let blocks = Vec::from_iter(blocks.iter().filter_map(&mut show));
    templates.render("failure.html", context! { blocks })
}

fn items(difference: &ItemDifference) -> Value {
    let first_mark = |marks: &Vec<bool>| marks.iter().position(|&mark| mark);
    let focus = difference
        .marks
        .iter()
        .filter_map(first_mark)
        .min()
        .unwrap_or(0);
    let items = difference.items(MAX_ITEM_CHARS);
    let side = |(items, marks): (&Vec<String>, &Vec<bool>)| {
        let shown = window(items.len(), MAX_ITEMS, focus);
        let item = |at: usize| context! { text => &items[at], is_marked => marks[at] };
        context! {
            starts_late => shown.start > 0,
            ends_early => shown.end < items.len(),
            shown => Value::from_iter(shown.map(item)),
        }
    };
    context! {
        kind => "items",
        frame => Serde(difference.frame), names => Serde(difference.sides),
        sides => Value::from_iter(items.iter().zip(&difference.marks).map(side)),
        sentence => difference.sentence(items.iter().all(|side| side.len() <= MAX_ITEMS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::value::Value;
    use crate::report::explanation::Sides;
    use crate::report::explanation::comparison::compare;
    use crate::report::html::grid;

    fn drawn(expected: Value, actual: Value) -> String {
        let (templates, blocks) = (
            Templates::with(&[]),
            compare(
                "",
                &expected,
                &actual,
                crate::course::Tolerance::EXACT,
                Sides::ANSWERS,
            ),
        );
        render(&templates, &blocks, |it| grid::render(&templates, it, true)).to_string()
    }

    #[test]
    fn lists_and_texts_have_their_differences_marked_and_stay_text() {
        let text = |text: &str| Value::Text(text.into());
        let list = |last| Value::List(vec![text("a"), text(last)]);
        for (html, part) in [
            (
                drawn(list("b"), list("<u>")),
                "[&quot;a&quot;, <mark>&quot;&lt;u&gt;&quot;</mark>]",
            ),
            (
                drawn(text("a b"), text("a<b")),
                "&quot;a<mark>&lt;</mark>b&quot;",
            ),
            (
                drawn(text("a\nb"), text("a\n<u>")),
                r#"data-line="2" class="bad">+ &lt;u&gt;<"#,
            ),
        ] {
            assert!(html.contains(part), "no {part} in {html}");
        }
    }

    #[test]
    fn a_grid_has_the_block_lines_of_the_expected_one() {
        let square = |side| Value::grid(&vec![vec![1; side]; side]);
        let html = drawn(square(16), square(15));
        assert_eq!(html.matches("<tbody>").count(), 4 + 4);
        assert_eq!(html.matches(r#"<colgroup span="4">"#).count(), 4 + 3);
    }
}
