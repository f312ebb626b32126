//! An exercise's `exercise.toml`, read and checked as far as that needs no code and no cases.

use super::constraints::Constraint;
use super::document::{self, TomlTable};
use super::exercise::ExerciseCrate;
use super::id::ExerciseId;
use super::paths::SETTINGS_FILE;
use super::problem::{Problems, Span, TextFile};
use super::rubric;
use super::settings::ExerciseSettings;
use crate::support::words;
use std::path::Path;
use std::sync::Arc;

/// What could be read of the file. A key that is wrong has its default, and is among the problems.
pub(super) struct ExerciseFile {
    /// The text is empty if the exercise has no such file.
    pub file: Arc<TextFile>,
    pub settings: ExerciseSettings,
    pub unit: ExerciseCrate,
    pub constraints: Vec<Constraint>,
    pub problems: Problems,
}

/// What an exercise may name in `uses`.
pub(super) struct Usable<'a> {
    pub earlier_exercises: Vec<&'a ExerciseId>,
    pub crates: &'a toml::Table,
}

impl ExerciseFile {
    pub fn read(root: &Path, id: &ExerciseId, usable: &Usable) -> Self {
        let mut problems = Problems::default();
        let path = root.join(id.fixture_folder()).join(SETTINGS_FILE);
        let file = if path.exists() {
            problems.keep(document::open(root, &path))
        } else {
            None
        };
        Self::parse(file.unwrap_or_default(), id, usable, problems)
    }

    fn parse(
        file: Arc<TextFile>,
        id: &ExerciseId,
        usable: &Usable,
        mut problems: Problems,
    ) -> Self {
        let table = problems.keep(TomlTable::parse(&file));
        let settings: Option<ExerciseSettings> = table.and_then(|table| table.read(&mut problems));
        let settings = settings.unwrap_or_default();
        rubric::check_names(&settings.staff_groups, &file, &mut problems);
        Self {
            unit: usable.crate_of(id, &settings, &file, &mut problems),
            constraints: Constraint::read_all(&settings, &file, &mut problems),
            file,
            settings,
            problems,
        }
    }
}

impl Usable<'_> {
    fn crate_of(
        &self,
        id: &ExerciseId,
        settings: &ExerciseSettings,
        file: &Arc<TextFile>,
        problems: &mut Problems,
    ) -> ExerciseCrate {
        let mut unit = ExerciseCrate {
            id: id.clone(),
            edition: settings.edition,
            uses_exercises: Vec::new(),
            uses_crates: Vec::new(),
        };
        let earlier = || self.earlier_exercises.iter().copied();
        for used in &settings.uses {
            let name = used.get_ref();
            if let Some(exercise) = earlier().find(|exercise| exercise.name == *name) {
                unit.uses_exercises.push(exercise.clone());
            } else if self.crates.contains_key(name) {
                unit.uses_crates.push(name.clone());
            } else {
                let message = format!(
                    "`{name}` is neither an earlier exercise nor in course.toml's [crates]"
                );
                let known = earlier().map(|id| &id.name).chain(self.crates.keys());
                let help = words::suggest(name, known);
                problems.add(Span::new(file, used.span()).problem(message, help));
            }
        }
        unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::points::Points;

    fn parse(text: &str) -> ExerciseFile {
        let file = Arc::new(TextFile {
            path: SETTINGS_FILE.into(),
            text: format!("title = 'Pictures'\n{text}\n"),
        });
        let usable = Usable {
            earlier_exercises: Vec::new(),
            crates: &toml::Table::new(),
        };
        let id = ExerciseId::from_folder_name("01_pictures").unwrap();
        ExerciseFile::parse(file, &id, &usable, Problems::default())
    }

    #[test]
    fn the_rubric_and_the_constraints_are_read_with_the_other_keys() {
        let read = parse(
            "weight = 0\nextra_credit = true\nfunctions.'Stack::pop'.forbid = ['loop']\n\
             [staff_groups.style]\npoints = 3\nremarks.long = { points = -1, text = 'Split it.' }",
        );
        assert_eq!(read.problems.to_string(), "");
        let rubric = read.settings.rubric();
        assert!(rubric.extra_credit && rubric.weight == Points::ZERO);
        assert_eq!(rubric.staff_points(), 3);
        assert_eq!(
            rubric.staff_groups["style"].remarks["long"].text,
            "Split it."
        );
        assert_eq!(read.constraints[0].function, "Stack::pop");
        assert_eq!(parse("").settings.rubric().weight, Points::ONE);
    }

    #[test]
    fn a_wrong_rubric_is_one_problem_with_its_line_and_cure() {
        let remark = |keys| format!("[staff_groups.style]\npoints = 3\nremarks.{keys}");
        let group = |name| format!("staff_groups.{name} = {{ points = 1 }}");
        for (text, cure) in [
            ("weight = -1".into(), "cannot be negative; write 0"),
            ("weight = 1.125".into(), "two decimals at most"),
            ("extra_credit = 2".into(), "write `true` or `false`"),
            ("extra-credit = true".into(), "did you mean `extra_credit`?"),
            ("wieght = 2".into(), "did you mean `weight`?"),
            ("[staff_group.style]".into(), "did you mean `staff_groups`?"),
            ("[staff_groups.style]".into(), "add `points = ...`"),
            ("staff_groups.a.pionts = 1".into(), "did you mean `points`?"),
            ("staff_groups.a.points = 1.5".into(), "a whole number"),
            ("[staff_groups.a]\npoints = -1".into(), "a whole number"),
            ("staff_groups = ['a']".into(), "`staff_groups.NAME = {"),
            ("staff_groups.a = 3".into(), "`staff_groups.NAME = {"),
            (group("''"), "this group is empty"),
            (group("'a '"), "remove the space"),
            (group("\"a\\nb\""), "control character"),
            (remark("a = 'b'"), "`remarks.NAME = {"),
            (remark("a = { points = 1, text = 'b' }"), "such as -1"),
            (remark("a = { text = ' ' }"), "text is empty; write what"),
            (
                remark("' a' = { text = 'b' }"),
                "this remark begins or ends",
            ),
        ] {
            let problems = parse(&text).problems.or(()).unwrap_err();
            let said = problems.to_string();
            let place = format!("{SETTINGS_FILE}:{}: ", 1 + text.lines().count());
            assert!(
                said.starts_with(&place) && said.contains(cure),
                "{text}: {said}"
            );
            assert_eq!(problems.count(), 1, "{text}: {said}");
        }
    }
}
