//! Writes out the tests that a file's own `macro_rules!` make, so that each has a name and a
//! text to show. What it cannot expand stays as it is, and is refused when the file is read.

use super::inlining::parse;
use super::notes::ImportNote;
use crate::course::fixtures::test_file::holds_a_test;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Module, range};
use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeMap;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

/// A macro may call itself.
const MAX_ROUNDS: usize = 32;
const MAX_BYTES: usize = 1024 * 1024;
const LONG_MARKS: &str =
    ":: -> => == != <= >= && || << >> .. ... ..= += -= *= /= %= ^= &= |= <<= >>=";

/// What a variable of a macro stands for.
#[derive(Clone)]
enum Bound {
    Text(String),
    Repeated(Vec<Bindings>),
}

type Bindings = BTreeMap<String, Bound>;

/// A `$( … ) separator operator`.
struct Repetition<'t> {
    body: &'t proc_macro2::Group,
    separator: String,
    operator: char,
    /// The number of its tokens, with the `$`.
    length: usize,
}

pub fn expand_tests(path: &str, original: String, notes: &mut Vec<ImportNote>) -> Result<String> {
    let mut code = original.clone();
    for _ in 0..MAX_ROUNDS {
        let Ok(module) = parse(path, code.clone()) else {
            break;
        };
        let mut items = Vec::new();
        add_macros(&module.items, &mut items);
        let makers = makers(&module, &items);
        let maker_of = |call: &syn::ItemMacro| {
            let is_called =
                |maker: &&&syn::ItemMacro| maker.ident.as_ref() == call.mac.path.get_ident();
            let mut called = makers.iter().filter(is_called);
            Some((*called.next()?, called.next().is_none()))
        };
        let calls = items.iter().filter(|item| item.ident.is_none());
        let expansion = |call: &&syn::ItemMacro| {
            let (maker, is_unique) = maker_of(call)?;
            Some(expand(&module, maker, call).filter(|_| is_unique))
        };
        let Some(edits) = calls.filter_map(expansion).collect::<Option<Vec<Edit>>>() else {
            break;
        };
        if edits.is_empty() {
            if !makers.is_empty() {
                notes.push(ImportNote::MacrosExpanded { file: path.into() });
            }
            let definitions = makers.iter().map(|maker| (range(maker), String::new()));
            return Ok(edits::apply(&code, definitions.collect()));
        }
        code = edits::apply(&code, edits);
        if code.len() > MAX_BYTES {
            break;
        }
    }
    Ok(original)
}

fn add_macros<'i>(items: &'i [syn::Item], found: &mut Vec<&'i syn::ItemMacro>) {
    for item in items {
        match item {
            syn::Item::Macro(found_macro) => found.push(found_macro),
            syn::Item::Mod(child) if let Some((_, items)) = &child.content => {
                add_macros(items, found);
            }
            _ => {}
        }
    }
}

/// The definitions that hold a test, or call one that does.
fn makers<'i>(module: &Module, items: &[&'i syn::ItemMacro]) -> Vec<&'i syn::ItemMacro> {
    let mut others = items.to_vec();
    others.retain(|item| item.ident.is_some());
    let mut makers: Vec<&syn::ItemMacro> = Vec::new();
    while let Some(at) = others.iter().position(|other| {
        let text = module.text(other);
        let mut names = makers.iter().flat_map(|maker| &maker.ident);
        holds_a_test(text) || names.any(|name| text.contains(&format!("{name}!")))
    }) {
        makers.push(others.remove(at));
    }
    makers
}

fn expand(module: &Module, maker: &syn::ItemMacro, call: &syn::ItemMacro) -> Option<Edit> {
    let text = &module.file.text;
    // This kind is not read, and a later rule must not be taken in place of one that has it.
    if module.text(maker).replace(' ', "").contains(":stmt") {
        return None;
    }
    let groups = Vec::from_iter(maker.mac.tokens.clone().into_iter().filter_map(
        |token| match token {
            TokenTree::Group(group) => Some(group),
            _ => None,
        },
    ));
    let (bindings, body) = groups.chunks_exact(2).find_map(|rule| {
        let whole = |input: ParseStream| bind(text, &trees(rule[0].stream()), input);
        Some((whole.parse2(call.mac.tokens.clone()).ok()?, &rule[1]))
    })?;
    let written = textwrap::dedent(&transcribe(text, body, &bindings)?);
    // Taking the indentation off would change a string of several lines.
    let has_long_literal = |stream: TokenStream| stream.to_string().contains('\n');
    let written = match has_long_literal(body.stream()) || has_long_literal(call.mac.tokens.clone())
    {
        true => transcribe(text, body, &bindings)?,
        false => written,
    };
    // An attribute on the call, such as `#[cfg]`, would have to go on every item.
    (call.attrs.is_empty()).then(|| (range(call), written.trim().to_owned() + "\n"))
}

fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

impl<'t> Repetition<'t> {
    fn at(tokens: &'t [TokenTree]) -> Option<Self> {
        let [TokenTree::Punct(dollar), TokenTree::Group(body), rest @ ..] = tokens else {
            return None;
        };
        (dollar.as_char() == '$' && body.delimiter() == Delimiter::Parenthesis).then_some(())?;
        let (at, operator) = rest
            .iter()
            .enumerate()
            .find_map(|(at, token)| match token {
                TokenTree::Punct(mark) if "*+?".contains(mark.as_char()) => {
                    Some((at, mark.as_char()))
                }
                _ => None,
            })?;
        Some(Self {
            body,
            separator: rest[..at].iter().map(ToString::to_string).collect(),
            operator,
            length: at + 3,
        })
    }
}

/// Matches a rule's `pattern` against the start of `input`.
fn bind(text: &str, mut pattern: &[TokenTree], input: ParseStream) -> syn::Result<Bindings> {
    use TokenTree::{Group, Ident, Punct};
    let mut bindings = Bindings::new();
    while let Some(first) = pattern.first() {
        let mut length = 1;
        if let Some(repetition) = Repetition::at(pattern) {
            let rounds = Bound::Repeated(bind_rounds(text, &repetition, input)?);
            let names = variables(repetition.body.stream());
            bindings.extend(names.into_iter().map(|name| (name, rounds.clone())));
            length = repetition.length;
        } else if let [Punct(dollar), Ident(name), Punct(_), Ident(kind), ..] = pattern
            && dollar.as_char() == '$'
        {
            let matched = fragment(text, &kind.to_string(), input)?;
            bindings.insert(name.to_string(), Bound::Text(matched));
            length = 4;
        } else {
            match (first, input.parse()?) {
                (Group(wanted), Group(given)) if wanted.delimiter() == given.delimiter() => {
                    let inner = |input: ParseStream| bind(text, &trees(wanted.stream()), input);
                    bindings.extend(inner.parse2(given.stream())?);
                }
                (wanted, given) if wanted.to_string() == given.to_string() => {}
                _ => return Err(input.error("another token")),
            }
        }
        pattern = &pattern[length..];
    }
    Ok(bindings)
}

fn bind_rounds(text: &str, of: &Repetition, input: ParseStream) -> syn::Result<Vec<Bindings>> {
    let body = trees(of.body.stream());
    let mut rounds = Vec::new();
    let separator = trees(of.separator.parse()?);
    while !input.is_empty() && (of.operator != '?' || rounds.is_empty()) {
        let ahead = input.fork();
        let is_separated = rounds.is_empty() || bind(text, &separator, &ahead).is_ok();
        match bind(text, &body, &ahead) {
            Ok(round) if is_separated && ahead.cursor() != input.cursor() => rounds.push(round),
            _ => break,
        }
        input.advance_to(&ahead);
    }
    match of.operator == '+' && rounds.is_empty() {
        true => Err(input.error("too few")),
        false => Ok(rounds),
    }
}

/// The text of what a variable of this kind takes from `input`.
fn fragment(text: &str, kind: &str, input: ParseStream) -> syn::Result<String> {
    use syn::Expr::{Array, Call, Field, Index, Lit, Macro, MethodCall, Paren, Path, Tuple};
    let bytes = match kind {
        "expr" | "expr_2021" => {
            let expression: syn::Expr = input.parse()?;
            let written = &text[range(&expression)];
            // It stays one operand, whatever stands beside it.
            return Ok(match expression {
                Array(_) | Call(_) | Field(_) | Index(_) | Lit(_) | Macro(_) | MethodCall(_)
                | Paren(_) | Path(_) | Tuple(_) => written.into(),
                _ => format!("({written})"),
            });
        }
        "block" => range(&input.parse::<syn::Block>()?),
        "ident" => range(&input.parse::<syn::Ident>()?),
        "item" => range(&input.parse::<syn::Item>()?),
        "literal" => range(&input.parse::<syn::Lit>()?),
        "meta" => range(&input.parse::<syn::Meta>()?),
        "pat" => range(&syn::Pat::parse_multi(input)?),
        "path" => range(&input.parse::<syn::Path>()?),
        "pat_param" => range(&syn::Pat::parse_single(input)?),
        "lifetime" | "tt" if input.peek(syn::Lifetime) => range(&input.parse::<syn::Lifetime>()?),
        "tt" => {
            // A mark such as `=>` is one token to the compiler, and two here.
            let mut bytes = input.parse::<TokenTree>()?.span().byte_range();
            while let Some((mark, _)) = input.cursor().punct()
                && let longer = (bytes.start..mark.span().byte_range().end)
                && LONG_MARKS
                    .split(' ')
                    .any(|long| long == &text[longer.clone()])
            {
                input.parse::<TokenTree>()?;
                bytes = longer;
            }
            bytes
        }
        "vis" => match input.parse()? {
            syn::Visibility::Inherited => 0..0,
            written => range(&written),
        },
        "ty" => range(&input.parse::<syn::Type>()?),
        _ => return Err(input.error("another kind")),
    };
    Ok(text[bytes].into())
}

fn variables(stream: TokenStream) -> Vec<String> {
    let tokens = trees(stream);
    let mut names = Vec::new();
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [TokenTree::Group(group), ..] => names.extend(variables(group.stream())),
            [TokenTree::Punct(mark), TokenTree::Ident(name), ..] if mark.as_char() == '$' => {
                names.push(name.to_string());
            }
            _ => {}
        }
    }
    names
}

/// What stands between the group's brackets, with its variables filled in.
fn transcribe(text: &str, group: &proc_macro2::Group, bindings: &Bindings) -> Option<String> {
    let tokens = trees(group.stream());
    let mut at = 0;
    let mut written = String::new();
    let mut done = group.span_open().byte_range().end;
    while let Some(first) = tokens.get(at) {
        let own = first.span().byte_range();
        at += 1;
        // The tokens of a doc comment all have its whole text as their place.
        if own.start < done {
            continue;
        }
        written += &text[done..own.start];
        match &tokens[at - 1..] {
            rest if let Some(repetition) = Repetition::at(rest) => {
                written += &repeat(text, &repetition, bindings)?;
                at += repetition.length - 1;
            }
            [TokenTree::Punct(mark), TokenTree::Ident(name), ..] if mark.as_char() == '$' => {
                match bindings.get(&name.to_string()) {
                    // `-3.abs()` would be another number.
                    Some(Bound::Text(value))
                        if value.starts_with('-')
                            && text[name.span().byte_range().end..].starts_with('.') =>
                    {
                        written += &format!("({value})")
                    }
                    Some(Bound::Text(value)) => written += value,
                    None if name == "crate" => written += "crate",
                    _ => return None,
                }
                at += 1;
            }
            [TokenTree::Group(inner), ..] => {
                written += &text[inner.span_open().byte_range()];
                written += &transcribe(text, inner, bindings)?;
                written += &text[inner.span_close().byte_range()];
            }
            _ => written += &text[own],
        }
        done = tokens[at - 1].span().byte_range().end;
    }
    Some(written + &text[done..group.span_close().byte_range().start])
}

fn repeat(text: &str, of: &Repetition, bindings: &Bindings) -> Option<String> {
    let names = variables(of.body.stream());
    let repeated = Vec::from_iter(names.iter().filter_map(|name| match bindings.get(name)? {
        Bound::Repeated(rounds) => Some((name, rounds)),
        Bound::Text(_) => None,
    }));
    let round = |number: usize| {
        let mut own = bindings.clone();
        for (name, rounds) in &repeated {
            own.insert((*name).clone(), rounds.get(number)?.get(*name)?.clone());
        }
        transcribe(text, of.body, &own)
    };
    let rounds = (0..repeated.first()?.1.len()).map(round);
    let rounds = rounds.collect::<Option<Vec<_>>>()?;
    let before = &text[..of.body.span().byte_range().start];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let gap = match line.trim() == "$" && rounds.iter().any(|round| round.contains('\n')) {
        true => format!("\n\n{}", line.trim_end_matches('$')),
        false => " ".into(),
    };
    Some(rounds.join(&format!("{}{gap}", of.separator)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_tried_in_order_and_repetitions_nest() {
        let code = "macro_rules! one { ($n:ident [$($x:literal)*] $op:tt) => \
        { #[test] fn $n() { $(assert!($x.abs() $op 1);)* } }; }
        macro_rules! all { (@none) => {}; \
        ($($n:ident: $($x:literal),*);*) => { $(one!($n [$($x)*] >=);)* all!(@none); }; }
        all!(a: 1, 2; b: -3);";
        let expanded = expand_tests("t.rs", code.into(), &mut Vec::new()).unwrap();
        assert_eq!(
            Vec::from_iter(expanded.split_whitespace()).join(" "),
            "#[test] fn a() { assert!(1.abs() >= 1); assert!(2.abs() >= 1); } \
         #[test] fn b() { assert!((-3).abs() >= 1); }"
        );
        let endless = "macro_rules! m { () => { #[test] fn a() {} m!(); } } m!();";
        let kept = expand_tests("t.rs", endless.into(), &mut Vec::new());
        assert_eq!(kept.unwrap(), endless);
    }
}
