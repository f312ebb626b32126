//! Decides whether edited code may run without a sandbox.
//!
//! Edited code is code that nobody wrote, and its answers go to tests that never expected them. So
//! it runs through `Runner::guarded`. Where there is no sandbox for that, it runs only if nothing in
//! its programs can reach outside them.

use crate::build::Recipe;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::tokens::{Token, Tokens};
use crate::course::{Course, Exercise, Function, FunctionKind, Sources};
use anyhow::Result;

/// Safe code reaches outside only through these modules of the standard library.
const OUTSIDE_MODULES: [&str; 6] = ["fs", "process", "net", "os", "env", "path"];
/// With these words, code can do anything, or bring in text that is not seen here.
const UNCHECKABLE_WORDS: [&str; 4] = ["unsafe", "asm", "global_asm", "include"];

/// Whether no edit of this code could do harm when cases call it through these functions.
pub fn is_ruled_out<'a>(
    course: &Course,
    exercise: &Exercise,
    recipe: &Recipe,
    called: impl Iterator<Item = &'a Function>,
) -> Result<bool> {
    // A crate from a registry could do anything.
    if recipe.uses_other_crates() {
        return Ok(false);
    }
    let mut callers: Vec<&Function> = called.collect();
    // Tests may lie in the program, or start it.
    let may_run_main =
        |caller: &&Function| caller.is_program() || caller.kind == FunctionKind::Test;
    let roots = if callers.iter().any(may_run_main) {
        Roots::Both
    } else {
        Roots::Library
    };
    let mut texts = Vec::new();
    for package in recipe.packages() {
        let built = BuiltFiles::among(&package.sources, roots);
        texts.extend(rust_texts(&package.sources, |name| built.may_include(name)));
    }

    callers.retain(|function| function.kind != FunctionKind::Own && !function.is_program());
    callers.dedup_by_key(|caller| &caller.place.file.path);
    if callers
        .iter()
        .any(|caller| caller.kind == FunctionKind::Test)
    {
        let helpers = course.test_support(&exercise.id().fixture_folder())?;
        texts.extend(rust_texts(&helpers, |_| true));
    }
    texts.extend(callers.iter().map(|caller| caller.place.file.text.clone()));
    Ok(stay_inside(&texts))
}

/// Only `include!` and `#[path]` make code of other files, and both count as reaching outside.
fn rust_texts(sources: &Sources, is_built: impl Fn(&str) -> bool) -> Vec<String> {
    let files = sources.0.keys();
    let built = files.filter(|name| name.ends_with(".rs") && is_built(name));
    // What cannot be decoded does not compile either.
    built.filter_map(|name| sources.text(name)).collect()
}

fn stay_inside(texts: &[String]) -> bool {
    let lexed: Option<Vec<Tokens>> = texts.iter().map(|text| Tokens::exact(text)).collect();
    let Some(files) = lexed else {
        return false;
    };
    let any_file_has = |words: &[&str]| files.iter().any(|file| file.has_one_of(words));
    // A macro could make a module's name of any word.
    let may_hide_a_module = any_file_has(&["macro_rules"]) && any_file_has(&OUTSIDE_MODULES);
    !any_file_has(&UNCHECKABLE_WORDS)
        && !may_hide_a_module
        && !files.iter().any(|file| names_the_outside(&file.list))
}

/// A variable or a function may be called `path` or `process`, so only the use of such a word as a
/// module or an attribute counts.
fn names_the_outside(tokens: &[Token]) -> bool {
    use Token::{Open, Punct};
    let mut is_in_import = false;
    (0..tokens.len()).any(|at| {
        is_in_import = tokens[at].is("use") || (is_in_import && tokens[at] != Punct(';'));
        match &tokens[at..] {
            [Open('[') | Punct(','), word, Punct('='), ..] => word.is("path"),
            [word, Punct(':'), Punct(':'), ..] => word.is_one_of(&OUTSIDE_MODULES),
            [word, ..] => is_in_import && word.is_one_of(&OUTSIDE_MODULES),
            [] => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::stay_inside;

    #[test]
    fn every_way_to_name_the_outside_is_seen() {
        for code in [
            "fn f() { std::fs::remove_file(name); }",
            "fn f() { std::r#fs::remove_file(name); }",
            "use std::{fs as disk};",
            "use std::*; fn f() { process::exit(0) }",
            "macro_rules! m { ($a:ident) => { std::$a::remove_file(\"\") } } fn f() { m!(fs); }",
            "fn f() { unsafe { g() } }",
            "include!(\"more.txt\");",
            "#[path = \"../other.txt\"] mod other;",
            "#[cfg_attr(all(), path = \"../other.txt\")] mod other;",
            "#[cfg(test)] mod tests { use std::net::TcpStream; }",
            "fn f( {",
        ] {
            assert!(!stay_inside(&[code.into()]), "{code}");
        }
        let plain = "use std::fmt; /** std::fs */ fn process(env: u8) { let path = \"std::fs\"; }";
        assert!(stay_inside(&[plain.into()]));
    }
}
