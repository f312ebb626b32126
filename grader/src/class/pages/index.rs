//! `index.html`: the overview, a row for each student, and the parts of their views.

use super::head::head;
use super::parts::{Parts, Spool};
use super::tally::Tally;
use super::{overview, student_view};
use crate::class::output::file_names::file_stem;
use crate::class::output::result::{Mark, StudentResult};
use crate::class::output::{INDEX_FILE, Output, Run};
use crate::report::html::text;
use crate::support::files;
use crate::support::words::join;
use anyhow::{Context, Result};
use std::io::Read;
use std::path::PathBuf;

const STYLE: &str = include_str!("index.css");
const SCRIPT: &str = include_str!("index.js");

/// Laying out thousands of rows is slow, so the rest wait until they are asked for.
const FIRST_ROWS: u32 = 100;

pub struct Index<'o> {
    output: &'o Output,
    tally: Tally,
    rows: Spool,
    parts: Parts,
}

impl<'o> Index<'o> {
    pub fn new(output: &'o Output) -> Result<Self> {
        let cannot_write = || format!("cannot write in {}", output.root.display());
        Ok(Self {
            output,
            tally: Tally::default(),
            rows: Spool::new(&output.root).with_context(cannot_write)?,
            parts: Parts::new(&output.root).with_context(cannot_write)?,
        })
    }

    pub fn add(&mut self, result: &StudentResult) {
        let view = student_view::render(result, self.output, &mut self.parts);
        let view = self.parts.store(&view);
        let hidden = if self.tally.students < FIRST_ROWS {
            ""
        } else {
            " hidden"
        };
        self.rows.push(&format!(
            "<tr data-view=\"{view}\"{hidden}>{}</tr>\n",
            cells(result)
        ));
        self.tally.add(result, &mut self.parts);
    }

    pub fn finish(self) -> Result<PathBuf> {
        let (run, nonce) = (&self.output.run, self.parts.digest.to_string());
        let before_rows = format!(
            "{}<main id=\"overview\">\n{}<h2 id=\"students\">Students</h2>\n\
             <noscript><p class=\"note\">Searching, drawings and students' code need JavaScript. \
             All marks are in grades.csv too.</p></noscript>\n\
             <p><input id=\"search\" type=\"search\" placeholder=\"Find a student\" aria-label=\"Find a student\"> \
             <span id=\"why\"></span> <button id=\"everyone\" hidden>Show everyone</button></p>\n\
             <div class=\"scroll\"><table id=\"list\" data-first=\"{FIRST_ROWS}\"><thead><tr>{}</tr></thead>\n<tbody>\n",
            head(&format!("{}: the class", run.title), STYLE, Some(&nonce)),
            overview::render(run, &self.tally),
            headings(run),
        );
        let marked_with = &run.marked_with;
        let before_parts = format!(
            "</tbody></table></div>\n<p><span id=\"shown\" aria-live=\"polite\"></span> \
             <button id=\"more\" hidden>Show the rest</button></p>\n\
             <footer>Course version: {}<br>Seed: {}<br>{}</footer>\n</main>\n\
             <main id=\"student\" hidden><nav><a href=\"#students\">↑ The class</a> \
             <a id=\"previous\"></a> <a id=\"next\"></a></nav><div id=\"view\"></div></main>\n\
             <div id=\"parts\" hidden>",
            text(&marked_with.course_version),
            marked_with.seed,
            text(&marked_with.toolchain),
        );
        let end =
            format!("</div>\n<script nonce=\"{nonce}\">\n{SCRIPT}</script>\n</body>\n</html>\n");
        let path = self.output.root.join(INDEX_FILE);
        let cannot_write = || format!("cannot write {}", path.display());
        let page = (before_rows.as_bytes())
            .chain(self.rows.into_reader().with_context(cannot_write)?)
            .chain(before_parts.as_bytes())
            .chain(self.parts.spool.into_reader().with_context(cannot_write)?)
            .chain(end.as_bytes());
        files::write_from(&path, page)?;
        Ok(path)
    }
}

fn headings(run: &Run) -> String {
    let heading = |label: &str, class: &str| {
        let label = text(label);
        format!("<th class=\"{class}\"><button>{label}</button></th>")
    };
    let mut html = heading("Student", "name") + &heading("Total", "number");
    html.extend(
        run.exercises
            .iter()
            .map(|column| heading(&column.id, "number")),
    );
    html + &heading("Remarks", "name")
}

fn cells(result: &StudentResult) -> String {
    let total = result.total().map_or("pending".into(), |total| {
        format!("{total}/{}", result.max())
    });
    let mut html = format!(
        "<td><a href=\"#student-{}\"><bdi>{}</bdi></a></td><td class=\"number\">{total}</td>",
        file_stem(&result.student),
        text(&result.student)
    );
    for exercise in &result.exercises {
        html += &match exercise.mark() {
            Mark::Points(points) if points >= exercise.max_score => {
                format!("<td class=\"number\">{points} ✓</td>")
            }
            Mark::Points(points) => format!("<td class=\"number bad\">{points} ✗</td>"),
            Mark::Excused => "<td class=\"number\">excused</td>".into(),
            Mark::Pending => "<td class=\"number\">pending</td>".into(),
        };
    }
    let is_adjusted = result
        .exercises
        .iter()
        .any(|exercise| exercise.adjustment.is_some());
    let remarks = [
        (result.missing, "missing"),
        (result.late, "late"),
        (is_adjusted, "adjusted"),
        (!result.notes.is_empty(), "has a note"),
    ];
    let remarks = remarks
        .into_iter()
        .filter_map(|(holds, word)| holds.then_some(word));
    html + &format!("<td>{}</td>", join(remarks, ", "))
}
