//! Which of an exercise's functions some code has written, as told by comparing it with the stub.

use super::built_files::{BuiltFiles, Roots};
use super::program;
use super::sources::{LESSON, Sources};
use super::tokens::{Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    /// The stub, but for comments, layout and tests.
    AsHandedOut,
    /// Changed, but none of the exercise's functions is written.
    NothingWritten,
    Started,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    /// The type, for a method.
    owner: Option<String>,
    pub function: String,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Definition {
    pub name: Name,
    body: Vec<Token>,
}

pub(crate) struct Stub {
    pub roots: Roots,
    files: Sources,
    tokens: Vec<Token>,
    functions: Vec<Definition>,
}

impl Stub {
    pub fn new(stub: &Sources, roots: Roots) -> Self {
        let (tokens, functions) = read(&BuiltFiles::among(stub, roots).sources, |_| true);
        Self {
            roots,
            files: stub.clone(),
            tokens,
            functions,
        }
    }

    pub fn has(&self, name: &Name) -> bool {
        self.functions.iter().any(|own| own.name == *name)
    }

    /// Whether it is one of the exercise's functions, with a body that someone has written.
    pub fn is_work(&self, definition: &Definition) -> bool {
        self.has(&definition.name) && !definition.is_todo() && !self.functions.contains(definition)
    }

    /// How far the built files of `code` have come, and the exercise's functions in them.
    pub fn compare(&self, code: &Sources) -> (Progress, Vec<Definition>) {
        let built = BuiltFiles::among(code, self.roots).sources;
        let (tokens, functions) = read(&built, |name| self.has(name));
        // Data has no comments or layout to pass over.
        let mut data = (built.0.keys()).filter(|name| !name.ends_with(".rs") && *name != LESSON);
        let has_given_data = data.all(|name| built.same_file(&self.files, name));
        let only_lacks_parts = || {
            let mut own = self.tokens.iter();
            has_given_data && tokens.iter().all(|token| own.any(|own| own == token))
        };
        let progress = if tokens == self.tokens && has_given_data {
            Progress::AsHandedOut
        } else if functions.iter().any(|function| self.is_work(function)) {
            Progress::Started
        } else if functions.iter().any(Definition::is_todo) || only_lacks_parts() {
            Progress::NothingWritten
        } else {
            // Macros and `use` can give functions too.
            Progress::Started
        };
        (progress, functions)
    }
}

impl Name {
    pub fn is_main(&self) -> bool {
        self.owner.is_none() && self.function == program::NAME
    }
}

impl Definition {
    fn is_todo(&self) -> bool {
        use Token::{Close, Open, Punct, Text};
        let [Open('{'), name, Punct('!'), rest @ ..] = &self.body[..] else {
            return false;
        };
        let is_plain = |token: &Token| matches!(token, Open(_) | Close | Text(_) | Punct(';'));
        (name.is("todo") || name.is("unimplemented")) && rest.iter().all(is_plain)
    }
}

fn read(built: &Sources, wanted: impl Fn(&Name) -> bool) -> (Vec<Token>, Vec<Definition>) {
    let (mut all, mut functions) = (Vec::new(), Vec::new());
    for (_, content) in built.0.iter().filter(|(name, _)| *name != LESSON) {
        let tokens = Tokens::of(content);
        functions.extend(definitions(&tokens, &wanted));
        all.extend(tokens.list);
    }
    (all, functions)
}

/// The wanted functions, also those inside another function such as `main`.
pub(crate) fn definitions(tokens: &Tokens, wanted: impl Fn(&Name) -> bool) -> Vec<Definition> {
    let mut found = Vec::new();
    // The end and the type of each `impl` around the token.
    let mut owners: Vec<(usize, Option<&str>)> = Vec::new();
    let mut at = 0;
    while at < tokens.list.len() {
        while owners.pop_if(|(end, _)| *end <= at).is_some() {}
        at = match &tokens.list[at..] {
            [keyword, ..]
                if keyword.is("impl")
                    && let Some(body) = tokens.body(at + 1) =>
            {
                owners.push((tokens.after(body), implemented(&tokens.list[at..body])));
                body
            }
            [keyword, Token::Word(function), ..]
                if keyword.is("fn")
                    && let Some(body) = tokens.body(at + 2) =>
            {
                let name = Name {
                    owner: owners.last().and_then(|(_, owner)| owner.map(String::from)),
                    function: function.clone(),
                };
                if wanted(&name) {
                    let end = tokens.after(body);
                    let body = tokens.tree(body).to_vec();
                    found.push(Definition { name, body });
                    end
                } else {
                    body
                }
            }
            _ => at + 1,
        };
    }
    found
}

/// The `Board` of `impl<T> fmt::Display for Board<T> where T: Copy`.
pub(crate) fn implemented(head: &[Token]) -> Option<&str> {
    let (mut depth, mut last) = (0_usize, None);
    for token in head.iter().take_while(|token| !token.is("where")) {
        match token {
            Token::Punct('<') => depth += 1,
            Token::Punct('>') => depth = depth.saturating_sub(1),
            Token::Word(word) if depth == 0 => last = Some(&**word),
            _ => {}
        }
    }
    last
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
        assert_eq!(stub.compare(&with("a b")).0, Progress::AsHandedOut);
        for words in ["a\nb", "a", "a b // c"] {
            assert_eq!(stub.compare(&with(words)).0, Progress::Started, "{words}");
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
            assert_eq!(stub.compare(&lib(&changed)).0, progress, "{changed}");
        }
    }
}
