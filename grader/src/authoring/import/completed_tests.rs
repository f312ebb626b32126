//! Finds the unit tests that the starter code has otherwise than the solution. Those have blanks,
//! so they stay in the student's file, and the course gets only what both versions have in common.

use crate::course::fixtures::blanks::{Assertion, TestOutline};
use crate::course::fixtures::test_placement::COMPLETED_IN;
use crate::course::fixtures::test_source::FileItems;
use crate::course::paths::TESTS_FOLDER;
use crate::course::rust::modules::Module;
use crate::course::rust::sources::{LIB, Sources};
use crate::course::rust::tokens::Tokens;
use crate::support::files;
use anyhow::Result;
use std::path::Path;

/// One test as the solution and the starter code have it.
struct TestPair {
    path: String,
    solved: TestOutline,
    given: TestOutline,
}

/// The course's file for the tests in one of the solution's, if students are to complete them.
pub fn file_for(solved: &Module, starter: &Sources) -> Option<String> {
    let solved_tokens = Tokens::with_tests(&solved.file.text);
    let given_tokens = starter.0.get(&solved.file_name)?.tokens_with_tests();
    let pair = |path: &String| {
        Some(TestPair {
            solved: TestOutline::find(&solved_tokens, path)?,
            given: TestOutline::find(&given_tokens, path)?,
            path: path.clone(),
        })
    };
    let items = FileItems::of(solved);
    let tests = items
        .functions
        .iter()
        .filter(|function| function.is_some_test());
    let pairs = Vec::from_iter(tests.filter_map(|function| pair(&function.path)));
    let has_blanks = pairs
        .iter()
        .any(|pair| !pair.solved.is_same_as(&pair.given));
    has_blanks.then(|| {
        let module = format!("crate::{}", solved.prefix.replace("r#", ""));
        let tests = Vec::from_iter(pairs.iter().map(|pair| (&*pair.path, pair)));
        format!(
            "{COMPLETED_IN} {}\n\n{}",
            module.trim_end_matches(':'),
            spell(&tests)
        )
    })
}

/// A student hands in only their library. So a file of `tests` in which the starter crate has a
/// `todo!()`, and the solution has none, becomes a module at the end of each one's library.
pub fn move_into_library(
    crate_name: &str,
    starter_folder: &Path,
    tests: &mut Sources,
    [solution, starter]: [&mut Sources; 2],
) -> Result<()> {
    let has_todo = |code: &str| Tokens::with_tests(code).has_one_of(&["todo"]);
    let mut import = format!("\n#[cfg(test)]\nextern crate self as {crate_name};\n");
    for name in Vec::from_iter(tests.0.keys().cloned()) {
        let path = starter_folder.join(TESTS_FOLDER).join(&name);
        let Some(stem) = name
            .strip_suffix(".rs")
            .filter(|stem| !stem.contains('/') && path.is_file())
        else {
            continue;
        };
        let given = files::read_text(&path)?;
        if let Some(solved) = tests
            .text(&name)
            .filter(|solved| !has_todo(solved) && has_todo(&given))
        {
            let module = format!("{}_tests", stem.replace('-', "_"));
            for (code, text) in [(&mut *solution, solved), (&mut *starter, given)] {
                let body = textwrap::indent(text.trim_end(), "    ");
                code.append(
                    LIB,
                    &format!("{import}\n#[cfg(test)]\nmod {module} {{\n{body}\n}}\n"),
                );
            }
            import.clear();
            tests.0.remove(&name);
        }
    }
    Ok(())
}

/// Writes these tests, each of which comes with its path from here.
fn spell(tests: &[(&str, &TestPair)]) -> String {
    let module_of = |path: &str| path.split_once("::").map(|(module, _)| module.to_owned());
    let mut parts = Vec::new();
    for neighbours in tests.chunk_by(|first, second| module_of(first.0) == module_of(second.0)) {
        match module_of(neighbours[0].0) {
            None => parts.extend(neighbours.iter().map(|(name, pair)| pair.spell(name))),
            Some(module) => {
                let inner = neighbours
                    .iter()
                    .map(|&(path, pair)| (&path[module.len() + 2..], pair));
                let inner = textwrap::indent(&spell(&Vec::from_iter(inner)), "    ");
                parts.push(format!("mod {module} {{\n{inner}}}\n"));
            }
        }
    }
    parts.join("\n")
}

impl TestPair {
    /// An assertion of the solution's gets in only if the starter code shows it too.
    fn spell(&self, name: &str) -> String {
        let mut unmatched = Vec::from_iter(&self.solved.assertions);
        let mut blanks = Vec::new();
        let mut lines = Vec::new();
        let line = |text: &str, given: &Assertion, solved: &Assertion| match given.is_statement
            && solved.is_statement
        {
            true => format!("    {text};\n"),
            false => format!("    {{ {text}; }}\n"),
        };
        for given in &self.given.assertions {
            match unmatched.iter().position(|solved| solved.is_same_as(given)) {
                Some(position) => lines.push(line(&given.text, given, unmatched.remove(position))),
                None => blanks.push(given),
            }
        }
        let blanks = blanks.into_iter().zip(unmatched);
        lines.extend(blanks.map(|(given, solved)| line("assert!()", given, solved)));
        let should_panic = if self.solved.should_panic {
            "#[should_panic]\n"
        } else {
            ""
        };
        format!(
            "#[test]\n{should_panic}fn {name}() {{\n{}}}\n",
            lines.concat()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::authoring::import::inlining::parse;

    #[test]
    fn only_what_the_starter_shows_is_written_down() {
        let code = "mod tests { #[test] fn a() { assert!(b); if c { assert_eq!(d, 42); } } }";
        let of = |starter: &str| {
            let solved = parse(LIB, code.into()).unwrap();
            file_for(&solved, &Sources::from_texts([(LIB, starter)]))
        };
        assert_eq!(of(code), None);
        assert_eq!(
            of(&code.replace("42", "???")).unwrap(),
            "// grader: completed in crate\n\nmod tests {\n    #[test]\n    fn a() {\n        \
             assert!(b);\n        { assert!(); }\n    }\n}\n"
        );
    }
}
