//! What a sandbox would refuse, as far as the code's tokens tell. The line may never run, and the
//! code may cope with a refusal, so none of this is a verdict.

use crate::course::Sources;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::tokens::{Token, Tokens};
use std::collections::BTreeMap;

const FILE_WORDS: [&str; 3] = ["fs", "File", "OpenOptions"];
const FILE_FUNCTIONS: [&str; 12] = [
    "copy",
    "create",
    "create_dir",
    "create_dir_all",
    "create_new",
    "open",
    "read",
    "read_dir",
    "read_to_string",
    "remove_file",
    "rename",
    "write",
];
const SOCKETS: [&str; 6] = [
    "TcpListener",
    "TcpStream",
    "UdpSocket",
    "UnixDatagram",
    "UnixListener",
    "UnixStream",
];
/// Enough to get through `: &str = Path::new(` or `&format!(`.
const MAX_TOKENS_BEFORE_PATH: usize = 12;

#[derive(Debug, PartialEq)]
pub(crate) enum Act {
    /// A path outside the folder that the code runs in.
    UsesPath(String),
    StartsProcess,
    OpensSocket,
}

pub(crate) struct Caution {
    /// Within the exercise's folder.
    pub file: String,
    pub line: usize,
    pub act: Act,
}

/// The first of each kind in each file that is built.
pub(crate) fn find(code: &Sources, roots: Roots) -> Vec<Caution> {
    let mut found = Vec::new();
    for (file, content) in BuiltFiles::among(code, roots).sources.0 {
        if file.ends_with(".rs") {
            let acts = acts(content.tokens()).into_iter();
            found.extend(acts.map(|(line, act)| Caution {
                file: file.clone(),
                line,
                act,
            }));
        }
    }
    found
}

fn acts(tokens: &Tokens) -> Vec<(usize, Act)> {
    use Token::{Open, Punct, Word};
    let names = |word: &str| tokens.list.iter().any(|token| token.is(word));
    let (uses_files, uses_process) = (FILE_WORDS.into_iter().any(names), names("process"));
    let mut variables = BTreeMap::new();
    // Unlike a variable, a constant can be used above its definition.
    for at in 0..tokens.list.len() {
        if let [keyword, Word(name), value @ ..] = &tokens.list[at..]
            && (keyword.is("const") || keyword.is("static"))
        {
            variables.insert(&**name, outside_path(value, &variables));
        }
    }
    let mut found: Vec<(usize, Act)> = Vec::new();
    for at in 0..tokens.list.len() {
        let act = match &tokens.list[at..] {
            [keyword, Word(name), value @ ..]
                if (keyword.is("let") || keyword.is("mut")) && name != "mut" =>
            {
                variables.insert(&**name, outside_path(value, &variables));
                continue;
            }
            [Word(function), Open('('), ..]
                if uses_files
                    && FILE_FUNCTIONS.contains(&&**function)
                    && let Some(path) = outside_path(tokens.tree(at + 1), &variables) =>
            {
                Act::UsesPath(path.into())
            }
            [
                Word(name),
                Punct(':'),
                Punct(':'),
                Word(function),
                Open('('),
                ..,
            ] => match &**name {
                "Command" if uses_process && function == "new" => Act::StartsProcess,
                _ if SOCKETS.contains(&&**name) => Act::OpensSocket,
                _ => continue,
            },
            _ => continue,
        };
        let kind = std::mem::discriminant;
        if found.iter().all(|(_, known)| kind(known) != kind(&act)) {
            found.push((tokens.line(at), act));
        }
    }
    found
}

/// The path that an expression starts with, if it is absolute or leads up.
fn outside_path<'t>(
    expression: &'t [Token],
    variables: &BTreeMap<&str, Option<&'t str>>,
) -> Option<&'t str> {
    let start = expression.iter().take(MAX_TOKENS_BEFORE_PATH);
    // After a dot, a text is an argument of some method, such as `join`.
    let mut start = start.take_while(|token| !matches!(token, Token::Punct(',' | ';' | '.')));
    let path = start.find_map(|token| match token {
        Token::Text(text) => Some(&**text),
        _ => *variables.get(token.word()?)?,
    })?;
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let leads_up = path.trim_start_matches("./").split(['/', '\\']).next() == Some("..");
    (path.starts_with(['/', '\\']) || has_drive || leads_up).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn acts_in(code: &str) -> Vec<Act> {
        let found = acts(&Tokens::of(code));
        found.into_iter().map(|(_, act)| act).collect()
    }

    #[test]
    fn paths_processes_and_sockets_are_seen() {
        let path = |path: &str| Act::UsesPath(path.into());
        for (code, act) in [
            (r#"File::create("/tmp/log")"#, path("/tmp/log")),
            (r#"fs::write(&format!("../{n}"), "")"#, path("../{n}")),
            (
                r#"const LOG: &str = r"C:\log"; fs::write(LOG, "")"#,
                path(r"C:\log"),
            ),
            (
                r#"fn f() { File::open(LOG) } const LOG: &str = "/log";"#,
                path("/log"),
            ),
            (
                r#"let mut p = Path::new("/a"); OpenOptions::new().open(&p)"#,
                path("/a"),
            ),
            (r#"std::process::Command::new("ls")"#, Act::StartsProcess),
            (r#"UdpSocket::bind(address)"#, Act::OpensSocket),
        ] {
            assert_eq!(acts_in(code), [act], "{code}");
        }
    }

    #[test]
    fn what_only_looks_like_them_is_not() {
        for code in [
            r#"fs::write("log.txt", "/tmp")"#,
            r#"fs::write(folder.join("/a"), "")"#,
            r#"use std::fs; parse("../..")"#,
            r#"read("../..")"#,
            r#"let p = "/a"; let p = "a"; fs::read(p)"#,
            r#"// fs::write("/tmp/log", "")"#,
            r#"#[test] fn t() { fs::write("/tmp/log", "") }"#,
            r#"Command::new("move")"#,
        ] {
            assert_eq!(acts_in(code), [], "{code}");
        }
    }
}
