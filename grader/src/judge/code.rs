//! Finds a student's functions and lines for a message to point at. It goes by names and tokens, so
//! it works on code that does not compile, and it decides nothing.

use crate::build::Package;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::rust::definitions::FunctionDefinition;
use crate::course::rust::modules::{module_of, split_path};
use crate::course::rust::program;
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::sources::{LIB, MAIN};
use crate::course::rust::tokens::Token::{Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use crate::support::digest::Digest;
use grader_kit::harness::message::Panic;

/// Warnings that can be the reason for a wrong answer.
const TELLING_WARNINGS: [&str; 7] = [
    "unused_must_use",
    "unconditional_recursion",
    "unused_assignments",
    "unused_comparisons",
    "unused_variables",
    "unreachable_code",
    "path_statements",
];

const MAX_WARNINGS: usize = 2;
/// How many tokens of a body are compared to tell it from the stub's.
const MAX_BODY_TOKENS: usize = 200;
const MAX_SIGNATURE_TOKENS: usize = 200;

/// What a message may need to know of one function.
pub struct FunctionHead {
    pub name: String,
    pub location: Location,
    /// The text up to its body, on one line.
    pub signature: String,
    /// The type whose `impl` it stands in.
    pub(crate) owner: Option<String>,
    /// The modules around it, such as `board::`.
    pub(crate) module: String,
    /// Whether it stands in a block, as a method does.
    is_nested: bool,
    last_line: u32,
    /// The line of its first `todo!()`.
    pub(crate) todo_line: Option<u32>,
    pub(crate) is_only_todo: bool,
    /// A digest of its body's first tokens.
    body: Digest,
    /// The paths that stand before a `(` in its body.
    calls: Vec<String>,
}

impl FunctionHead {
    /// `path` and `module` are those of the function's file.
    fn new(
        function: &FunctionDefinition,
        tokens: &Tokens,
        path: &str,
        module: &str,
    ) -> Option<Self> {
        let FunctionDefinition { start, block, .. } = function;
        Some(Self {
            name: function.name.clone()?,
            location: Location {
                file: path.into(),
                line: tokens.line(function.keyword) as u32,
            },
            signature: tokens.written(*start..block.start.min(start + MAX_SIGNATURE_TOKENS)),
            owner: function.parent.owner.clone(),
            module: format!("{module}{}", function.module),
            is_nested: function.depth > 0,
            last_line: tokens.line(block.end - 1) as u32,
            todo_line: None,
            is_only_todo: is_only_todo(tokens, block.start),
            body: Digest::of(
                &tokens.list[block.start..block.end.min(block.start + MAX_BODY_TOKENS)],
            ),
            calls: Vec::new(),
        })
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name && self.body == other.body
    }

    /// Notes a `todo!()` or a call that starts at this token of the body.
    fn note_token(&mut self, tokens: &Tokens, at: usize) {
        match &tokens.list[at..] {
            [name, Punct('!'), Open(_), ..] if name.is("todo") => {
                self.todo_line.get_or_insert(tokens.line(at) as u32);
            }
            [Word(name), Open('('), ..] => self.calls.push(match &tokens.list[..at] {
                [.., Word(module), Punct(':'), Punct(':')] => format!("{module}::{name}"),
                _ => name.clone(),
            }),
            _ => {}
        }
    }
}

/// The functions of a package's Rust files, without its tests.
pub struct FunctionIndex {
    pub functions: Vec<FunctionHead>,
}

impl FunctionIndex {
    pub fn of(package: &Package) -> Self {
        let mut functions = Vec::new();
        for (name, file) in package.sources.rust_files() {
            let path = format!("{}/{name}", package.folder);
            functions.extend(functions_in(file, &path, &module_of(name)));
        }
        Self { functions }
    }

    /// `name` may have its modules, as in `board::fill`.
    pub fn function(&self, name: &str) -> Option<&FunctionHead> {
        self.seen_from_the_root(name)
            .map(|position| &self.functions[position])
    }

    fn seen_from_the_root(&self, path: &str) -> Option<usize> {
        self.seen_from(&module_of(LIB), path)
    }

    /// The position of the function that code in `module` most likely means by `path`.
    fn seen_from(&self, module: &str, path: &str) -> Option<usize> {
        let (named_module, name) = split_path(path);
        let is_in_that_module = |function: &FunctionHead| {
            if named_module.is_empty() {
                function.module == module
            } else {
                function.module.ends_with(named_module)
            }
        };
        let namesakes = self.functions.iter().enumerate();
        let (position, _) = namesakes
            .filter(|(_, function)| function.name == name)
            .min_by_key(|(_, function)| {
                let is_elsewhere = !is_in_that_module(function);
                (function.owner.is_some(), is_elsewhere, function.is_nested)
            })?;
        Some(position)
    }

    /// The `main` of the program, and not that of a scratch file.
    pub(crate) fn main(&self) -> Option<&FunctionHead> {
        self.functions.iter().find(|function| {
            function.name == program::NAME && function.location.file.ends_with(MAIN)
        })
    }

    /// Whether `caller` calls `callee`, itself or through other functions.
    pub fn reaches(&self, caller: &str, callee: &str) -> bool {
        let wanted = self.seen_from_the_root(callee);
        let mut reached: Vec<usize> = self.seen_from_the_root(caller).into_iter().collect();
        let mut next = 0;
        while let Some(function) = reached.get(next).map(|&at| &self.functions[at]) {
            for path in &function.calls {
                match self.seen_from(&function.module, path) {
                    // The callee may lie in another crate.
                    None if path == callee => return true,
                    None => {}
                    Some(called) if reached.contains(&called) => {}
                    Some(called) if Some(called) == wanted => return true,
                    Some(called) => reached.push(called),
                }
            }
            next += 1;
        }
        false
    }

    /// The innermost function that holds this line.
    pub fn function_around(&self, at: &Location) -> Option<&FunctionHead> {
        self.functions.iter().rfind(|function| {
            function.location.file == at.file
                && (function.location.line..=function.last_line).contains(&at.line)
        })
    }

    /// The warnings that may explain why `failing` fails: its own, and those in functions that
    /// no case calls.
    pub fn warnings_for(
        &self,
        failing: &str,
        tested: &[&str],
        warnings: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let is_telling = |warning: &&Diagnostic| {
            let around = warning
                .locations
                .first()
                .and_then(|at| self.function_around(at));
            warning.has_code_among(&TELLING_WARNINGS)
                && around.is_some_and(|function| {
                    function.todo_line.is_none()
                        && (function.name == failing || !tested.contains(&&*function.name))
                })
        };
        warnings
            .iter()
            .filter(is_telling)
            .take(MAX_WARNINGS)
            .cloned()
            .collect()
    }
}

/// Each call and each `todo!()` counts for the innermost function around it.
fn functions_in(file: &SourceFile, path: &str, module: &str) -> Vec<FunctionHead> {
    let tokens = file.tokens();
    let mut definitions = file.definitions().functions.iter().peekable();
    let mut functions = Vec::new();
    // The end of each function around the token, and its position in `functions`.
    let mut around: Vec<(usize, usize)> = Vec::new();
    for at in 0..tokens.list.len() {
        while around.pop_if(|(end, _)| *end <= at).is_some() {}
        if let Some(definition) = definitions.next_if(|definition| definition.keyword == at)
            && let Some(function) = FunctionHead::new(definition, tokens, path, module)
        {
            around.push((definition.block.end, functions.len()));
            functions.push(function);
        } else if let Some(&(_, innermost)) = around.last() {
            functions[innermost].note_token(tokens, at);
        }
    }
    functions
}

/// Whether the body that opens at `brace` is one `todo!()`.
fn is_only_todo(tokens: &Tokens, brace: usize) -> bool {
    let parts = tokens.siblings(brace + 1).map(|(_, token)| token);
    match parts.take(5).collect::<Vec<_>>()[..] {
        [name, Punct('!'), Open(_)] | [name, Punct('!'), Open(_), Punct(';')] => name.is("todo"),
        _ => false,
    }
}

/// The line as reports name it, if the file is one of these packages'.
pub fn location_within(file: &str, line: u32, packages: &[&Package]) -> Option<Location> {
    let file = file.replace('\\', "/");
    packages.iter().find_map(|package| {
        let (_, name) = file.rsplit_once(&format!("{}/", package.folder))?;
        let is_theirs = package.sources.0.contains_key(name);
        is_theirs.then(|| Location {
            file: format!("{}/{name}", package.folder),
            line,
        })
    })
}

/// The innermost line of a panic that lies in one of these packages.
pub fn panic_location(panic: &Panic, packages: &[&Package]) -> Option<Location> {
    let within = |file: &str, line: u32| location_within(file, line, packages);
    let frame = |line: &str| {
        let (before, last) = line.trim().strip_prefix("at ")?.rsplit_once(':')?;
        // Windows gives no column.
        let with_column = before
            .rsplit_once(':')
            .filter(|(_, line)| line.parse::<u32>().is_ok());
        let (file, line) = with_column.unwrap_or((before, last));
        within(file, line.parse().ok()?)
    };
    within(&panic.site.file, panic.site.line).or_else(|| panic.backtrace.lines().find_map(frame))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::Sources;

    fn code(text: &str) -> FunctionIndex {
        FunctionIndex::of(&Package::for_tests(text))
    }

    fn around(code: &FunctionIndex, line: u32) -> Option<&str> {
        let file = format!("own/{LIB}");
        Some(&code.function_around(&Location { file, line })?.name)
    }

    #[test]
    fn a_signature_is_as_written_on_one_line() {
        let whole = "pub(crate) const fn f<'é>(\n    a: &'é  [u8; 2], // why\n) -> u8 {\n 1 }";
        for text in [whole, whole.trim_end_matches('}')] {
            assert_eq!(
                code(text).functions[0].signature,
                "pub(crate) const fn f<'é>( a: &'é  [u8; 2], ) -> u8"
            );
        }
    }

    #[test]
    fn comments_strings_and_tests_hold_no_functions() {
        let code = code("/*\nfn a() {}\n*/ const B: &str = \"\nfn b() {}\";\n#[test]\nfn c() {}");
        assert!(code.functions.is_empty());
    }

    #[test]
    fn a_call_is_told_from_a_string() {
        let code = code("fn a() { print!(\"b() //\"); c() }");
        assert_eq!(
            [code.reaches("a", "b"), code.reaches("a", "c")],
            [false, true]
        );
    }

    #[test]
    fn a_function_ends_with_its_body() {
        let code = code("fn outer() {\nfn inner() {}\ntodo!()\n}\nconst A: u8 = 1;");
        let names = [2, 3, 5].map(|line| around(&code, line));
        assert_eq!(names, [Some("inner"), Some("outer"), None]);
    }

    #[test]
    fn layout_neither_hides_a_function_nor_makes_it_a_method() {
        let code = code("impl A {\nfn f() {}\n}\n  #[inline] pub fn f() {}");
        assert_eq!(code.function("f").unwrap().location.line, 4);
    }

    #[test]
    fn a_call_reaches_the_function_of_its_own_module_or_of_the_one_that_it_names() {
        let code = code(
            "fn near() { f() } fn far() { m::inside() } fn named() { m::f() } fn f() { root() }
             mod m { fn inside() { f() } fn f() { deep() } }
             fn root() {} fn deep() {}",
        );
        let ends = |caller| ["root", "deep"].map(|callee| code.reaches(caller, callee));
        assert_eq!(ends("near"), [true, false]);
        assert_eq!(ends("far"), [false, true]);
        assert_eq!(ends("named"), [false, true]);
    }

    #[test]
    fn only_a_todo_is_noted_as_one() {
        let code = code("fn a() { vec![]; \n todo!() }\nfn b() { vec![] }");
        let lines = ["a", "b"].map(|name| code.function(name).unwrap().todo_line);
        assert_eq!(lines, [Some(2), None]);
    }

    #[test]
    fn main_is_that_of_the_program() {
        let files = [(LIB, "fn main() {}"), (MAIN, "fn help() {}\nfn main() {}")];
        let code = FunctionIndex::of(&Package {
            sources: Sources::from_texts(files),
            ..Package::for_tests("")
        });
        assert_eq!(code.main().unwrap().location.line, 2);
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let text = "fn f() {\n".repeat(50_000) + &"}".repeat(50_000);
        assert_eq!(code(&text).functions.len(), 50_000);
    }
}
