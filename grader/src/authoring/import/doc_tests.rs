//! Writes the examples in a library's doc comments as a file of tests. So the course's examples are
//! the ones that run, whatever becomes of the comments in a student's code.

use super::notes::ImportNote;
use crate::course::rust::sources::Sources;
use crate::course::rust::tokens::Token::{Close, Open, Punct, Text};
use crate::course::rust::tokens::Tokens;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::collections::BTreeSet;

pub const FILE: &str = "doc.rs";

/// These words after a fence leave its code Rust. Any other names another language.
#[rustfmt::skip]
const RUST_MARKS: [&str; 7] = [
    "compile_fail", "ignore", "no_run", "rust", "should_panic", "standalone_crate", "test_harness",
];
#[rustfmt::skip]
const ITEM_KEYWORDS: [&str; 9] = [
    "const", "enum", "fn", "macro_rules", "mod", "static", "struct", "trait", "type",
];

/// The doc comment of one item.
struct Documentation {
    item: String,
    markdown: String,
}

struct Example {
    /// The words after its opening fence.
    marks: Vec<String>,
    code: String,
}

/// Gives the text of the file, unless there is no example to run.
pub fn file(library: &Sources, notes: &mut Vec<ImportNote>) -> Option<String> {
    let mut imports = BTreeSet::new();
    let mut tests = Vec::new();
    let mut names = BTreeSet::new();
    let mut left_out = Vec::new();
    let texts = library
        .rust_files()
        .filter_map(|(name, _)| library.text(name));
    for documentation in texts.flat_map(|text| documentation_in(&text)) {
        for mut example in examples_in(&documentation.markdown) {
            let mut candidates = (1..).map(|number| format!("{}_{number}", documentation.item));
            let name = candidates.find(|name| names.insert(name.clone()))?;
            if example.has("compile_fail") || example.has("test_harness") {
                left_out.push(name);
            } else if !example.marks.iter().any(|mark| mark.starts_with("ignore")) {
                imports.extend(example.take_imports_of_macros());
                tests.push(example.as_test(&name));
            }
        }
    }
    if !left_out.is_empty() {
        notes.push(ImportNote::TestsLeftOut {
            file: "the doc comments".into(),
            why: "they are not meant to compile as they stand",
            names: left_out,
        });
    }
    let head = String::from_iter(imports);
    (!tests.is_empty()).then(|| {
        format!(
            "//! The examples of the doc comments.\n\n{head}{}",
            tests.join("\n")
        )
    })
}

fn documentation_in(code: &str) -> Vec<Documentation> {
    let Some(tokens) = Tokens::exact(code) else {
        return Vec::new();
    };
    let line_at = |at: usize| match &tokens.list[at..] {
        [
            Punct('#'),
            Open('['),
            doc,
            Punct('='),
            Text(line),
            Close,
            ..,
        ] if doc.is("doc") => Some((line, at + 6, false)),
        [
            Punct('#'),
            Punct('!'),
            Open('['),
            doc,
            Punct('='),
            Text(line),
            Close,
            ..,
        ] if doc.is("doc") => Some((line, at + 7, true)),
        _ => None,
    };
    let mut found = Vec::new();
    let mut at = 0;
    while at < tokens.list.len() {
        let Some((_, _, is_inner)) = line_at(at) else {
            at += 1;
            continue;
        };
        let mut markdown = String::new();
        while let Some((line, next, _)) = line_at(at).filter(|line| line.2 == is_inner) {
            markdown += &format!("{line}\n");
            at = next;
        }
        let words = tokens
            .siblings(at)
            .map(|(_, token)| token)
            .filter(|token| token.word().is_some());
        let from_keyword = words.skip_while(|word| !word.is_one_of(&ITEM_KEYWORDS));
        let mut names = from_keyword.filter(|word| !word.is_one_of(&ITEM_KEYWORDS));
        let name = names
            .next()
            .and_then(|name| name.word())
            .filter(|_| !is_inner);
        found.push(Documentation {
            item: name.unwrap_or("module").to_lowercase(),
            markdown: textwrap::dedent(&markdown),
        });
    }
    found
}

fn examples_in(markdown: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut open = None;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = match &kind {
                    CodeBlockKind::Fenced(info) => info,
                    CodeBlockKind::Indented => "",
                };
                let marks = info.split([',', ' ', '\t']).filter(|mark| !mark.is_empty());
                open = Some(Example {
                    marks: marks.map(String::from).collect(),
                    code: String::new(),
                });
            }
            Event::Text(text) if let Some(example) = &mut open => example.code += &text,
            Event::End(TagEnd::CodeBlock) => examples.extend(open.take().filter(Example::is_rust)),
            _ => {}
        }
    }
    for example in &mut examples {
        example.code = example.code.lines().map(with_hidden_part).collect();
    }
    examples
}

/// A line that starts with `# ` is hidden from the reader, and compiled all the same.
fn with_hidden_part(line: &str) -> String {
    let shown = match line.trim_start() {
        "#" => "",
        rest if rest.starts_with("##") => &rest[1..],
        rest => rest.strip_prefix("# ").unwrap_or(line),
    };
    format!("{shown}\n")
}

impl Example {
    fn has(&self, mark: &str) -> bool {
        self.marks.iter().any(|own| own == mark)
    }

    fn is_rust(&self) -> bool {
        let is_known = |mark: &String| RUST_MARKS.contains(&&**mark) || mark.starts_with("edition");
        self.has("rust") || self.has("compile_fail") || self.marks.iter().all(is_known)
    }

    /// `#[macro_use] extern crate` may stand only at a crate's root.
    fn take_imports_of_macros(&mut self) -> Vec<String> {
        let tokens = Tokens::with_tests(&self.code);
        let import_at = |(at, _)| match &tokens.list[at..] {
            [Punct('#'), Open('['), attribute, ..] if attribute.is("macro_use") => {
                let is_import = tokens.list.get(tokens.after(at + 1))?.is("extern");
                let end = tokens.semicolon(at).filter(|_| is_import)?;
                Some(tokens.bytes(at).start..tokens.bytes(end).end)
            }
            _ => None,
        };
        let places = Vec::from_iter(tokens.siblings(0).filter_map(import_at));
        let take = |bytes| String::from_iter(self.code.drain(bytes)) + "\n\n";
        places.into_iter().rev().map(take).collect()
    }

    fn as_test(&self, name: &str) -> String {
        let tokens = Tokens::with_tests(&self.code);
        let is_main = |(at, _)| matches!(&tokens.list[at..], [keyword, name, ..] if keyword.is("fn") && name.is("main"));
        let code = self.code.trim();
        // Indenting would change a string of several lines.
        let has_long_string = (tokens.list.iter().enumerate()).any(|(at, token)| {
            matches!(token, Text(_)) && self.code[tokens.bytes(at)].contains('\n')
        });
        let indented = |code: &str| match has_long_string {
            true => code.to_owned(),
            false => textwrap::indent(code, "    "),
        };
        let succeeds = "assert_eq!(std::process::Termination::report(main()), std::process::ExitCode::SUCCESS);";
        let mut body = if tokens.siblings(0).any(is_main) {
            format!("{code}\n{succeeds}")
        } else if code.ends_with("(())") {
            let result = "Result<(), impl std::fmt::Debug>";
            format!(
                "fn main() -> {result} {{\n{}\n}}\nmain().unwrap();",
                indented(code)
            )
        } else {
            code.into()
        };
        if self.has("no_run") {
            body = format!("fn _only_compiled() {{\n{}\n}}", indented(&body));
        }
        let should_panic = if self.has("should_panic") && !self.has("no_run") {
            "#[should_panic]\n"
        } else {
            ""
        };
        format!(
            "#[test]\n{should_panic}fn {name}() {{\n{}\n}}\n",
            indented(&body)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::LIB;

    #[test]
    fn each_example_in_rust_becomes_a_test_with_its_hidden_lines() {
        let code = "//! ```text\n//! no\n//! ```\n\
            /// ```should_panic\n/// # use a::f;\n/// f();\n/// ```\n///\n\
            /// ```ignore\n/// no\n/// ```\n///\n\
            /// ```compile_fail,E0308\n/// no\n/// ```\n\
            #[inline] pub const fn f() {}";
        let mut notes = Vec::new();
        let tests = file(&Sources::from_texts([(LIB, code)]), &mut notes).unwrap();
        assert!(
            tests.ends_with("#[test]\n#[should_panic]\nfn f_1() {\n    use a::f;\n    f();\n}\n")
        );
        assert!(notes[0].to_string().ends_with(": f_3."));
    }
}
