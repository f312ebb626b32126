//! Measures a student's code before it is parsed.
//!
//! The parser is recursive, and a stack that overflows would end the grader. So code is parsed only
//! if it has at most 128 KiB and nests at most 2,000 tokens deep, and only on a stack that has room
//! for that.

use super::sources::Sources;
use super::tokens::Token;
use anyhow::{Result, anyhow};

const MAX_BYTES: usize = 128 * 1024;
/// The parser goes deeper at most once for each of the tokens that this counts.
const MAX_NESTING: usize = 2_000;
/// The parser needs this stack at the deepest nesting that it is given.
const STACK_BYTES: usize = 128 * 1024 * 1024;

pub fn is_safe_to_parse(sources: &Sources) -> bool {
    // A file that is not UTF-8 has no text, and so never reaches the parser.
    let files: Vec<_> = sources
        .rust_files()
        .filter_map(|(name, file)| Some((sources.text(name)?.len(), file)))
        .collect();
    files.iter().map(|(size, _)| size).sum::<usize>() <= MAX_BYTES
        && files.iter().all(|(_, file)| {
            file.exact_tokens()
                .is_some_and(|tokens| nesting(&tokens.list) <= MAX_NESTING)
        })
}

/// Does work that parses on a thread of its own. The parser keeps every text that a thread has
/// given it, so the end of the thread also frees those.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let work = thread.spawn_scoped(scope, work)?;
        work.join().map_err(|_| anyhow!("the grader panicked"))
    })
}

/// The statement that is being read, in the file or within one pair of brackets.
#[derive(Default)]
struct OpenStatement {
    tokens: usize,
    /// Whether a comma may lie in `<..>` or `|..|`, where it ends nothing.
    may_be_in_list: bool,
}

/// The most tokens that stand in unfinished statements around any one place. The brackets of
/// `tokens` must match.
fn nesting(tokens: &[Token]) -> usize {
    let mut statement = OpenStatement::default();
    let mut outer_statements = Vec::new();
    let mut unfinished = 0;
    let mut most = 0;
    for (at, token) in tokens.iter().enumerate() {
        if *token == Token::Close {
            unfinished -= statement.tokens;
            statement = outer_statements.pop().unwrap_or_default();
        }
        statement.may_be_in_list |= matches!(token, Token::Punct('<' | '|'));
        let ends_statement = match (token, tokens.get(at + 1)) {
            (Token::Punct(';'), _) => true,
            (Token::Punct(','), _) => !statement.may_be_in_list,
            (Token::Close, Some(next)) => {
                *next == Token::Punct('#') || next.is_one_of(&["fn", "pub", "impl", "let"])
            }
            _ => false,
        };
        if ends_statement {
            unfinished -= statement.tokens;
            statement = OpenStatement::default();
        } else {
            unfinished += 1;
            statement.tokens += 1;
        }
        if matches!(token, Token::Open(_)) {
            outer_statements.push(std::mem::take(&mut statement));
        }
        most = most.max(unfinished);
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::LIB;

    fn is_safe(code: String) -> bool {
        is_safe_to_parse(&Sources::from_texts([(LIB, code.as_str())]))
    }

    #[test]
    fn whatever_the_parser_would_follow_too_deeply_is_refused() {
        for deep in ["!", "1 + ", "|a, b| ", "if a {} else ", "A<B, ", "return "] {
            let body = deep.repeat(2_001);
            assert!(!is_safe(format!("fn f() {{ {body} }}")), "{deep}");
        }
        assert!(!is_safe("(".repeat(2_001) + &")".repeat(2_001)));
    }

    #[test]
    fn long_flat_code_is_safe_up_to_its_size() {
        for flat in ["fn f() { 1 } ", "let a = 1; ", "(1, 2), "] {
            assert!(is_safe(flat.repeat(2_001)), "{flat}");
            assert!(!is_safe(flat.repeat(20_000)), "{flat}");
        }
    }

    #[test]
    fn code_that_cannot_be_measured_is_refused() {
        assert!(!is_safe("fn f() {".into()));
        assert!(!is_safe("#!/*\nfn f() {} // */".into()));
    }
}
