//! Finds a student's functions by their tokens. This only chooses what a message points at, and
//! it works on code that does not compile.

use crate::build::Package;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::rust::api::last_name;
use crate::course::rust::modules::module_of;
use crate::course::rust::program;
use crate::course::rust::progress::implemented;
use crate::course::rust::sources::MAIN;
use crate::course::rust::tokens::{Token, Tokens};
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

const MAX_MODULES: usize = 20;
const MAX_WARNINGS: usize = 2;
/// That tell a body from the stub's.
const MAX_BODY_TOKENS: usize = 200;
const MAX_SIGNATURE_TOKENS: usize = 200;

pub struct FunctionHead {
    pub name: String,
    pub location: Location,
    /// Up to its body, on one line.
    pub signature: String,
    /// The type whose `impl` it stands in.
    pub(crate) owner: Option<String>,
    /// Such as `board::`.
    pub(crate) module: String,
    /// Whether it stands in a block, as a method does.
    is_nested: bool,
    last_line: u32,
    /// That of its first `todo!()`.
    pub(crate) todo_line: Option<u32>,
    pub(crate) is_only_todo: bool,
    /// Of its body's first tokens.
    body: Digest,
    /// The paths that stand before a `(` in its body.
    calls: Vec<String>,
}

impl FunctionHead {
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name && self.body == other.body
    }
}

pub struct Code {
    pub functions: Vec<FunctionHead>,
}

impl Code {
    pub fn of(package: &Package) -> Self {
        let mut functions = Vec::new();
        for (name, content) in &package.sources.0 {
            if name.ends_with(".rs") {
                let file = format!("{}/{name}", package.folder);
                functions.extend(functions_in(&file, &module_of(name), &Tokens::of(content)));
            }
        }
        Self { functions }
    }

    /// `name` may have its modules, as in `board::fill`.
    pub fn function(&self, name: &str) -> Option<&FunctionHead> {
        self.seen_from("", name)
    }

    /// The likeliest that code in `module` means by `path`.
    fn seen_from(&self, module: &str, path: &str) -> Option<&FunctionHead> {
        let name = last_name(path);
        let named = self.functions.iter().filter(|it| it.name == name);
        let is_in_it = |function: &FunctionHead| match &path[..path.len() - name.len()] {
            "" => function.module == module,
            modules => function.module.ends_with(modules),
        };
        named.min_by_key(|it| (it.owner.is_some(), !is_in_it(it), it.is_nested))
    }

    /// That of the program, and not of a scratch file.
    pub(crate) fn main(&self) -> Option<&FunctionHead> {
        let mut functions = self.functions.iter();
        functions.find(|it| it.name == program::NAME && it.location.file.ends_with(MAIN))
    }

    /// Whether `caller` calls `callee`, itself or through other functions.
    pub fn reaches(&self, caller: &str, callee: &str) -> bool {
        let (mut reached, mut next) = (Vec::from_iter(self.function(caller)), 0);
        let wanted = self.function(callee);
        while let Some(&function) = reached.get(next) {
            for path in &function.calls {
                match self.seen_from(&function.module, path) {
                    None if path == callee => return true,
                    Some(called) if !reached.iter().any(|it| std::ptr::eq(*it, called)) => {
                        if wanted.is_some_and(|it| std::ptr::eq(it, called)) {
                            return true;
                        }
                        reached.push(called);
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        false
    }

    /// The innermost.
    pub fn function_around(&self, at: &Location) -> Option<&FunctionHead> {
        let holds_it = |function: &&FunctionHead| {
            function.location.file == at.file
                && (function.location.line..=function.last_line).contains(&at.line)
        };
        self.functions.iter().rfind(holds_it)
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

fn functions_in(file: &str, module: &str, tokens: &Tokens) -> Vec<FunctionHead> {
    use Token::{Open, Punct, Word};
    let mut functions: Vec<FunctionHead> = Vec::new();
    // The end and the number of each function around the token.
    let mut around: Vec<(usize, usize)> = Vec::new();
    // Of the outermost brackets so far.
    let mut brackets_end = 0;
    // The end of the last `impl`, and its type.
    let mut block: (usize, Option<&str>) = (0, None);
    // The end and the name of each `mod` around the token.
    let mut inline: Vec<(usize, &str)> = Vec::new();
    for at in 0..tokens.list.len() {
        while inline.pop_if(|(end, _)| *end <= at).is_some() {}
        while around.pop_if(|(end, _)| *end <= at).is_some() {}
        let innermost = around.last().map(|&(_, number)| &mut functions[number]);
        match (&tokens.list[at..], innermost) {
            ([keyword, Word(name), ..], _)
                if keyword.is("fn")
                    && let Some(body) = tokens.body(at + 2) =>
            {
                let (start, end) = (tokens.start_of_head(at), tokens.after(body));
                around.push((end, functions.len()));
                functions.push(FunctionHead {
                    name: name.clone(),
                    location: Location {
                        file: file.into(),
                        line: tokens.line(at) as u32,
                    },
                    signature: tokens.written(start..body.min(start + MAX_SIGNATURE_TOKENS)),
                    owner: block.1.filter(|_| at < block.0).map(String::from),
                    module: (inline.iter().take(MAX_MODULES))
                        .fold(module.into(), |all: String, (_, name)| all + name + "::"),
                    is_nested: at < brackets_end,
                    last_line: tokens.line(end - 1) as u32,
                    todo_line: None,
                    is_only_todo: is_only_todo(tokens, body),
                    body: Digest::of(&tokens.list[body..end.min(body + MAX_BODY_TOKENS)]),
                    calls: Vec::new(),
                });
            }
            ([keyword, ..], None)
                if keyword.is("impl")
                    && let Some(body) = tokens.body(at + 1) =>
            {
                block = (tokens.after(body), implemented(&tokens.list[at + 1..body]));
            }
            ([keyword, Word(name), Open('{'), ..], _) if keyword.is("mod") => {
                inline.push((tokens.after(at + 2), name));
            }
            ([name, Punct('!'), Open(_), ..], Some(function)) if name.is("todo") => {
                function.todo_line.get_or_insert(tokens.line(at) as u32);
            }
            ([Word(name), Open('('), ..], Some(function)) => {
                function.calls.push(match &tokens.list[..at] {
                    [.., Word(module), Punct(':'), Punct(':')] => format!("{module}::{name}"),
                    _ => name.clone(),
                });
            }
            ([Open(_), ..], _) => brackets_end = brackets_end.max(tokens.after(at)),
            _ => {}
        }
    }
    functions
}

fn is_only_todo(tokens: &Tokens, body: usize) -> bool {
    use Token::{Open, Punct};
    let parts = Vec::from_iter(tokens.siblings(body + 1).take(5).map(|(_, token)| token));
    matches!(parts[..], [name, Punct('!'), Open(_)] | [name, Punct('!'), Open(_), Punct(';')] if name.is("todo"))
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
    use crate::course::rust::sources::{LIB, Sources};

    fn code(text: &str) -> Code {
        Code::of(&Package {
            name: "own".into(),
            folder: "own".into(),
            sources: Sources::from_texts([(LIB, text)]),
            uses: Vec::new(),
            being_edited: false,
        })
    }

    fn around(code: &Code, line: u32) -> Option<&str> {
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
    fn deep_nesting_does_not_overflow_the_stack() {
        let text = "fn f() {\n".repeat(50_000) + &"}".repeat(50_000);
        assert_eq!(code(&text).functions.len(), 50_000);
    }
}
