//! Tests that stand among a crate's code. They move to files of their own, so that students
//! cannot edit them, and are compiled inside the crate again.

use super::inlining::{inline_modules, parse};
use crate::course::fixtures::plain_tests::is_plain;
use crate::course::fixtures::test_file::holds_a_test;
use crate::course::fixtures::test_placement::INSIDE;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{self, Module, is_public, range};
use crate::course::rust::sources::{LIB, Sources};
use crate::course::rust::stub;
use crate::course::rust::tokens::Tokens;
use anyhow::Result;
use std::ops::Range;

/// These marks enclose an item's own visibility while it passes for public.
const DISGUISE: [&str; 2] = ["pub /*grader<", ">grader*/ "];

/// The files of the crate that unit tests belong to: the library, or else the program.
pub fn modules_of(code: &Sources) -> Result<Vec<Module>> {
    Ok(match code.0.contains_key(LIB) {
        true => modules::parse_crate(code, ".")?,
        false => modules::parse_program(code, ".")?,
    })
}

/// Names a file for the tests of this module, such as `unit_shapes.rs` for the kind `unit`.
pub fn file_name(module: &Module, kind: &str) -> String {
    let path = format!("{kind}::{}", module.prefix.replace("r#", ""));
    format!("{}.rs", path.trim_end_matches(':').replace("::", "_"))
}

/// Removes the tests from the code, and gives a file of tests for each file that had some. The
/// files that `spared` names stay as they are.
pub fn take(code: &mut Sources, spared: &[String]) -> Result<Sources> {
    let mut files = Sources::default();
    for module in modules_of(code)? {
        // The file of a test module has gone with its parent's tests.
        if !code.0.contains_key(&module.file_name) || spared.contains(&module.file_name) {
            continue;
        }
        let mut removals = Vec::new();
        let mut tests = gather(&module, &module.items, "super", &mut removals);
        let below = format!("src/{}", module.prefix.replace("::", "/"));
        if module.attributes.iter().any(is_for_tests) {
            tests = format!("mod tests {{\n{}}}\n", module.file.text);
            removals = vec![(0..module.file.text.len(), String::new())];
        }
        let inlined = inline_modules(&parse(&module.file_name, tests)?, &below, code, &|_| true)?;
        code.0.retain(|name, _| !inlined.taken_files.contains(name));
        if !removals.is_empty() {
            let rest = edits::apply(&module.file.text, removals);
            let rest = format!("{}\n", rest.trim_end());
            code.0.insert(module.file_name.clone(), rest.into());
        }
        let tests = inlined.code;
        if holds_a_test(&tests) || !is_plain(&parse(&module.file_name, tests.clone())?) {
            let path = format!("crate::{}", module.prefix.replace("r#", ""));
            let path = path.trim_end_matches(':');
            let text = format!("{INSIDE} {path}\nuse super::*;\n\n{}\n", tests.trim_end());
            files.insert(file_name(&module, "unit"), text);
        }
    }
    Ok(files)
}

/// The items that the crate's root has only under `#[cfg(test)]`, as a file of unit tests needs them.
pub fn code_without_tests(code: &Sources) -> Result<String> {
    let modules = modules_of(code)?;
    let gathered = gather(&modules[0], &modules[0].items, "super", &mut Vec::new());
    let is_wanted = !gathered.is_empty() && !holds_a_test(&gathered);
    Ok(if is_wanted {
        format!("use super::*;\n\n{}\n", gathered.trim_end())
    } else {
        String::new()
    })
}

/// The text of the items that only tests have. `parent` is the way from there to their neighbours.
fn gather(module: &Module, items: &[syn::Item], parent: &str, removals: &mut Vec<Edit>) -> String {
    let mut tests = String::new();
    for item in items {
        let attributes = attributes_of(item);
        if (attributes.iter())
            .any(|attribute| is_for_tests(attribute) || holds_a_test(module.text(attribute)))
            || matches!(item, syn::Item::Macro(call) if call.ident.is_none() && holds_a_test(module.text(call)))
        {
            let Range { start, end } = range(item);
            let before = &module.file.text[..start];
            let indent = before.trim_end_matches([' ', '\t']).len();
            tests += &format!("{}\n\n", &module.file.text[indent..end]);
            removals.push((indent..end, String::new()));
        } else if let syn::Item::Mod(child) = item
            && let Some((_, items)) = &child.content
        {
            let name = &child.ident;
            let parent = format!("super::{parent}::{name}");
            let inner = gather(module, items, &parent, removals);
            if !inner.is_empty() {
                tests += &format!("mod {name} {{\npub(crate) use {parent}::*;\n\n{inner}}}\n\n");
            }
        }
    }
    tests
}

fn is_for_tests(attribute: &syn::Attribute) -> bool {
    let Ok(list) = attribute.meta.require_list() else {
        return false;
    };
    let condition = list.tokens.to_string().replace(' ', "");
    let mut parts = condition.split(['(', ',', ')']);
    list.path.is_ident("cfg")
        && (condition == "test"
            || (condition.starts_with("all(") && !condition.contains("not(test")))
        && parts.any(|part| part == "test")
}

fn attributes_of(item: &syn::Item) -> &[syn::Attribute] {
    use syn::Item::*;
    match item {
        Const(item) => &item.attrs,
        Enum(item) => &item.attrs,
        ExternCrate(item) => &item.attrs,
        Fn(item) => &item.attrs,
        Impl(item) => &item.attrs,
        Macro(item) => &item.attrs,
        Mod(item) => &item.attrs,
        Static(item) => &item.attrs,
        Struct(item) => &item.attrs,
        Trait(item) => &item.attrs,
        Type(item) => &item.attrs,
        Use(item) => &item.attrs,
        _ => &[],
    }
}

/// A derived stub that also keeps the private types, the private functions that `tests` name, and
/// the data files.
pub fn stub(solution: &Sources, tests: &Sources) -> Result<Sources> {
    let texts = tests.0.keys().filter_map(|name| tests.text(name));
    let tokens = Vec::from_iter(
        texts
            .flat_map(|text| Tokens::exact(&text))
            .flat_map(|tokens| tokens.list),
    );
    let is_named = |name: &syn::Ident| tokens.iter().any(|token| token.is(&name.to_string()));
    let mut disguised = solution.clone();
    for module in modules_of(solution)? {
        let mut edits = Vec::new();
        disguise(&module, &module.items, &is_named, &mut edits);
        let text = edits::apply(&module.file.text, edits);
        disguised.0.insert(module.file_name, text.into());
    }
    let mut stub = stub::of_modules(modules_of(&disguised)?, &disguised, &[]);
    for code in stub.0.values_mut() {
        let text = String::from_utf8_lossy(code).replace(DISGUISE[0], "");
        *code = text.replace(DISGUISE[1], "").into();
    }
    let data = solution.0.iter().filter(|(name, _)| !name.ends_with(".rs"));
    stub.0
        .extend(data.map(|(name, content)| (name.clone(), content.clone())));
    Ok(stub)
}

fn disguise(
    module: &Module,
    items: &[syn::Item],
    is_named: &dyn Fn(&syn::Ident) -> bool,
    edits: &mut Vec<Edit>,
) {
    use syn::Item::*;
    for item in items {
        let (visibility, keyword) = match item {
            Const(item) if is_named(&item.ident) => (&item.vis, range(&item.const_token)),
            Fn(item) if is_named(&item.sig.ident) => (&item.vis, range(&item.sig)),
            Static(item) if is_named(&item.ident) => (&item.vis, range(&item.static_token)),
            Enum(item) => (&item.vis, range(&item.enum_token)),
            Struct(item) => (&item.vis, range(&item.struct_token)),
            Trait(item) if item.unsafety.is_none() => (&item.vis, range(&item.trait_token)),
            Type(item) => (&item.vis, range(&item.type_token)),
            Mod(child) => {
                if let Some((_, items)) = &child.content {
                    disguise(module, items, is_named, edits);
                }
                (&child.vis, range(&child.mod_token))
            }
            Impl(block) if block.trait_.is_none() => {
                edits.extend(block.items.iter().filter_map(|item| match item {
                    syn::ImplItem::Fn(method) if is_named(&method.sig.ident) => {
                        as_public(module, &method.vis, range(&method.sig))
                    }
                    _ => None,
                }));
                continue;
            }
            _ => continue,
        };
        edits.extend(as_public(module, visibility, keyword));
    }
}

fn as_public(module: &Module, visibility: &syn::Visibility, keyword: Range<usize>) -> Option<Edit> {
    let written = match visibility {
        syn::Visibility::Inherited => keyword.start..keyword.start,
        restricted => range(restricted).start..keyword.start,
    };
    let text = DISGUISE.join(&module.file.text[written.clone()]);
    (!is_public(visibility)).then_some((written, text))
}
