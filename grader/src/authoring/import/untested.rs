//! What is asked of a crate that has no tests: that it compiles, or that its program runs.

use super::unit_tests;
use crate::course::fixtures::test_placement::INSIDE;
use crate::course::rust::sources::{LIB, Sources};
use crate::course::values::to_toml::quoted;
use crate::support::files;
use crate::support::tree::Tree;
use crate::support::words::join;
use anyhow::Result;

pub const COMPILES_FILE: &str = "compiles.rs";
pub const CASES_FILE: &str = "cases.toml";

/// A test that needs each item which both the starter code and the solution have at their root.
/// So deleting the code that does not compile earns nothing. `code_for_tests` must compile too.
pub fn test_of_compiling(
    solution: &Sources,
    starter: &Sources,
    code_for_tests: &str,
) -> Result<String> {
    let given = starter.0.get(LIB).map(|file| file.tokens());
    let is_given =
        |name: &&syn::Ident| given.is_some_and(|given| given.has_one_of(&[&name.to_string()]));
    let modules = unit_tests::modules_of(solution)?;
    let items = modules.iter().take(1).flat_map(|root| &root.items);
    let names = items.filter_map(name_of).filter(is_given);
    let imports = join(
        names.map(|name| format!("    use super::{name} as _;\n")),
        "",
    );
    Ok(format!(
        "{INSIDE} crate\n{code_for_tests}\n#[test]\nfn the_code_compiles() {{\n{imports}}}\n"
    ))
}

/// A case that runs the program without input, beside these files. It must end well, and print
/// `output` if that is given.
pub fn case_of_running(data: &Tree, output: Option<&str>) -> String {
    let file = |(name, content): (&String, &Vec<u8>)| {
        Some(format!(
            "files.{} = {}\n",
            quoted(name),
            quoted(&files::decode(content).ok()?)
        ))
    };
    let files = String::from_iter(data.iter().filter_map(file));
    let expected = match output {
        Some(output) => format!("stdout = {}\ncompare = \"trim\"", quoted(output)),
        None => "exit_code = 0".into(),
    };
    format!("[[case]]\nname = \"the program runs\"\nrun = {{}}\n{files}{expected}\n")
}

fn name_of(item: &syn::Item) -> Option<&syn::Ident> {
    use syn::Item::*;
    let name = match item {
        Const(item) => &item.ident,
        Enum(item) => &item.ident,
        Fn(item) => &item.sig.ident,
        Mod(item) => &item.ident,
        Static(item) => &item.ident,
        Struct(item) => &item.ident,
        Trait(item) => &item.ident,
        Type(item) => &item.ident,
        _ => return None,
    };
    Some(name).filter(|name| *name != "_")
}
