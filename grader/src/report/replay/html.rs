//! A replay as one page that needs nothing else.

use super::frames::{Replay, as_rows};
use crate::course::values::grid_text::block_side;
use crate::report::html::templates::Templates;
use minijinja::context;
use serde_json::json;
use std::collections::HashMap;
use std::sync::LazyLock;

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::with(&[("page.html", include_str!("page.html"))]));
/// Tells a page that may be written over from anyone's own file.
pub const SIGNATURE: &str = r#"<meta name="generator" content="grader replay">"#;

pub fn render(replay: &Replay) -> String {
    // Most rows are as they were a step before, so each is stored once.
    let (mut numbers, mut rows, mut frames) = (HashMap::new(), Vec::new(), Vec::new());
    for frame in &replay.frames {
        let numbered = frame.iter().map(|row| {
            *numbers.entry(row).or_insert_with(|| {
                // As text, since JavaScript rounds large numbers.
                rows.push(row.iter().map(i64::to_string).collect::<Vec<_>>());
                rows.len() - 1
            })
        });
        frames.push(numbered.collect::<Vec<usize>>());
    }
    let captions: Vec<String> = (0..=replay.steps())
        .map(|step| replay.caption(step))
        .collect();
    let data = json!({
        "block": block_side(&as_rows(&replay.frames[0])).filter(|_| replay.blocks),
        "rows": rows,
        "frames": frames,
        "captions": captions,
        "filled": replay.filled,
    });
    let page = context! {
        title => &replay.title,
        summary => replay.summary(),
        notes => &replay.notes,
        // Without a `<`, no text can end the script that holds it.
        data => data.to_string().replace('<', "\\u003c"),
    };
    TEMPLATES.render("page.html", page).to_string()
}
