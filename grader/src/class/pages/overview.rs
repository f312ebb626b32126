//! The picture of the class, at the top of `index.html`.

use super::exercise::title;
use super::tally::{CaseTally, ExerciseTally, Shared, Tally};
use crate::class::output::{Column, Run};
use crate::report::html::text;
use crate::support::words::{count, join};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How many mistakes, or shared answers, stand in view.
const MOST_COMMON: usize = 10;
const MAX_UNEXPLAINED: usize = 100;

pub fn render(run: &Run, tally: &Tally) -> String {
    let mut facts = vec![count(tally.students as usize, "student")];
    for (students, what) in [
        (&tally.pending, "with a mark pending"),
        (&tally.noted, "with a note on their files"),
        (&tally.missing, "missing"),
        (&tally.late, "late"),
    ] {
        if !students.is_empty() {
            let label = format!("{} {what}", students.len());
            facts.push(who(students, &label, &label));
        }
    }
    let revealed = match run.reveal {
        true => "Students' pages show hidden failures too.",
        false => "Students' pages do not show hidden failures.",
    };
    format!(
        "<h1>{}</h1>\n<p>{}</p>\n\
         <p class=\"note\"><b>For staff only:</b> this page holds everyone's code and hidden cases. {revealed}</p>\n\
         <nav><a href=\"#marks\">Marks</a> <a href=\"#mistakes\">Known mistakes</a> \
         <a href=\"#unexplained\">Shared wrong answers</a> <a href=\"#cases\">Cases</a> \
         <a href=\"#students\">Students</a></nav>\n\
         <h2 id=\"marks\">Marks</h2>\n<div class=\"pair\"><div>{}</div><div>{}</div></div>\n\
         <h2 id=\"mistakes\">Known mistakes</h2>\n{}\n\
         <h2 id=\"unexplained\">Shared wrong answers that no known mistake explains</h2>\n{}\n\
         <h2 id=\"cases\">Pass rate of each case</h2>\n\
         <p class=\"faint\">Of the students whose code ran the case; the hardest first.</p>\n{}\n",
        text(&run.title),
        facts.join(" · "),
        spread(tally),
        exercises(run, tally),
        mistakes(run, tally),
        unexplained(run, tally),
        join(run.exercises.iter().zip(&tally.exercises).map(cases), "\n"),
    )
}

/// A link that narrows the list of students to these. `label` and `why` are HTML without tags.
fn who(students: &[u32], label: &str, why: &str) -> String {
    match students {
        [] => label.into(),
        _ => format!(
            "<a href=\"#students\" data-students=\"{}\" data-why=\"{why}\">{label}</a>",
            join(students, " ")
        ),
    }
}

fn bar(part: usize, whole: usize) -> String {
    let width = (part * 100).div_ceil(whole.max(1));
    format!("<span class=\"bar\"><span style=\"width:{width}%\"></span></span>")
}

fn spread(tally: &Tally) -> String {
    let [Some(low), Some(median), Some(high)] = [1, 2, 3].map(|quarters| tally.quartile(quarters))
    else {
        return "<p>Nobody has a total yet.</p>".into();
    };
    let band = |tenth: u32| -> Vec<u32> {
        let totals = tally.by_percent.range(tenth * 10..tenth * 10 + 10);
        totals.flat_map(|(_, students)| students).copied().collect()
    };
    let bands: Vec<_> = (0..=10).map(band).collect();
    let largest = bands.iter().map(Vec::len).max().unwrap_or(0);
    let mut rows = String::new();
    for (tenth, students) in bands.iter().enumerate().rev() {
        let range = match tenth {
            10 => "100%".into(),
            _ => format!("{}–{}%", tenth * 10, tenth * 10 + 9),
        };
        rows += &format!(
            "<tr><td class=\"number\">{range}</td><td class=\"number\">{}</td><td class=\"wide\">{}</td></tr>",
            who(
                students,
                &students.len().to_string(),
                &format!("a total of {range}")
            ),
            bar(students.len(), largest)
        );
    }
    format!(
        "<table class=\"spread\"><tr><th class=\"number\">Total</th><th colspan=\"2\">Students</th></tr>{rows}</table>\
         <p class=\"faint\">Median {median}%; the middle half lies from {low}% to {high}%. \
         Missing work and pending totals are left out.</p>"
    )
}

fn exercises(run: &Run, tally: &Tally) -> String {
    let mut rows = String::new();
    for (column, tally) in run.exercises.iter().zip(&tally.exercises) {
        let title = title(&column.id, &column.name);
        let mean = match tally.marks {
            0 => "–".into(),
            marks => format!(
                "{:.1} of {}",
                tally.points as f64 / f64::from(marks),
                column.max_score
            ),
        };
        rows += &format!("<tr><td>{title}</td><td class=\"number\">{mean}</td>");
        for (students, what) in [
            (&tally.full, "full marks"),
            (&tally.not_started, "not started"),
            (&tally.not_compiling, "does not compile"),
        ] {
            let link = who(
                students,
                &students.len().to_string(),
                &format!("{title}, {what}"),
            );
            rows += &format!("<td class=\"number\">{link}</td>");
        }
        rows += "</tr>";
    }
    let headings = ["Mean", "Full marks", "Not started", "Does not compile"];
    let headings = headings.map(|heading| format!("<th class=\"number\">{heading}</th>"));
    format!(
        "<div class=\"scroll\"><table><tr><th>Exercise</th>{}</tr>{rows}</table></div>",
        headings.concat()
    )
}

/// An exercise, a function, the name of a way to get it wrong, and who did.
type Way<'t> = (&'t Column, &'t str, &'t str, &'t Shared);

fn commonest_first<'t>(
    run: &'t Run,
    tally: &'t Tally,
    kind: fn(&ExerciseTally) -> &BTreeMap<(String, String), Shared>,
) -> Vec<Way<'t>> {
    let mut ways: Vec<Way> = Vec::new();
    for (column, tally) in run.exercises.iter().zip(&tally.exercises) {
        ways.extend(
            kind(tally)
                .iter()
                .map(|((function, name), shared)| (column, &**function, &**name, shared)),
        );
    }
    ways.sort_by_key(|(.., shared)| Reverse(shared.students.len()));
    ways
}

fn ranking(ways: &[Way], describe: impl Fn(&Way) -> String) -> String {
    let largest = ways.first().map_or(0, |(.., shared)| shared.students.len());
    let entry = |way: &Way| {
        let (column, function, _, shared) = way;
        let (id, function, what) = (text(&column.id), text(function), describe(way));
        let students = count(shared.students.len(), "student");
        format!(
            "<details class=\"way\"><summary>{} <b>{students}</b> · {id} <code>{function}</code>: {what}</summary>\
             <p>{}</p><i data-part=\"{}\"></i></details>\n",
            bar(shared.students.len(), largest),
            who(
                &shared.students,
                &format!("List the {students}"),
                &format!("{id} {function}, {what}")
            ),
            shared.example
        )
    };
    let (common, rare) = ways.split_at(ways.len().min(MOST_COMMON));
    let mut html: String = common.iter().map(entry).collect();
    if !rare.is_empty() {
        let entries: String = rare.iter().map(entry).collect();
        html += &format!(
            "<details><summary>{} more</summary>{entries}</details>",
            rare.len()
        );
    }
    html
}

fn mistakes(run: &Run, tally: &Tally) -> String {
    match &commonest_first(run, tally, |tally| &tally.mistakes)[..] {
        [] => "<p>None was recognised.</p>".into(),
        ways => ranking(ways, |(_, _, name, _)| text(name)),
    }
}

fn unexplained(run: &Run, tally: &Tally) -> String {
    let mut ways = commonest_first(run, tally, |tally| &tally.unexplained);
    ways.retain(|(.., shared)| shared.students.len() > 1);
    if ways.is_empty() {
        return "<p>No two students share one.</p>".into();
    }
    let left_out = match ways.len().saturating_sub(MAX_UNEXPLAINED) {
        0 => String::new(),
        rarer => format!("<p class=\"faint\">Left out: {rarer} that fewer share.</p>"),
    };
    ways.truncate(MAX_UNEXPLAINED);
    let ranking = ranking(&ways, |(.., shared)| match shared.only_hidden {
        true => "the same wrong answers, to hidden cases only".into(),
        false => "the same wrong answers".into(),
    });
    format!(
        "<p class=\"faint\">Each may deserve a hint in the exercise's <code>mistakes.toml</code>, or show that \
         the lesson or a case is unclear. Equal answers are no sign of copying.</p>{ranking}{left_out}"
    )
}

fn cases((column, tally): (&Column, &ExerciseTally)) -> String {
    let title = title(&column.id, &column.name);
    let percent = |case: &CaseTally| (case.passed * 100).checked_div(case.ran);
    let mut cases: Vec<_> = tally.cases.iter().collect();
    cases.sort_by_key(|(_, case)| percent(case).unwrap_or(u32::MAX));
    let Some(lowest) = cases.first().and_then(|(_, case)| percent(case)) else {
        return format!("<p>{title}: nobody's code ran.</p>");
    };
    let mut rows = String::new();
    for ((function, name, hidden), case) in &cases {
        rows += &format!(
            "<tr><td><code>{}</code>: {}{}</td><td class=\"number\">{} of {}</td><td class=\"number\">{} {}</td></tr>\n",
            text(function),
            text(name),
            if *hidden { " (hidden)" } else { "" },
            case.passed,
            case.ran,
            percent(case).map_or("–".into(), |percent| format!("{percent}%")),
            bar(case.passed as usize, case.ran as usize),
        );
    }
    format!(
        "<details class=\"rates\"><summary><b>{title}</b>: {}, the hardest passed by {lowest}%</summary>\
         <table><tr><th>Case</th><th class=\"number\">Passed</th><th class=\"number\">Rate</th></tr>\n{rows}</table></details>",
        count(cases.len(), "case")
    )
}
