//! Lays out the blocks of an explanation for a page.

use super::templates::{Html, Templates};
use crate::report::explanation::difference::{ComparedItem, ItemDifference, ItemsShown};
use crate::report::explanation::grid::{Grid, window};
use crate::report::explanation::{Block, Sides};
use minijinja::value::Serde;
use minijinja::{Value, context};

/// In a longer list or text, only the part around the first difference is shown.
const MAX_ITEMS: usize = 120;
const MAX_ITEM_CHARS: usize = 80;

/// `table` gives what stands for a grid, which many failures may have in common.
pub fn render(
    templates: &Templates,
    blocks: &[Block],
    mut table: impl FnMut(&Grid) -> Html,
) -> Html {
    let mut has_blank_cells = false;
    let mut shown = Vec::new();
    for block in blocks {
        shown.push(match block {
            Block::Gap => continue,
            Block::Paragraph(text) => context! { kind => "paragraph", text },
            Block::Remark(text) => context! { kind => "remark", text },
            Block::Call(text) => context! { kind => "call", text },
            Block::Location(text) => context! { kind => "location", text },
            Block::Heading(text) | Block::Absent(text) => context! { kind => "heading", text },
            Block::Value { title, text } => context! { kind => "value", title, text },
            Block::Side { label, text, .. } => context! { kind => "value", title => *label, text },
            Block::Quote { title, lines } => {
                context! { kind => "quote", title, text => lines.join("\n") }
            }
            Block::Grids(grids) => {
                has_blank_cells |= grids.iter().any(leaves_cells_blank);
                let tables = Value::from_iter(grids.iter().map(&mut table));
                context! { kind => "grids", tables }
            }
            Block::GridMismatch(mismatch) => {
                context! { kind => "paragraph", text => mismatch.sentence("outlined") }
            }
            Block::GridLegend if has_blank_cells => context! { kind => "legend" },
            Block::GridLegend => continue,
            Block::Items(difference) => items(difference),
            Block::Lines(difference) => context! {
                kind => "lines",
                names => names(difference.sides),
                lines => Serde(&difference.lines),
                is_cut => difference.is_cut,
            },
            Block::CompilerMessage(lines) => {
                context! { kind => "compiler", text => lines.join("\n") }
            }
            Block::Hint { label, text } => context! { kind => "hint", label => *label, text },
        });
    }
    templates.render("failure.html", context! { blocks => shown })
}

fn leaves_cells_blank(grid: &Grid) -> bool {
    !grid.shows_zeros && grid.rows.iter().any(|row| row.contains(&0))
}

fn names(sides: Sides) -> Value {
    context! { expected => sides.expected(), actual => sides.actual() }
}

fn items(difference: &ItemDifference) -> Value {
    let items = difference.items(MAX_ITEM_CHARS);
    let side = |items: &Vec<ComparedItem>| {
        let shown = window(items.len(), MAX_ITEMS, difference.first_mark());
        context! {
            starts_late => shown.start > 0,
            ends_early => shown.end < items.len(),
            shown => Serde(&items[shown]),
        }
    };
    let shown = if items.iter().all(|side| side.len() <= MAX_ITEMS) {
        ItemsShown::All
    } else {
        ItemsShown::Some
    };
    context! {
        kind => "items",
        punctuation => Serde(difference.punctuation),
        names => names(difference.sides),
        sides => Value::from_iter(items.iter().map(side)),
        sentence => difference.sentence(shown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::value::Value;
    use crate::report::explanation::comparison::Comparer;
    use crate::report::html::grid;

    fn drawn(expected: Value, actual: Value) -> String {
        let comparer = Comparer {
            tolerance: crate::course::Tolerance::EXACT,
            sides: Sides::Answers,
        };
        let blocks = comparer.compare(None, &expected, &actual);
        let templates = Templates::with(&[]);
        let table = |grid: &Grid| grid::render(&templates, grid, true);
        render(&templates, &blocks, table).to_string()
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
