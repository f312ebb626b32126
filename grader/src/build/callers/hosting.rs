//! Keeps what a student's crate says for itself from reaching the tests and the harness inside it.

use super::outline::{PRETTY_ASSERTIONS, STANDARD_MACROS};
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Import, Module};
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::sources::{LIB, Sources};
use crate::course::rust::tokens::Token::{Open, Punct};
use crate::course::rust::tokens::Tokens;

/// The crate has compiled with these, and means the same without them.
const ATTRIBUTES: [&str; 4] = ["no_std", "no_implicit_prelude", "no_main", "crate_name"];

/// Turns those attributes into ones that do nothing, and leaves the name `main` to the harness.
pub fn make_room(sources: &mut Sources) {
    let mut telling = Vec::from(ATTRIBUTES);
    telling.push("main");
    for (name, content) in sources
        .0
        .iter_mut()
        .filter(|(name, _)| name.ends_with(".rs"))
    {
        if telling
            .iter()
            .any(|word| memchr::memmem::find(content, word.as_bytes()).is_some())
        {
            let tokens = content.tokens();
            let main = own_main(content).filter(|_| name == LIB);
            *content = edits::apply(tokens.text(), attributes(tokens).chain(main).collect()).into();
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
