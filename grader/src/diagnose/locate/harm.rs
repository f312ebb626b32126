//! Edited code is code that nobody wrote. Without a sandbox, it must not reach a function that
//! names files, processes, sockets or `unsafe`.

use super::code::{self, Code, Editable, Home};
use crate::build::{Package, Recipe};
use crate::course::rust::modules::{imports, range};
use crate::course::rust::tokens::{Token, Tokens};
use std::collections::BTreeSet;
use syn::visit::Visit;

/// Of the standard library.
const MODULES: [&str; 5] = ["fs", "process", "net", "os", "env"];
const WORDS: [&str; 3] = ["unsafe", "asm", "global_asm"];

/// The numbers of the functions that must not run. There is no answer if the harm could be
/// anywhere, as in a macro.
pub fn harmful_functions(recipe: &Recipe, own: &Code) -> Option<BTreeSet<usize>> {
    let mut names = BTreeSet::from(WORDS.map(String::from));
    for package in &recipe.prerequisites {
        if could_harm(package, &names) {
            let modules = code::parse(package)?;
            let earlier = Code::of(&modules);
            // Those cannot be stopped, so nor can any that calls them.
            loop {
                let before = names.len();
                for number in within(&earlier, &mut names)? {
                    let function = &earlier.functions[number];
                    // Such a method may be called without being named.
                    if matches!(function.home, Home::TraitImpl(_)) {
                        return None;
                    }
                    names.insert(function.signature.ident.to_string());
                }
                if names.len() == before {
                    break;
                }
            }
        }
    }
    within(own, &mut names)
}

fn could_harm(package: &Package, names: &BTreeSet<String>) -> bool {
    let words = Vec::from_iter(names.iter().map(String::as_str).chain(MODULES));
    package.sources.mentions(&words)
}

/// Adds what the code imports from harmful places to `names`.
fn within(code: &Code, names: &mut BTreeSet<String>) -> Option<BTreeSet<usize>> {
    let mut harmful = BTreeSet::new();
    let uses = Vec::from_iter(code.modules.iter().map(|module| {
        let mut uses = Uses(Vec::new());
        module.items.iter().for_each(|item| uses.visit_item(item));
        uses.0
    }));
    let all = Vec::from_iter(uses.iter().flatten().flat_map(|it| imports(&it.tree)));
    // One import may give another name to another.
    for import in all.iter().cycle().take(all.len().pow(2)) {
        if (import.path.iter()).any(|part| MODULES.contains(&&**part) || names.contains(part)) {
            names.insert(import.name.clone());
        }
    }
    names.remove("self");
    if names.contains("*") {
        return None;
    }
    for (file, module) in code.modules.iter().enumerate() {
        let tokens = Tokens::exact(&module.file.text)?;
        let tests = Tokens::of(module.file.text.as_bytes());
        let is_compiled =
            |at: usize| (0..tests.list.len()).any(|it| tests.line(it) == tokens.line(at));
        for at in (0..tokens.list.len()).filter(|&at| is_harmful(&tokens.list[at..], names)) {
            let byte = tokens.bytes(at).start;
            let holds_it = |it: &Editable| it.file == file && it.bytes.contains(&byte);
            match code.functions.iter().position(holds_it) {
                Some(number) => drop(harmful.insert(number)),
                None if uses[file].iter().any(|it| range(it).contains(&byte))
                    || !is_compiled(at) => {}
                None => return None,
            }
        }
    }
    Some(harmful)
}

fn is_harmful(tokens: &[Token], names: &BTreeSet<String>) -> bool {
    match tokens {
        [word, Token::Punct(':'), Token::Punct(':'), ..] if word.is_one_of(&MODULES) => true,
        [Token::Word(word), ..] => names.contains(word),
        _ => false,
    }
}

struct Uses<'m>(Vec<&'m syn::ItemUse>);

impl<'m> Visit<'m> for Uses<'m> {
    fn visit_item_use(&mut self, used: &'m syn::ItemUse) {
        self.0.push(used);
    }
}
