//! Keeps what a student's crate says for itself from reaching the tests and the harness inside it.

use crate::course::fixtures::test_file::holds_a_test;
use crate::course::rust::cfg;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Import, Module};
use crate::course::rust::sources::Sources;
use crate::course::rust::tokens::Token::{Close, Open, Punct};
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

/// Turns the [`ATTRIBUTES`] into ones that do nothing.
pub fn make_room(sources: &mut Sources) {
    for (name, content) in &mut sources.0 {
        let is_there = |word: &str| memchr::memmem::find(content, word.as_bytes()).is_some();
        if name.ends_with(".rs") && ATTRIBUTES.into_iter().any(is_there) {
            let tokens = content.tokens();
            *content = edits::apply(tokens.text(), attributes(tokens).collect()).into();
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

/// Takes the student's own tests out of the build, as they need not compile. `cfg(test)` holds in
/// the rest only if the `stub` has code for tests alone, so any other is tested as all others get it.
pub fn without_own_tests(sources: &mut Sources, stub: impl Fn() -> Option<Sources>) {
    if !sources.mentions(&["test"]) {
        return;
    }
    let keeps_cfg_test = stub().is_some_and(|stub| has_code_for_tests(&stub));
    for name in Vec::from_iter(sources.rust_files().map(|(name, _)| name.clone())) {
        if let Some(code) = sources.text(&name) {
            let mut code = edits::apply(&code, own_tests(&code));
            if !keeps_cfg_test {
                code = edits::apply(&code, conditions_on_tests(&code));
            }
            sources.insert(name, code);
        }
    }
}

fn has_code_for_tests(code: &Sources) -> bool {
    let mut texts = code.rust_files().filter_map(|(name, _)| code.text(name));
    texts.any(|text| !conditions_on_tests(&edits::apply(&text, own_tests(&text))).is_empty())
}

/// The edits that switch `test` off wherever it is a condition.
fn conditions_on_tests(code: &str) -> Vec<Edit> {
    cfg::switch_off(code, &["test".into()])
}

/// The edits that leave out each `#[test]`, and each module of tests.
fn own_tests(code: &str) -> Vec<Edit> {
    let tokens = Tokens::with_tests(code);
    let leaves_out = |at: usize| match &tokens.list[at..] {
        [Punct('#'), Open('['), test, Close, ..] if test.is("test") => {
            Some((tokens.bytes(at + 2), "cfg(any())".into()))
        }
        [cfg, Open('('), test, Close, Close, keyword, name, ..]
            if cfg.is("cfg") && test.is("test") && keyword.is("mod") =>
        {
            let body = tokens.body(at + 6);
            let has_test = body.is_some_and(|body| holds_a_test(&code[tokens.bytes_of_tree(body)]));
            (has_test || name.is_one_of(&["test", "tests"]))
                .then(|| (tokens.bytes(at + 2), "any()".into()))
        }
        _ => None,
    };
    (0..tokens.list.len()).filter_map(leaves_out).collect()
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
