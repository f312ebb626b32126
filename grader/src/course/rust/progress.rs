//! Which of an exercise's functions some code has written, as told by comparing it with the stub.

use super::built_files::{BuiltFiles, Roots};
use super::program;
use super::source_file::SourceFile;
use super::sources::{LESSON, Sources};
use super::tokens::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    /// The code is the stub, but for comments, layout and tests.
    AsHandedOut,
    /// The code has changed, but none of the exercise's functions is written.
    NothingWritten,
    Started,
}

/// What tells a function from the others of an exercise, in whichever file it stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FunctionName {
    /// The type, if the function is a method.
    owner: Option<String>,
    pub function: String,
}

/// A function with the body that one file gives it.
#[derive(Debug, PartialEq)]
pub(crate) struct WrittenFunction {
    pub name: FunctionName,
    body: Vec<Token>,
}

pub(crate) struct Stub {
    pub roots: Roots,
    files: Sources,
    built: Sources,
    functions: Vec<WrittenFunction>,
}

/// What comparing some code with the stub shows.
pub(crate) struct StubComparison {
    pub progress: Progress,
    /// The exercise's functions, as the built files of the code have them.
    pub functions: Vec<WrittenFunction>,
}

impl Stub {
    pub fn new(stub: &Sources, roots: Roots) -> Self {
        let built = BuiltFiles::among(stub, roots).sources;
        let functions = without_lesson(&built)
            .flat_map(|file| WrittenFunction::all_in(file, |_| true))
            .collect();
        Self {
            roots,
            files: stub.clone(),
            built,
            functions,
        }
    }

    pub fn has(&self, name: &FunctionName) -> bool {
        self.functions.iter().any(|own| own.name == *name)
    }

    pub fn function_names(&self) -> impl Iterator<Item = &FunctionName> {
        self.functions.iter().map(|function| &function.name)
    }

    /// Whether it is one of the exercise's functions, with a body that someone has written.
    pub fn is_work(&self, function: &WrittenFunction) -> bool {
        self.has(&function.name) && !function.is_todo() && !self.functions.contains(function)
    }

    pub fn compare(&self, code: &Sources) -> StubComparison {
        let built = BuiltFiles::among(code, self.roots).sources;
        let functions: Vec<_> = without_lesson(&built)
            .flat_map(|file| WrittenFunction::all_in(file, |name| self.has(name)))
            .collect();
        StubComparison {
            progress: self.progress_of(&built, &functions),
            functions,
        }
    }

    fn progress_of(&self, built: &Sources, functions: &[WrittenFunction]) -> Progress {
        // Data has no comments or layout to pass over.
        let has_given_data = built
            .0
            .keys()
            .filter(|name| !name.ends_with(".rs") && *name != LESSON)
            .all(|name| built.same_file(&self.files, name));
        let only_lacks_parts = || {
            let mut given = tokens_of(&self.built);
            has_given_data && tokens_of(built).all(|token| given.any(|given| given == token))
        };
        if has_given_data && tokens_of(built).eq(tokens_of(&self.built)) {
            Progress::AsHandedOut
        } else if functions.iter().any(|function| self.is_work(function)) {
            Progress::Started
        } else if functions.iter().any(WrittenFunction::is_todo) || only_lacks_parts() {
            Progress::NothingWritten
        } else {
            // Macros and `use` can give functions too.
            Progress::Started
        }
    }
}

impl FunctionName {
    pub fn is_main(&self) -> bool {
        self.owner.is_none() && self.function == program::NAME
    }
}

impl WrittenFunction {
    /// The wanted functions of a file, also those inside an unwanted one such as `main`.
    pub fn all_in(file: &SourceFile, is_wanted: impl Fn(&FunctionName) -> bool) -> Vec<Self> {
        let mut found = Vec::new();
        let mut previous_end = 0;
        for definition in &file.definitions().functions {
            let Some(function) = definition.name.clone() else {
                continue;
            };
            let owner = definition.parent.owner.clone();
            let name = FunctionName { owner, function };
            if definition.keyword >= previous_end && is_wanted(&name) {
                previous_end = definition.block.end;
                let body = file.tokens().list[definition.block.clone()].to_vec();
                found.push(Self { name, body });
            }
        }
        found
    }

    fn is_todo(&self) -> bool {
        use Token::{Close, Open, Punct, Text};
        let [Open('{'), name, Punct('!'), rest @ ..] = &self.body[..] else {
            return false;
        };
        let is_plain = |token: &Token| matches!(token, Open(_) | Close | Text(_) | Punct(';'));
        name.is_one_of(&["todo", "unimplemented"]) && rest.iter().all(is_plain)
    }
}

fn without_lesson(built: &Sources) -> impl Iterator<Item = &SourceFile> {
    let files = built.0.iter().filter(|(name, _)| *name != LESSON);
    files.map(|(_, file)| file)
}

fn tokens_of(built: &Sources) -> impl Iterator<Item = &Token> {
    without_lesson(built).flat_map(|file| &file.tokens().list)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::LIB;

    #[test]
    fn any_change_to_data_is_progress() {
        let lib = r#"const WORDS: &str = include_str!("words.txt");"#;
        let with = |words| Sources::from_texts([(LIB, lib), ("src/words.txt", words)]);
        let stub = Stub::new(&with("a b"), Roots::Library);
        assert_eq!(stub.compare(&with("a b")).progress, Progress::AsHandedOut);
        for words in ["a\nb", "a", "a b // c"] {
            assert_eq!(
                stub.compare(&with(words)).progress,
                Progress::Started,
                "{words}"
            );
        }
    }

    #[test]
    fn a_method_is_told_by_its_type() {
        let lib = |code: &str| Sources::from_texts([(LIB, code)]);
        let code = "impl<T> Show for Board<T> where T: Copy { fn show(f: impl Fn()) { todo!() } }";
        let stub = Stub::new(&lib(code), Roots::Library);
        for (changed, progress) in [
            (format!("/// Mine.\n{code}"), Progress::AsHandedOut),
            (
                format!("{code} fn show() {{ 1 }}"),
                Progress::NothingWritten,
            ),
            (
                format!("{code} impl Show for Cell {{ fn show() {{ 1 }} }}"),
                Progress::NothingWritten,
            ),
            (
                format!("{code} impl Board<u8> {{ fn show() {{ 1 }} }}"),
                Progress::Started,
            ),
            (code.replace("todo!()", "todo!(); 1"), Progress::Started),
        ] {
            assert_eq!(stub.compare(&lib(&changed)).progress, progress, "{changed}");
        }
    }
}
