//! The picture of the class, at the top of `index.html`.

use super::common_mistakes;
use super::exercise::title;
use super::tally::{CaseKey, CaseTally, ExerciseTally, Tally};
use super::widgets::{bar, link_to};
use crate::class::output::{Column, Run};
use crate::report::html::text;
use crate::support::words::{count, join};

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
            facts.push(link_to(students, &label, &label));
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
        common_mistakes::mistakes(run, tally),
        common_mistakes::unexplained(run, tally),
        join(run.exercises.iter().zip(&tally.exercises).map(cases), "\n"),
    )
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
            link_to(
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
            let link = link_to(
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

fn cases((column, tally): (&Column, &ExerciseTally)) -> String {
    let title = title(&column.id, &column.name);
    let percent = |case: &CaseTally| (case.passed * 100).checked_div(case.ran);
    let mut cases: Vec<_> = tally.cases.iter().collect();
    cases.sort_by_key(|(_, case)| percent(case).unwrap_or(u32::MAX));
    let Some(lowest) = cases.first().and_then(|(_, case)| percent(case)) else {
        return format!("<p>{title}: nobody's code ran.</p>");
    };
    let mut rows = String::new();
    for (
        CaseKey {
            function,
            name,
            hidden,
        },
        case,
    ) in &cases
    {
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
