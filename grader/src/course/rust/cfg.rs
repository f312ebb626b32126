//! Evaluates the conditions of `#[cfg]`, and settles options in `#[cfg]`, `#[cfg_attr]` and `cfg!`.

use super::edits::Edit;
use super::tokens::{Token, Tokens};
use std::env::consts::{ARCH, FAMILY, OS};
use syn::parse::ParseStream;

/// Whether each `#[cfg]` among the attributes holds as it does under `cargo test`. An exercise has
/// no features.
pub fn is_compiled(attributes: &[syn::Attribute]) -> bool {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"))
        .all(|attribute| {
            let truths = attribute.parse_args_with(each_holds);
            truths.is_ok_and(|truths| truths == [true])
        })
}

fn each_holds(input: ParseStream) -> syn::Result<Vec<bool>> {
    let truths = input.parse_terminated(holds, syn::Token![,])?;
    Ok(truths.into_iter().collect())
}

fn holds(input: ParseStream) -> syn::Result<bool> {
    if input.peek(syn::LitBool) {
        return Ok(input.parse::<syn::LitBool>()?.value);
    }
    let name = input.parse::<syn::Ident>()?.to_string();
    if input.peek(syn::token::Paren) {
        let parts;
        syn::parenthesized!(parts in input);
        let truths = each_holds(&parts)?;
        return Ok(match &*name {
            "all" => !truths.contains(&false),
            "not" => !truths.contains(&true),
            _ => truths.contains(&true),
        });
    }
    if input.parse::<Option<syn::Token![=]>>()?.is_none() {
        return Ok(["test", "debug_assertions", FAMILY].contains(&&*name));
    }
    let value = input.parse::<syn::LitStr>()?.value();
    Ok(match &*name {
        "panic" => value == "unwind",
        "target_arch" => value == ARCH,
        "target_endian" => (value == "little") == cfg!(target_endian = "little"),
        "target_family" => value == FAMILY,
        "target_os" => value == OS,
        "target_pointer_width" => value == usize::BITS.to_string(),
        _ => false,
    })
}

/// Writes a condition that always holds in place of each of these options, such as `test` or
/// `feature="std"`.
pub fn switch_on(code: &str, options: &[String]) -> Vec<Edit> {
    // Rust 1.85 takes neither `true` nor `false` in a condition.
    replace(code, options, "all()")
}

/// Writes a condition that never holds in place of each of these options.
pub fn switch_off(code: &str, options: &[String]) -> Vec<Edit> {
    replace(code, options, "any()")
}

fn replace(code: &str, options: &[String], replacement: &str) -> Vec<Edit> {
    use Token::{Open, Punct, Text, Word};
    let Some(tokens) = Tokens::exact(code) else {
        return Vec::new();
    };
    let mut edits = Vec::new();
    // The tokens of the last condition that has been met.
    let mut condition = 0..0;
    for at in 0..tokens.list.len() {
        let (option, last) = match &tokens.list[at..] {
            [Word(word), Open('('), ..] if word == "cfg" => {
                condition = at..tokens.after(at + 1);
                continue;
            }
            [Word(word), Punct('!'), Open('('), ..] if word == "cfg" => {
                condition = at..tokens.after(at + 2);
                continue;
            }
            [Word(word), Open('('), ..] if word == "cfg_attr" => {
                let comma = tokens
                    .siblings(at + 2)
                    .find(|(_, token)| **token == Punct(','));
                condition = at..comma.map_or(at, |(end, _)| end);
                continue;
            }
            [Word(key), Punct('='), Text(value), ..] => (format!("{key}=\"{value}\""), at + 2),
            [Word(word), ..] => (word.clone(), at),
            _ => continue,
        };
        if condition.contains(&at) && options.contains(&option) {
            let bytes = tokens.bytes(at).start..tokens.bytes(last).end;
            edits.push((bytes, replacement.into()));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::edits::apply;

    #[test]
    fn only_conditions_are_switched_on() {
        let code = r#"#[cfg_attr(any(feature = "a", feature = "b"), test)]
            fn test() -> bool { let feature = "a"; cfg!(not(test)) }"#;
        let wanted = r#"#[cfg_attr(any(all(), feature = "b"), test)]
            fn test() -> bool { let feature = "a"; cfg!(not(all())) }"#;
        let options = ["feature=\"a\"".into(), "test".into()];
        assert_eq!(apply(code, switch_on(code, &options)), wanted);
    }

    #[test]
    fn conditions_hold_as_for_the_compiler() {
        for (condition, wanted) in [
            ("true", true),
            ("all(test, true,)", true),
            ("any(false, feature = \"a\")", false),
            ("not(any())", true),
            ("target_family = \"unix\"", cfg!(unix)),
        ] {
            let file = syn::parse_file(&format!("#![cfg({condition})]")).unwrap();
            assert_eq!(is_compiled(&file.attrs), wanted, "{condition}");
        }
    }
}
