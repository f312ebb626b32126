//! Fills the pages' templates. A class fails in the same few ways, so what was made is kept.

use super::parts::SharedPieces;
use crate::judge::verdict::CaseVerdict;
use crate::report::explanation::failure::{CauseOrder, explain};
use crate::report::html::templates::{Html, Templates, embedded};
use crate::report::html::{failure, grid};
use serde::Serialize;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

/// So that memory does not grow with the class.
const MAX_KEPT_BYTES: usize = 16 << 20;
/// Past this, the index would be slow to open.
const MAX_INDEX_BYTES: usize = 24 << 20;

pub static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    Templates::with(embedded![
        "cases.html",
        "counts.html",
        "example.html",
        "exercise.html",
        "feedback.html",
        "heading.html",
        "index.css",
        "index.html",
        "index.js",
        "list.js",
        "losses.html",
        "mark.html",
        "marking/code.js",
        "marking/conflicts.js",
        "marking/controls.js",
        "marking/data.js",
        "marking/desk.js",
        "marking/earlier.js",
        "marking/file.js",
        "marking/form.js",
        "marking/grades.js",
        "marking/lines.js",
        "marking/marking.css",
        "marking/marking.html",
        "marking/navigation.js",
        "marking/notices.js",
        "marking/panel.js",
        "marking/queue.js",
        "marking/storage.js",
        "marking/tutor.js",
        "marking/words.js",
        "more_cases.html",
        "names.js",
        "overview.html",
        "page.html",
        "pages.css",
        "part.html",
        "placeholder.html",
        "rates.html",
        "row.html",
        "said.html",
        "source.html",
        "student_view.html",
        "text.html",
        "total.html",
    ])
});

#[derive(Default)]
pub struct PageRenderer {
    /// Those of the index. A student's page has none, as it has no script.
    pub parts: Option<SharedPieces>,
    kept: HashMap<u64, Html>,
    kept_bytes: usize,
}

impl PageRenderer {
    pub fn with(parts: SharedPieces) -> Self {
        Self {
            parts: Some(parts),
            ..Self::default()
        }
    }

    /// What `make` gives, which must follow from `key` alone. In the index, that is stored as a
    /// part, and this gives its placeholder.
    pub fn shared(&mut self, key: impl Hash, make: impl FnOnce(&mut Self) -> Html) -> Html {
        let key = self.kept.hasher().hash_one(key);
        if let Some(html) = self.kept.get(&key) {
            return html.clone();
        }
        let html = make(self);
        let html = self.share(html);
        if self.kept_bytes > MAX_KEPT_BYTES {
            self.kept.clear();
            self.kept_bytes = 0;
        }
        self.kept_bytes += html.as_str().len();
        self.kept.insert(key, html.clone());
        html
    }

    /// As `shared`, for what is unlikely to be asked for again.
    pub fn share(&mut self, html: Html) -> Html {
        match &mut self.parts {
            Some(parts) => parts.placeholder(&html),
            None => html,
        }
    }

    /// Whether there is room to draw what few will open.
    pub fn has_room(&self) -> bool {
        (self.parts.as_ref()).is_none_or(|parts| parts.bytes < MAX_INDEX_BYTES)
    }

    pub fn render(&mut self, template: &str, data: impl Serialize + Hash) -> Html {
        self.shared((template, &data), |_| TEMPLATES.render(template, &data))
    }

    /// Text that was laid out for a terminal.
    pub fn preformatted(&mut self, text: &str) -> Html {
        self.render("text.html", minijinja::context! { text => text.trim_end() })
    }

    pub fn failure(&mut self, case: &CaseVerdict, block_lines: bool) -> Html {
        let blocks = explain(case, CauseOrder::Last);
        self.shared(("failure.html", &blocks, block_lines), |this| {
            failure::render(&TEMPLATES, &blocks, |it| {
                let key = ("grid.html", it, block_lines);
                this.shared(key, |_| grid::render(&TEMPLATES, it, block_lines))
            })
        })
    }
}
