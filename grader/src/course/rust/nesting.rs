//! The parser is recursive, so a student's code is measured before it is parsed.

use super::sources::Sources;
use super::tokens::{Token, Tokens};
use anyhow::{Result, anyhow};

const MAX_BYTES: usize = 128 * 1024;
/// The parser goes deeper at most once for each of the tokens that this counts.
const MAX_NESTING: usize = 2_000;
/// For the parser, at the deepest nesting that it is given.
const STACK_BYTES: usize = 128 * 1024 * 1024;

pub fn is_safe_to_parse(sources: &Sources) -> bool {
    let names = sources.0.keys().filter(|name| name.ends_with(".rs"));
    let texts = Vec::from_iter(names.filter_map(|name| sources.text(name)));
    let is_shallow =
        |text: &String| Tokens::exact(text).is_some_and(|it| nesting(&it.list) <= MAX_NESTING);
    texts.iter().map(String::len).sum::<usize>() <= MAX_BYTES && texts.iter().all(is_shallow)
}

/// On a thread of its own, also since the lexer keeps every text that a thread has given it.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let work = thread.spawn_scoped(scope, work)?;
        work.join().map_err(|_| anyhow!("the grader panicked"))
    })
}

/// The most tokens that stand in unfinished statements around any one place.
fn nesting(tokens: &[Token]) -> usize {
    // For each open bracket: the tokens so far, and whether a comma may lie in `<..>` or `|..|`.
    let (mut open, mut total, mut most) = (vec![(0, false)], 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        if *token == Token::Close {
            total -= open.pop().map_or(0, |(count, _)| count);
        }
        let Some((count, is_in_a_list)) = open.last_mut() else {
            return usize::MAX;
        };
        *is_in_a_list |= matches!(token, Token::Punct('<' | '|'));
        let ends = match (token, tokens.get(at + 1)) {
            (Token::Punct(';'), _) => true,
            (Token::Punct(','), _) => !*is_in_a_list,
            (Token::Close, Some(next)) => {
                *next == Token::Punct('#') || next.is_one_of(&["fn", "pub", "impl", "let"])
            }
            _ => false,
        };
        if ends {
            (total, *count, *is_in_a_list) = (total - *count, 0, false);
        } else {
            (total, *count) = (total + 1, *count + 1);
        }
        if matches!(token, Token::Open(_)) {
            open.push((0, false));
        }
        most = most.max(total);
    }
    most
}

#[test]
fn nesting_counts_what_the_parser_would_follow() {
    let of = |text: String| nesting(&Tokens::exact(&text).unwrap().list);
    for deep in ["!", "1 + ", "|a, b| ", "if a {} else ", "A<B, ", "return "] {
        assert!(
            of(format!("fn f() {{ {} }}", deep.repeat(2_001))) > MAX_NESTING,
            "{deep}"
        );
    }
    assert!(of("(".repeat(2_001) + &")".repeat(2_001)) > MAX_NESTING);
    for long in ["fn f() { 1 } ", "let a = 1; ", "(1, 2), "] {
        assert!(of(long.repeat(2_001)) < 20, "{long}");
    }
}
