//! Fills the pages' templates. A class fails in the same few ways, so what was made is kept.

use super::TEMPLATES;
use super::pieces::SharedPieces;
use crate::judge::verdict::CaseVerdict;
use crate::report::explanation::failure::{CauseOrder, explain};
use crate::report::html::templates::Html;
use crate::report::html::{failure, grid};
use serde::Serialize;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

/// What is kept is forgotten past this size, so that memory does not grow with the class.
const MAX_KEPT_BYTES: usize = 16 << 20;
/// Past this size the class page would be slow to open, so further failures link to their student's page.
const MAX_INDEX_BYTES: usize = 24 << 20;

#[derive(Default)]
pub struct PageRenderer {
    /// The pieces of the class page. A student's page has none, as it has no script.
    pub pieces: Option<SharedPieces>,
    kept: HashMap<u64, Html>,
    kept_bytes: usize,
}

impl PageRenderer {
    pub fn for_class_page(pieces: SharedPieces) -> Self {
        Self {
            pieces: Some(pieces),
            ..Self::default()
        }
    }

    /// Gives what `make` gives, which must follow from `key` alone. In the index, that is stored as a
    /// piece, and this gives its placeholder.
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

    /// Does as `shared` does, for what is unlikely to be asked for again.
    pub fn share(&mut self, html: Html) -> Html {
        match &mut self.pieces {
            Some(pieces) => pieces.placeholder(&html),
            None => html,
        }
    }

    /// Says whether there is room to draw what few will open.
    pub fn has_room(&self) -> bool {
        (self.pieces.as_ref()).is_none_or(|pieces| pieces.bytes < MAX_INDEX_BYTES)
    }

    pub fn render(&mut self, template: &str, data: impl Serialize + Hash) -> Html {
        self.shared((template, &data), |_| TEMPLATES.render(template, &data))
    }

    /// Draws text that was laid out for a terminal.
    pub fn preformatted(&mut self, text: &str) -> Html {
        self.render("text.html", minijinja::context! { text => text.trim_end() })
    }

    pub fn failure(&mut self, case: &CaseVerdict, block_lines: bool) -> Html {
        let blocks = explain(case, CauseOrder::Last);
        self.shared(("failure.html", &blocks, block_lines), |this| {
            failure::render(&TEMPLATES, &blocks, |drawn| {
                let key = ("grid.html", drawn, block_lines);
                this.shared(key, |_| grid::render(&TEMPLATES, drawn, block_lines))
            })
        })
    }
}
