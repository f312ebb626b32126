//! Compiles several crates as the modules of one, if they mean the same so. For small crates, most
//! of the compiler's time goes to starting up and to learning the standard library.

use crate::build::harness::{self, Position};
use crate::build::libraries::Libraries;
use crate::build::rustc::{Compiled, Job, Target};
use crate::build::{Builder, Package};
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::{Token, Tokens};
use crate::course::{Function, Sources};
use std::sync::Arc;

const ROOT: &str = "bundle.rs";
const QUIET: &str = "#[allow(unused_imports)]";

const TELLING_WORDS: [&str; 17] = [
    // Paths that start from a module would reach its neighbours.
    "crate",
    "self",
    "super",
    "mod",
    // A crate may not implement what another crate declares; a module may.
    "impl",
    // A macro can put together what this looks for.
    "macro_rules",
    // These see files, or the crate's name.
    "include",
    "include_bytes",
    "include_str",
    "env",
    "option_env",
    "module_path",
    "type_name",
    "type_name_of_val",
    "PhantomData",
    // Only the joint program has these crates.
    "extern",
    "grader_generics",
];

/// Others, such as `non_exhaustive` and `macro_export`, may depend on where a crate ends.
const HARMLESS_ATTRIBUTES: [&str; 7] = [
    "allow", "default", "derive", "inline", "must_use", "rustfmt", "test",
];

/// Whether code means the same as a module as it does as a crate, and ends with an item, so that
/// another can follow it. In doubt the answer is no, and costs only time.
pub fn means_the_same(code: &str) -> bool {
    let Some(tokens) = Tokens::exact(code).filter(Tokens::ends_with_an_item) else {
        return false;
    };
    let tells = |at: usize| {
        let token = &tokens.list[at];
        token.is_one_of(&TELLING_WORDS)
            || (*token == Token::Punct('#') && !is_harmless(&tokens.list[at + 1..]))
    };
    let mut at = 0;
    while at < tokens.list.len() {
        at = match after_test_module(&tokens, at) {
            Some(after) => after,
            None if (at..tokens.after(at)).any(tells) => return false,
            None => tokens.after(at),
        };
    }
    true
}

/// Test modules usually say `use super::*`, and are never compiled here.
fn after_test_module(tokens: &Tokens, at: usize) -> Option<usize> {
    use Token::{Close, Open, Punct, Word};
    let [
        Punct('#'),
        Open('['),
        cfg,
        Open('('),
        test,
        Close,
        Close,
        item @ ..,
    ] = &tokens.list[at..]
    else {
        return None;
    };
    let is_module = matches!(item, [keyword, Word(_), Open('{'), ..] if keyword.is("mod"));
    let body = tokens.list.len() - item.len() + 2;
    (cfg.is("cfg") && test.is("test") && is_module).then(|| tokens.after(body))
}

/// `rest` is what follows an attribute's `#`.
fn is_harmless(rest: &[Token]) -> bool {
    use Token::{Close, Open, OtherLiteral, Punct};
    match rest.strip_prefix(&[Punct('!')]).unwrap_or(rest) {
        [Open('['), name, Punct('='), OtherLiteral(_), Close, ..] if name.is("doc") => true,
        [Open('['), name, ..] => name.is_one_of(&HARMLESS_ATTRIBUTES),
        _ => false,
    }
}

impl Builder<'_> {
    /// It only ever confirms: if it gives no program, the crates must be built as crates.
    pub(crate) fn compile_as_modules(
        &self,
        packages: &[&Package],
        functions: &[Arc<Function>],
        libraries: &Libraries,
    ) -> Option<Compiled> {
        let mut root = harness::source(functions, Position::Beside) + &libraries.generics_import();
        let mut sources = Sources::default();
        for package in packages {
            let (name, path) = (&package.name, package.root_file());
            let uses = package.uses.join(", ");
            root += &format!("#[path = {path:?}] pub mod {name};\n");
            root += &format!("{QUIET} mod used_by_{name} {{ pub use crate::{{{uses}}}; }}\n");
            // Like a crate's name, a name from a glob gives way to the code's own.
            let import = format!("\n{QUIET} use crate::used_by_{name}::*;\n");
            let code = [package.sources.0.get(LIB)?, import.as_bytes()].concat();
            sources.0.insert(path, code);
        }
        sources.0.insert(ROOT.into(), root.into_bytes());
        let compiled = self.compile(&Job {
            target: Target::Program,
            name: harness::NAME,
            // So that messages and panics name each file as they do when it is built alone.
            folder: "",
            root: ROOT,
            sources: &sources,
            libraries: &libraries.everything(),
            profile: libraries.profile,
            incremental: false,
        });
        compiled.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::means_the_same;

    #[test]
    fn a_beginners_code_can_be_a_module() {
        let code = "//! The crate for 01.
            #![allow(unused)]
            use earlier::Grid;
            #[derive(Debug)] pub struct Cell;
            /// Includes itself; `impl` is only a word here.
            pub fn f(grid: &Grid) { println!(\"super {grid:#?}\"); }
            #[cfg(test)] mod tests { use super::*; impl Cell {} } // the end";
        assert!(means_the_same(code));
    }

    #[test]
    fn whatever_can_tell_a_module_from_a_crate_cannot() {
        for code in [
            "use super::*;",
            "use self::earlier::f;",
            "pub(crate) fn f() {}",
            "impl earlier::Cell {}",
            "mod other;",
            "#[cfg(not(test))] mod other { use super::*; }",
            "#[cfg(any(test, unix))] mod other { use super::*; }",
            "#[cfg(test)] mod tests {} use super::*;",
            "fn f() { r#include_str!(\"lib.rs\"); }",
            "use std::include_str as vec;",
            "#[non_exhaustive] pub enum E {}",
            "# /* */ ! [no_std] fn f() {}",
            "fn f() { #[deny(unused)] let a = 1; }",
            "fn f() {} /// dangling",
            "fn f() {} pub",
            "#![doc(alias = \"other\")] fn f() {}",
            "#!![allow(x)] /*\nuse super::*;\n// */ fn f() {}",
            "fn f() { /* never closed }",
            "",
        ] {
            assert!(!means_the_same(code), "{code}");
        }
    }

    #[test]
    fn deep_brackets_do_not_overflow_the_stack() {
        let (open, close) = ("{".repeat(200_000), "}".repeat(200_000));
        assert!(!means_the_same(&format!("fn f() {open}super{close}")));
    }
}
