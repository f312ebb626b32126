//! Edited code is code that nobody wrote, and its answers go to tests that never expected them.
//! Without a sandbox, it runs only if nothing in its programs can reach outside them.

use crate::build::Recipe;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::tokens::{Token, Tokens};
use crate::course::{Case, Course, Exercise, FunctionKind, Sources};
use anyhow::Result;

/// Safe code reaches outside only through these modules of the standard library.
const MODULES: [&str; 6] = ["fs", "process", "net", "os", "env", "path"];
/// With these, code can do anything, or bring in text that is not seen here.
const WORDS: [&str; 4] = ["unsafe", "asm", "global_asm", "include"];

pub fn is_ruled_out<'a>(
    course: &Course,
    exercise: &Exercise,
    recipe: &Recipe,
    cases: impl Iterator<Item = &'a Case>,
) -> Result<bool> {
    let is_exercise = |name: &String| recipe.packages().any(|package| package.name == *name);
    let mut texts = Vec::new();
    for package in recipe.packages() {
        if !package.uses.iter().all(is_exercise) {
            return Ok(false);
        }
        let built = BuiltFiles::among(&package.sources, Roots::Library);
        texts.extend(rust_texts(&package.sources, |name| built.may_include(name)));
    }
    let callers = cases.map(|case| &case.function);
    let mut callers = Vec::from_iter(callers.filter(|caller| caller.kind != FunctionKind::Own));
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

/// Only `include!` and `#[path]` make code of other files.
fn rust_texts(sources: &Sources, is_built: impl Fn(&str) -> bool) -> Vec<String> {
    let files = sources.0.keys();
    let built = files.filter(|name| name.ends_with(".rs") && is_built(name));
    // What cannot be decoded does not compile either.
    built.filter_map(|name| sources.text(name)).collect()
}

fn stay_inside(texts: &[String]) -> bool {
    let lexed = texts.iter().map(|text| Tokens::exact(text));
    let Some(files) = Option::<Vec<Tokens>>::from_iter(lexed) else {
        return false;
    };
    let mut all = files.iter().flat_map(|file| &file.list);
    let has_macros = all.any(|token| token.is("macro_rules"));
    !files.iter().any(|file| reaches_out(&file.list, has_macros))
}

/// A variable may be called `path`, unless a macro could make a module of it.
fn reaches_out(tokens: &[Token], has_macros: bool) -> bool {
    use Token::{Open, Punct};
    let mut is_in_import = false;
    (0..tokens.len()).any(|at| {
        is_in_import = tokens[at].is("use") || (is_in_import && tokens[at] != Punct(';'));
        match &tokens[at..] {
            [word, ..] if word.is_one_of(&WORDS) => true,
            [Open('[') | Punct(','), word, Punct('='), ..] => word.is("path"),
            [word, Punct(':'), Punct(':'), ..] => word.is_one_of(&MODULES),
            [word, ..] => (is_in_import || has_macros) && word.is_one_of(&MODULES),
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
