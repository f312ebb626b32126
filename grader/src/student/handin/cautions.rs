//! Finds what a sandbox would refuse, as far as the code's tokens tell. The line may never run, and the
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
/// This many tokens are enough to get through `: &str = Path::new(` or `&format!(`.
const MAX_TOKENS_BEFORE_PATH: usize = 12;

#[derive(Debug, PartialEq)]
pub(crate) enum RiskyAct {
    /// The code uses this path, which lies outside the folder that the code runs in.
    UsesPath(String),
    StartsProcess,
    OpensSocket,
}

pub(crate) struct Caution {
    /// The file's path within the exercise's folder.
    pub file: String,
    pub line: usize,
    pub act: RiskyAct,
}

/// Finds the first act of each kind in each file that is built.
pub(crate) fn find(code: &Sources, roots: Roots) -> Vec<Caution> {
    let mut found = Vec::new();
    for (file, content) in BuiltFiles::among(code, roots).sources.0 {
        if file.ends_with(".rs") {
            found.extend(find_in_file(&file, content.tokens()));
        }
    }
    found
}

fn find_in_file(file: &str, tokens: &Tokens) -> Vec<Caution> {
    use Token::{Open, Punct, Word};
    let names = |word: &str| tokens.list.iter().any(|token| token.is(word));
    let uses_files = FILE_WORDS.into_iter().any(names);
    let uses_process = names("process");
    // For each name that has been bound, this has the outside path that it holds, if it holds one.
    let mut variables = BTreeMap::new();
    // Unlike a variable, a constant can be used above its definition.
    for position in 0..tokens.list.len() {
        if let [keyword, Word(name), value @ ..] = &tokens.list[position..]
            && (keyword.is("const") || keyword.is("static"))
        {
            variables.insert(&**name, outside_path(value, &variables));
        }
    }
    let mut found: Vec<Caution> = Vec::new();
    for position in 0..tokens.list.len() {
        let act = match &tokens.list[position..] {
            [keyword, Word(name), value @ ..]
                if (keyword.is("let") || keyword.is("mut")) && name != "mut" =>
            {
                variables.insert(&**name, outside_path(value, &variables));
                continue;
            }
            [Word(function), Open('('), ..]
                if uses_files
                    && FILE_FUNCTIONS.contains(&&**function)
                    && let Some(path) = outside_path(tokens.tree(position + 1), &variables) =>
            {
                RiskyAct::UsesPath(path.into())
            }
            [
                Word(name),
                Punct(':'),
                Punct(':'),
                Word(function),
                Open('('),
                ..,
            ] => match &**name {
                "Command" if uses_process && function == "new" => RiskyAct::StartsProcess,
                _ if SOCKETS.contains(&&**name) => RiskyAct::OpensSocket,
                _ => continue,
            },
            _ => continue,
        };
        let kind = std::mem::discriminant;
        if found.iter().all(|known| kind(&known.act) != kind(&act)) {
            found.push(Caution {
                file: file.into(),
                line: tokens.line(position),
                act,
            });
        }
    }
    found
}

/// Returns the path that an expression starts with, if it is absolute or leads up.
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

    fn acts_in(code: &str) -> Vec<RiskyAct> {
        let found = find_in_file("src/lib.rs", &Tokens::of(code));
        found.into_iter().map(|caution| caution.act).collect()
    }

    #[test]
    fn paths_processes_and_sockets_are_seen() {
        let path = |path: &str| RiskyAct::UsesPath(path.into());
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
            (
                r#"std::process::Command::new("ls")"#,
                RiskyAct::StartsProcess,
            ),
            (r#"UdpSocket::bind(address)"#, RiskyAct::OpensSocket),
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
