//! Chooses the drivers, the visible files of tests, and as much of the modules and data as those
//! need. Where the code does not tell whether a file is needed, the instructor is asked.

use super::test_data::StringsInCode;
use super::unused_items::{self, ItemName};
use crate::course::callers::data_name;
use crate::course::paths::{DRIVERS_FILE, SETTINGS_FILE};
use crate::course::rust::built_files::BuiltFiles;
use crate::course::rust::function::DRIVERS_CRATE;
use crate::course::rust::modules::last_name;
use crate::course::settings::HandoutSettings;
use crate::course::{Case, Course, Exercise, ExerciseId, FunctionKind, Sources};
use crate::support::tree::{Tree, in_folder};
use crate::support::{files, words};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeSet;

/// An exercise's files of tests, by their paths from its fixture folder.
struct ExerciseTests {
    visible: Sources,
    hidden: Sources,
    /// The modules and the data that tests may use.
    support: Sources,
    solution: Sources,
    uses_other_crates: bool,
}

/// An exercise's files of tests, by who may have them. A file that nobody needs is in no list.
#[derive(Default)]
pub struct Division {
    given: Tree,
    pub secret: Tree,
    in_doubt: Vec<String>,
}

pub fn of_all(course: &Course, exercises: &[Exercise]) -> Result<Tree> {
    let mut tree = Tree::new();
    let mut questions = Vec::new();
    for exercise in exercises {
        let mut division = divide(course, exercise)?;
        questions.extend(question(exercise, &division.in_doubt));
        division.given.extend(drivers(course, exercise)?);
        tree.extend(in_folder(&exercise.id().fixture_folder(), division.given));
    }
    ensure!(questions.is_empty(), questions.join("\n"));
    Ok(tree)
}

pub fn divide(course: &Course, exercise: &Exercise) -> Result<Division> {
    ExerciseTests::of(course, exercise)?.divide(exercise.id(), &exercise.settings.handout)
}

fn question(exercise: &Exercise, in_doubt: &[String]) -> Option<String> {
    let folder = exercise.id().fixture_folder();
    let list = words::listing(
        "cannot tell whether a visible test needs these files, so nothing is written:",
        in_doubt.iter().map(|name| format!("{folder}/{name}")),
    )?;
    let mut answer = exercise.settings.handout.clone();
    answer.withhold.extend(in_doubt.iter().cloned());
    Some(format!(
        "{list}\nList those that students need under `give`, and the others under `withhold`. \
         To withhold all, {}",
        ask_to_paste(exercise.id(), &answer)
    ))
}

/// The path of an exercise's settings, from the course's root.
pub fn settings_file(id: &ExerciseId) -> String {
    format!("{}/{SETTINGS_FILE}", id.fixture_folder())
}

/// Tells an instructor to paste these settings. The table is whole, as TOML allows neither a table
/// nor a key twice.
pub fn ask_to_paste(id: &ExerciseId, settings: &HandoutSettings) -> String {
    format!(
        "end {} with this, in place of any [handout] that it has:\n\n[handout]\n{}",
        settings_file(id),
        toml::to_string(settings).expect("lists of text are TOML")
    )
}

/// Gives the file of drivers, without those that only hidden cases call.
fn drivers(course: &Course, exercise: &Exercise) -> Result<Tree> {
    let folder = course.root.join(exercise.id().fixture_folder());
    if !folder.join(DRIVERS_FILE).exists() {
        return Ok(Tree::new());
    }
    let text = files::read_text(&folder.join(DRIVERS_FILE))?;
    let file = Tree::from([(DRIVERS_FILE.into(), text.into())]);
    let is_secret = |name: &&String| {
        let mut callers = exercise
            .cases
            .iter()
            .filter(|case| case.function.name == **name)
            .peekable();
        callers.peek().is_some() && callers.all(|case| !case.is_visible())
    };
    let mut drivers = exercise.api.callable();
    drivers.retain(|function| function.path.crate_name == DRIVERS_CRATE);
    let (secret, open): (Vec<_>, Vec<_>) =
        (drivers.iter().map(|function| &function.name)).partition(is_secret);
    let wanted = open
        .iter()
        .map(|name| ItemName::Free(last_name(name).trim_start_matches("r#").into()));
    if secret.is_empty() {
        return Ok(file);
    }
    Ok(unused_items::cut(&file, wanted.collect()))
}

impl ExerciseTests {
    fn of(course: &Course, exercise: &Exercise) -> Result<Self> {
        let id = exercise.id();
        let unit = &exercise.unit;
        let tests = |is_chosen: fn(&Case) -> bool| {
            let cases = (exercise.cases.iter())
                .filter(|case| is_chosen(case) && case.function.kind == FunctionKind::Test);
            let mut files = Tree::new();
            for case in cases {
                let text = || case.place.file.text.clone().into();
                files.entry(case.function.name.clone()).or_insert_with(text);
            }
            files.into_iter().collect()
        };
        Ok(Self {
            visible: tests(Case::is_visible),
            hidden: tests(|case| !case.is_visible()),
            support: course.test_support(&id.fixture_folder())?,
            solution: course.solution(id)?.rust_in_src(),
            uses_other_crates: !(unit.uses_exercises.is_empty() && unit.uses_crates.is_empty()),
        })
    }

    fn divide(&self, id: &ExerciseId, settings: &HandoutSettings) -> Result<Division> {
        let built = self.built_for_students(settings);
        self.refuse_wrong_names(id, settings, &built.sources)?;
        let hidden = built_from(&self.hidden, &self.support);
        let [by_visible, by_hidden, by_solution] =
            [&built.sources, &hidden.sources, &self.solution].map(StringsInCode::of);
        let data = BTreeSet::from_iter(self.support.0.keys().filter_map(|name| data_name(name)));
        let mut division = Division {
            given: built.sources.to_tree(),
            secret: self.hidden.to_tree(),
            in_doubt: Vec::new(),
        };
        let mut others = self.support.to_tree();
        let is_named = |name: &String, _: &mut Vec<u8>| {
            data_name(name).is_some_and(|file| by_visible.names(file))
                && !settings.withhold.contains(name)
        };
        division.given.extend(others.extract_if(.., is_named));
        others.retain(|name, _| !division.given.contains_key(name));
        // One file may list others.
        let given_data = (division.given.iter()).filter(|(name, _)| !name.ends_with(".rs"));
        let given_data =
            String::from_iter(given_data.map(|(_, text)| String::from_utf8_lossy(text)));
        let opens_files =
            by_visible.opens_files || by_solution.opens_files || self.uses_other_crates;
        for (name, content) in others {
            let file = data_name(&name);
            let is_for_hidden = hidden.sources.0.contains_key(&name)
                || file.is_some_and(|file| by_hidden.names(file));
            let is_hinted_at = file.is_some_and(|file| {
                by_visible.may_lead_to(file, &data)
                    || (by_solution.opens_files && by_solution.may_lead_to(file, &data))
                    || given_data.contains(file)
            });
            let is_stray_data = !name.ends_with(".rs") && !is_for_hidden && opens_files;
            let may_be_needed =
                !self.visible.0.is_empty() && (!built.is_complete || is_hinted_at || is_stray_data);
            if settings.withhold.contains(&name) || (is_for_hidden && !may_be_needed) {
                division.secret.insert(name, content);
            } else if may_be_needed && self.hidden.0.is_empty() {
                division.given.insert(name, content);
            } else if may_be_needed {
                division.in_doubt.push(name);
            }
        }
        Ok(division)
    }

    /// Gives the visible tests, the files that the instructor gives, and what those are built from.
    fn built_for_students(&self, settings: &HandoutSettings) -> BuiltFiles {
        let mut whole = self.visible.clone();
        let mut support = self.support.clone();
        (whole.0).extend(
            support
                .0
                .extract_if(.., |name, _| settings.give.contains(name)),
        );
        let mut shared = built_from(&whole, &support).sources.to_tree();
        shared.retain(|name, _| name.ends_with(".rs") && !whole.0.contains_key(name));
        if !self.hidden.0.is_empty() {
            let code = whole.0.iter().filter(|(name, _)| name.ends_with(".rs"));
            let wanted = code.flat_map(|(_, code)| unused_items::names_in(code));
            support.extend(unused_items::cut(&shared, wanted.collect()));
        }
        let mut built = built_from(&whole, &support);
        built.sources.0.extend(whole.0);
        built
    }

    fn refuse_wrong_names(
        &self,
        id: &ExerciseId,
        settings: &HandoutSettings,
        built: &Sources,
    ) -> Result<()> {
        let place = format!("{}, under [handout]", settings_file(id));
        for name in settings.give.union(&settings.withhold) {
            if !self.support.0.contains_key(name) {
                let help = words::suggest(name, self.support.0.keys());
                bail!("{place}: {name} is not a module or a data file of the tests; {help}");
            }
            ensure!(
                !(settings.withhold.contains(name) && built.0.contains_key(name)),
                "{place}: {name} is withheld, but `give` lists it, or a visible test cannot be \
                 built without it; take it out of `withhold`, or out of that test"
            );
        }
        Ok(())
    }
}

fn built_from(roots: &Sources, support: &Sources) -> BuiltFiles {
    let mut all = support.clone();
    all.0.extend(roots.0.clone());
    let code = roots.0.keys().filter(|name| name.ends_with(".rs"));
    BuiltFiles::of_tests(&all, &Vec::from_iter(code.map(String::as_str)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUPPORT: [(&str, &str); 6] = [
        (
            "tests/common/mod.rs",
            "pub fn small() { fs::read(\"a.txt\") }\npub fn large() { fs::read(\"data/b.txt\") }",
        ),
        ("tests/files/a.txt", "1"),
        ("tests/files/data/b.txt", "2"),
        ("tests/old/mod.rs", ""),
        ("tests/oracle/mod.rs", "include!(\"table.in\");"),
        ("tests/oracle/table.in", ""),
    ];
    const HIDDEN: &str = "mod common; mod oracle; #[test] fn test() { common::large() }";

    fn divided(visible: &str, hidden: Option<&str>, settings: &str) -> Result<Division> {
        let visible = format!("mod common; #[test] fn test() {{ common::small(); {visible} }}");
        let tests = ExerciseTests {
            visible: Sources::from_texts([("tests/open.rs", &*visible)]),
            hidden: Sources::from_texts(hidden.map(|code| ("tests/secret.rs", code))),
            support: Sources::from_texts(SUPPORT),
            solution: Sources::default(),
            uses_other_crates: false,
        };
        let id = ExerciseId::from_folder_name("01_any").unwrap();
        tests.divide(&id, &toml::from_str(settings).unwrap())
    }

    #[test]
    fn a_file_is_given_only_if_a_visible_test_leads_to_it() {
        let division = divided("", Some(HIDDEN), "").unwrap();
        let given = Vec::from_iter(division.given.keys());
        assert_eq!(
            given,
            ["tests/common/mod.rs", "tests/files/a.txt", "tests/open.rs"]
        );
        assert!(division.in_doubt.is_empty() && division.secret.len() == 4);
        let division = divided("include_str!(\"files/data/b.txt\");", Some(HIDDEN), "").unwrap();
        assert!(division.given.contains_key("tests/files/data/b.txt"));
    }

    #[test]
    fn a_name_that_is_worked_out_is_a_doubt_until_the_instructor_says() {
        let name = "tests/files/data/b.txt";
        for visible in [
            "format!(\"data/{n}.txt\")",
            "format!(\"{}.txt\", n)",
            "Path::new(\"data\").join(n)",
            "load(\"b\")",
            "fs::read_dir(here)",
        ] {
            assert_eq!(divided(visible, Some(HIDDEN), "").unwrap().in_doubt, [name]);
            assert!(divided(visible, None, "").unwrap().given.contains_key(name));
            for (key, is_given) in [("give", true), ("withhold", false)] {
                let division =
                    divided(visible, Some(HIDDEN), &format!("{key} = ['{name}']")).unwrap();
                assert!(division.in_doubt.is_empty());
                assert_eq!(division.given.contains_key(name), is_given);
            }
        }
        let made = "macro_rules! load { ($n:expr) => { include_str!($n) } }";
        assert_eq!(divided(made, Some(HIDDEN), "").unwrap().in_doubt.len(), 4);
    }

    #[test]
    fn a_wrong_answer_is_refused() {
        let refusal = |settings| {
            divided("", Some(HIDDEN), settings)
                .err()
                .unwrap()
                .to_string()
        };
        assert!(refusal("withhold = ['tests/a.txt']").contains("did you mean `tests/files/a.txt`"));
        assert!(refusal("withhold = ['tests/common/mod.rs']").contains("cannot be built"));
    }
}
