//! Draws a lesson for a terminal, followed by how AI help may be used and where to write.

pub(crate) mod markdown;
pub(crate) mod passage;

use super::terminal::page::{LINK, Page, STRONG, paint};
use crate::course::Exercise;
use crate::course::rust::built_files::Roots;
use crate::course::settings::{AiLabel, ExerciseSettings};
use crate::support::words::join;

pub(crate) fn render(exercise: &Exercise, roots: Roots, lesson: &str, width: usize) -> String {
    let mut page = Page::new(width);
    page.append(&markdown::render(lesson, width));
    page.gap();
    draw_ai_labels(&mut page, &exercise.settings);
    let folder = exercise.id().exercise_folder();
    let places = places_to_write(exercise, roots).iter();
    let links = places.map(|place| paint(LINK, format!("{folder}/{place}")));
    page.heading(&format!("Write your code in {}", join(links, " and ")));
    page.finish()
}

/// Names the functions that have a label of their own first, and then the exercise's label.
fn draw_ai_labels(page: &mut Page, settings: &ExerciseSettings) {
    let exceptions = settings.ai_exceptions();
    for label in [AiLabel::None, AiLabel::Support, AiLabel::Material] {
        let functions: Vec<_> = exceptions
            .iter()
            .filter_map(|(function, own_label)| (*own_label == label).then_some(function))
            .collect();
        if !functions.is_empty() {
            let functions = join(functions, ", ");
            page.heading(&format!("For {functions}: {}.", described(label)));
        }
    }
    let rest = if exceptions.is_empty() {
        "this exercise"
    } else {
        "the rest"
    };
    page.heading(&format!("For {rest}: {}.", described(settings.ai)));
}

fn described(label: AiLabel) -> String {
    let meaning = match label {
        AiLabel::None => "work on your own",
        AiLabel::Support => "it may explain and advise",
        AiLabel::Material => "its output is what you study",
    };
    format!("{} ({meaning})", paint(STRONG, label))
}

/// The crate's root files, or its whole `src` folder if there is work to do in a module.
fn places_to_write(exercise: &Exercise, roots: Roots) -> &'static [&'static str] {
    let root_files = roots.handed_out();
    let has_work_in_a_module = exercise.api.declared.iter().any(|function| {
        let path = &function.place.file.path;
        let is_in_root = root_files.iter().any(|root| path.ends_with(root));
        !function.provided && path.contains("/src/") && !is_in_root
    });
    if has_work_in_a_module {
        &["src/"]
    } else {
        root_files
    }
}
