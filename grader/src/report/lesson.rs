//! A lesson, followed by where to write and how AI help may be used.

use super::markdown;
use super::terminal::page::{LINK, Page, STRONG, paint};
use crate::course::exercise::Exercise;
use crate::course::rust::api::Declared;
use crate::course::rust::built_files::Roots;
use crate::course::settings::AiLabel;
use crate::support::words::join;

pub(crate) fn render(exercise: &Exercise, roots: Roots, lesson: &str, width: usize) -> String {
    let mut page = Page::new(width);
    page.append(&markdown::render(lesson, width));
    page.gap();
    let exceptions = exercise.settings.ai_exceptions();
    for label in [AiLabel::None, AiLabel::Support, AiLabel::Material] {
        let names = exceptions.iter().filter(|(_, own)| *own == label);
        let names = join(names.map(|(name, _)| name), ", ");
        if !names.is_empty() {
            page.heading(&format!("For {names}: {}.", described(label)));
        }
    }
    let rest = match exceptions.is_empty() {
        true => "this exercise",
        false => "the rest",
    };
    page.heading(&format!("For {rest}: {}.", described(exercise.settings.ai)));
    let is_in_module = |it: &Declared| {
        let path = &it.place.file.path;
        let is_root = roots.handed_out().iter().any(|root| path.ends_with(root));
        !it.provided && path.contains("/src/") && !is_root
    };
    let places = match exercise.api.declared.iter().any(is_in_module) {
        true => &["src/"],
        false => roots.handed_out(),
    };
    let file = |root| paint(LINK, format!("{}/{root}", exercise.id().exercise_folder()));
    let files = join(places.iter().map(file), " and ");
    page.heading(&format!("Write your code in {files}"));
    page.finish()
}

fn described(label: AiLabel) -> String {
    let meaning = match label {
        AiLabel::None => "work on your own",
        AiLabel::Support => "it may explain and advise",
        AiLabel::Material => "its output is what you study",
    };
    format!("{} ({meaning})", paint(STRONG, label))
}
