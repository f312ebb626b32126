//! Keeps what a student's crate says for itself from reaching the tests and the harness inside it.

use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Import, Module};
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::sources::{LIB, Sources};
use crate::course::rust::tokens::Token::{Open, Punct};
use crate::course::rust::tokens::Tokens;

/// Tests get these macros by name, as a student's own would come in with `use their_crate::*`.
pub const STANDARD_MACROS: [&str; 13] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "format",
    "matches",
    "panic",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
];
/// This crate's macros mean what the standard ones do, and the grader draws the difference itself.
pub const PRETTY_ASSERTIONS: &str = "pretty_assertions";

/// The crate has compiled with these attributes, and means the same without them.
const ATTRIBUTES: [&str; 4] = ["no_std", "no_implicit_prelude", "no_main", "crate_name"];

/// Turns the [`ATTRIBUTES`] into ones that do nothing, and leaves the name `main` to the harness.
pub fn make_room(sources: &mut Sources) {
    for (name, content) in &mut sources.0 {
        let is_there = |word: &str| memchr::memmem::find(content, word.as_bytes()).is_some();
        if name.ends_with(".rs") && (is_there("main") || ATTRIBUTES.into_iter().any(is_there)) {
            let tokens = content.tokens();
            let main = own_main(content).filter(|_| name == LIB);
            let edits = attributes(tokens).chain(main).collect();
            *content = edits::apply(tokens.text(), edits).into();
        }
    }
}

fn attributes(tokens: &Tokens) -> impl Iterator<Item = Edit> {
    let mut attribute = 0..0;
    (0..tokens.list.len()).filter_map(move |at| {
        if let [.., Punct('#'), Open('[')] | [.., Punct('#'), Punct('!'), Open('[')] =
            tokens.list[..=at]
        {
            attribute = at..tokens.after(at);
        }
        let has_value = tokens.list.get(at + 1) == Some(&Punct('='));
        let harmless = if has_value { "doc" } else { "allow()" };
        (attribute.contains(&at) && tokens.list[at].is_one_of(&ATTRIBUTES))
            .then(|| (tokens.bytes(at), harmless.into()))
    })
}

fn own_main(file: &SourceFile) -> Option<Edit> {
    let definitions = file.definitions();
    let main = definitions
        .outermost("main")
        .filter(|main| main.depth == 0)?;
    Some((file.tokens().bytes(main.keyword + 1), "grader_main".into()))
}

/// Edits that give their paths to the standard macros in `tests`, where the student has defined
/// one anew. An import would only make the name ambiguous.
pub fn standard_macros(tests: &Module, student: &Sources) -> Vec<Edit> {
    if !student.mentions(&["macro_rules"]) {
        return Vec::new();
    }
    let defines = |tokens: &Tokens, name: &str| {
        (tokens.list.windows(3)).any(|three| three[0].is("macro_rules") && three[2].is(name))
    };
    let files = Vec::from_iter(student.0.values().map(|file| file.tokens()));
    let Some(tokens) = Tokens::exact(&tests.file.text) else {
        return Vec::new();
    };
    let mut names = Vec::from(STANDARD_MACROS);
    names.retain(|name| {
        let is_asked_for =
            |import: &Import| import.name == *name && import.path[0] != PRETTY_ASSERTIONS;
        files.iter().any(|file| defines(file, name))
            && !defines(&tokens, name)
            && !tests.imports().iter().any(is_asked_for)
    });
    let calls = (2..tokens.list.len()).filter(|&at| {
        tokens.list[at].is_one_of(&names)
            && matches!(tokens.list[at + 1..], [Punct('!'), Open(_), ..])
            && !tokens.list[..at].ends_with(&[Punct(':'), Punct(':')])
    });
    let starts = calls.map(|at| tokens.bytes(at).start);
    starts.map(|start| (start..start, "std::".into())).collect()
}
