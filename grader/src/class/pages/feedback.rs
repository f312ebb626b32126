//! The page that is sent to a student. It is made from their `Feedback` alone, so it cannot hold
//! what they may not see, and it has no script.

use super::exercise::{self, Showing};
use super::head::head;
use crate::class::output::feedback::Feedback;
use crate::report::html::text;

pub fn render(course: &str, feedback: &Feedback) -> String {
    let mut showing = Showing {
        draws_all: true,
        share: &mut |html| html,
    };
    let (mut rows, mut sections) = (String::new(), String::new());
    for (number, each) in feedback.exercises.iter().enumerate() {
        let (title, mark) = (exercise::title(each.id, each.name), exercise::mark(each));
        rows += &format!(
            "<tr><td><a href=\"#exercise-{number}\">{title}</a></td><td>{mark}</td></tr>\n"
        );
        sections += &format!(
            "<section id=\"exercise-{number}\"><h2>{title} {mark}</h2>\n{}</section>\n",
            exercise::body(each, &mut showing)
        );
    }
    format!(
        "{}<p class=\"faint\">{}</p>\n<h1>Feedback for <bdi>{}</bdi></h1>\n{}\n\
         <table aria-label=\"Marks\">\n{rows}</table>\n\
         <p class=\"faint\">A group of cases earns its points only if all of them pass.</p>\n\
         {sections}<footer>Your sources: {}<br>Course version: {}<br>{}</footer>\n</body>\n</html>\n",
        head(&format!("{}: {course}", feedback.student), "", None),
        text(course),
        text(feedback.student),
        exercise::total(feedback),
        text(feedback.sources_hash),
        text(feedback.course_version),
        text(feedback.toolchain),
    )
}
