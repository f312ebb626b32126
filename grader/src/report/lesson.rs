//! A lesson, followed by where to write and how AI help may be used.

use super::markdown;
use super::terminal::page::{LINK, Page, STRONG, paint};
use crate::course::exercise::Exercise;
use crate::course::rust::api::Declared;
use crate::course::rust::sources::LIB;
use crate::course::settings::AiLabel;
use crate::support::words::join;

pub fn render(exercise: &Exercise, lesson: &str, width: usize) -> String {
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
        !it.provided && path.contains("/src/") && !path.ends_with(LIB)
    };
    let has_modules = exercise.api.declared.iter().any(is_in_module);
    let within = if has_modules { "src/" } else { LIB };
    let file = format!("{}/{within}", exercise.id().exercise_folder());
    page.heading(&format!("Write your code in {}", paint(LINK, file)));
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
