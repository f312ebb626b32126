//! Rewrites a crate so that it counts its steps, and holds an edited copy of a function for each
//! edit.
//!
//! The original function hands its call to the copy that is on trial. So one build serves many
//! edits, and since each copy has lines of its own, an error in one leaves the others alone.

use super::code::{EditableFunction, FileNumber, FunctionHome, FunctionNumber, SearchedCode};
use super::counting::{STEPS, StepCounter};
use super::edits::CodeEdit;
use crate::build::rustc::diagnostic::Location;
use crate::build::{Package, Recipe};
use crate::course::Sources;
use crate::course::rust::edits::{Edit as Change, apply};
use crate::course::rust::modules::range;
use crate::course::rust::sources::MAIN;
use crate::diagnose::syntax::{end_of, start_of};
use crate::judge::code::FunctionIndex;
use crate::support::words::join;
use grader_kit::harness::steps::MAX_STATEMENTS;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// An edit may well cause a lint, and must compile all the same.
const ALLOW: &str =
    "#[allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]";

/// Names a copy within one round of the search. The numbers start at 1, and a likelier edit has a
/// lower one.
pub type CopyNumber = usize;

pub struct Rewriter<'a> {
    pub code: &'a SearchedCode<'a>,
    package: &'a Package,
    /// The names of the earlier exercises' functions.
    earlier_functions: BTreeSet<String>,
}

/// One function with one edit.
pub struct EditedCopy {
    pub number: CopyNumber,
    pub function: FunctionNumber,
    text: String,
}

/// The crate as it is, but noting which statements it runs.
pub struct ProbedCrate {
    pub sources: Sources,
    /// Each statement that has a probe, by the probe's number. They are in the order of their files
    /// and their starts.
    pub statements: Vec<StatementPlace>,
}

pub struct StatementPlace {
    pub file: FileNumber,
    pub bytes: Range<usize>,
}

/// The crate with copies of its functions.
pub struct CrateWithCopies {
    pub sources: Sources,
    lines_of_copies: Vec<CopyLines>,
}

/// Lines of a rewritten file that are there only for one copy.
struct CopyLines {
    copy: CopyNumber,
    path: String,
    lines: RangeInclusive<u32>,
}

/// A change of a file, which may be made for one copy.
struct OwnedChange {
    bytes: Range<usize>,
    text: String,
    owner: Option<CopyNumber>,
}

impl<'a> Rewriter<'a> {
    pub fn new(code: &'a SearchedCode<'a>, recipe: &'a Recipe) -> Self {
        let earlier = recipe.prerequisites.iter();
        Self {
            code,
            package: &recipe.package,
            earlier_functions: earlier
                .flat_map(|package| FunctionIndex::of(package).functions)
                .map(|function| function.name)
                .collect(),
        }
    }

    pub fn with_probes(&self) -> ProbedCrate {
        let mut changes = vec![Vec::new(); self.code.modules.len()];
        let mut statements = Vec::new();
        for function in &self.code.functions {
            let file = function.file;
            let counter = self.counted(function);
            changes[file].extend(counter.changes);
            let room = MAX_STATEMENTS - statements.len();
            for bytes in counter.statements.into_iter().take(room) {
                let probe = format!("{STEPS}::reach({});", statements.len());
                changes[file].push((bytes.start..bytes.start, probe));
                statements.push(StatementPlace { file, bytes });
            }
        }
        let mut sources = self.package.sources.clone();
        for (module, changes) in self.code.modules.iter().zip(changes) {
            sources.insert(&module.file_name, apply(&module.file.text, changes));
        }
        ProbedCrate {
            sources,
            statements,
        }
    }

    /// There is no copy if the edit does not leave valid syntax.
    pub fn copy(
        &self,
        number: CopyNumber,
        function: FunctionNumber,
        edit: &CodeEdit,
    ) -> Option<EditedCopy> {
        let original = &self.code.functions[function];
        let renaming = (range(&original.signature.ident), name_of_copy(number));
        let mut edited = original.edited(edit.changes.iter().cloned().chain([renaming]));
        if let FunctionHome::TraitImpl(block) = original.home {
            // The copy will stand outside the trait's `impl`, where its types have no names.
            for item in &block.items {
                if let syn::ImplItem::Type(associated) = item {
                    let spelled_out = format!("({})", original.written(&associated.ty));
                    edited = edited.replace(&format!("Self::{}", associated.ident), &spelled_out);
                }
            }
        }
        let mut counter = StepCounter::new(&self.earlier_functions);
        counter.count_copy(&syn::parse_str(&edited).ok()?);
        // An edit may change a variable that the student's code does not.
        let changes = [counter.changes, counter.making_mutable].concat();
        Some(EditedCopy {
            number,
            function,
            text: apply(&edited, changes),
        })
    }

    /// The package's files with one edit made for good.
    pub fn edited(&self, function: FunctionNumber, edit: &CodeEdit) -> Option<Sources> {
        let original = &self.code.functions[function];
        let edited = original.edited(edit.changes.iter().cloned());
        let mut counter = StepCounter::new(&self.earlier_functions);
        counter.count_copy(&syn::parse_str(&edited).ok()?);
        let change = (
            original.bytes.clone(),
            apply(&edited, counter.making_mutable),
        );
        let mut sources = self.package.sources.clone();
        let file_name = &self.code.modules[original.file].file_name;
        sources.insert(file_name, apply(original.file_text, vec![change]));
        Some(sources)
    }

    pub fn with_copies(&self, copies: &[&EditedCopy]) -> CrateWithCopies {
        let mut changes: Vec<Vec<OwnedChange>> = Vec::new();
        changes.resize_with(self.code.modules.len(), Vec::new);
        for (number, function) in self.code.functions.iter().enumerate() {
            let of_file = &mut changes[function.file];
            let counting = self.counted(function).changes;
            of_file.extend(counting.into_iter().map(OwnedChange::shared));
            let mut own = copies.to_vec();
            own.retain(|copy| copy.function == number);
            if !own.is_empty() {
                of_file.extend(handing_over(function, &own));
                of_file.extend(adding_beside(function, &own));
            }
        }

        let mut rewritten = CrateWithCopies {
            sources: self.package.sources.clone(),
            lines_of_copies: Vec::new(),
        };
        for (module, changes) in self.code.modules.iter().zip(changes) {
            let path = format!("{}/{}", self.package.folder, module.file_name);
            let text = rewritten.apply_noting_owners(&path, &module.file.text, changes);
            rewritten.sources.insert(&module.file_name, text);
        }
        rewritten
    }

    fn counted(&self, function: &EditableFunction) -> StepCounter<'_> {
        let mut counter = StepCounter::new(&self.earlier_functions);
        let is_in_main_file = self.code.modules[function.file].file_name == MAIN;
        if is_in_main_file && function.signature.ident == "main" {
            let start = start_of(function.body);
            let code = format!("{STEPS}::start_program();");
            counter.changes.push((start..start, code));
        }
        counter.count_function(function.signature, function.body);
        counter
    }
}

impl CrateWithCopies {
    /// The copy that a line of the rewritten crate belongs to, if it belongs to one.
    pub fn copy_at(&self, at: &Location) -> Option<CopyNumber> {
        let mut all = self.lines_of_copies.iter();
        let found = all.find(|own| own.path == at.file && own.lines.contains(&at.line))?;
        Some(found.copy)
    }

    /// Gives the changed text, in which each change that has an owner is on lines of its own. No two
    /// changes overlap, and those at one byte keep their order.
    fn apply_noting_owners(
        &mut self,
        path: &str,
        original: &str,
        mut changes: Vec<OwnedChange>,
    ) -> String {
        let line_ends = |text: &str| text.matches('\n').count() as u32;
        changes.sort_by_key(|change| (change.bytes.start, change.bytes.end));
        let mut text = String::new();
        let mut line = 1;
        let mut copied = 0;
        for change in changes {
            let kept = &original[copied..change.bytes.start];
            copied = change.bytes.end;
            text += kept;
            line += line_ends(kept);
            let new = match change.owner {
                Some(copy) => {
                    self.lines_of_copies.push(CopyLines {
                        copy,
                        path: path.into(),
                        lines: line + 1..=line + 1 + line_ends(&change.text),
                    });
                    format!("\n{}\n", change.text)
                }
                None => change.text,
            };
            text += &new;
            line += line_ends(&new);
        }
        text + &original[copied..]
    }
}

impl OwnedChange {
    fn shared((bytes, text): Change) -> Self {
        Self {
            bytes,
            text,
            owner: None,
        }
    }

    fn for_copy(copy: &EditedCopy, byte: usize, text: String) -> Self {
        Self {
            bytes: byte..byte,
            text,
            owner: Some(copy.number),
        }
    }
}

fn name_of_copy(number: CopyNumber) -> String {
    format!("grader_edit_{number}")
}

/// The changes that make a function hand its call to the copy that is on trial.
fn handing_over(function: &EditableFunction, copies: &[&EditedCopy]) -> Vec<OwnedChange> {
    let mut changes = Vec::new();
    // A parameter may be a pattern, so each gets a name to be passed on by, and is bound afterwards.
    let mut arguments = Vec::new();
    let mut bindings = String::new();
    for (position, parameter) in function.signature.inputs.iter().enumerate() {
        let syn::FnArg::Typed(typed) = parameter else {
            arguments.push("self".into());
            continue;
        };
        let name = format!("grader_{position}");
        bindings += &format!("let {} = {name};", function.written(&typed.pat));
        changes.push(OwnedChange::shared((range(&typed.pat), name.clone())));
        arguments.push(name);
    }

    let generics = function.signature.generics.params.iter();
    let generics = generics.filter_map(|parameter| match parameter {
        syn::GenericParam::Type(parameter) => Some(&parameter.ident),
        syn::GenericParam::Const(parameter) => Some(&parameter.ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    let generics = join(generics, ", ");
    let owner = match function.home {
        FunctionHome::Module => "",
        FunctionHome::Type | FunctionHome::TraitImpl(_) => "Self::",
    };

    let start = start_of(function.body);
    let arguments = arguments.join(", ");
    let dispatch = Dispatch::to_copies_of(function, &arguments, &bindings);
    changes.push(OwnedChange::shared((start..start, dispatch.opening)));
    for copy in copies {
        let name = name_of_copy(copy.number);
        let (before, after) = &dispatch.around_copy;
        let arm = format!(
            "{} => {before}{owner}{name}::<{generics}>{after},",
            copy.number
        );
        changes.push(OwnedChange::for_copy(copy, start, arm));
    }
    changes.push(OwnedChange::shared((start..start, dispatch.before_body)));
    let end = end_of(function.body);
    changes.push(OwnedChange::shared((end..end, dispatch.after_body)));
    changes
}

/// The pieces of the `match` that chooses between a function's copies and its own body.
struct Dispatch {
    opening: String,
    /// What stands before and after the path of a copy, in its arm.
    around_copy: (&'static str, String),
    before_body: String,
    after_body: String,
}

impl Dispatch {
    fn to_copies_of(function: &EditableFunction, arguments: &str, bindings: &str) -> Self {
        let choice = format!("match {STEPS}::edit() {{");
        let is_async = function.signature.asyncness.is_some();
        let wait = if is_async { ".await" } else { "" };
        if let Some(opaque) = function.opaque_result() {
            let bounds = opaque.bounds.iter();
            let traits = bounds.filter(|bound| matches!(bound, syn::TypeParamBound::Trait(_)));
            let traits = join(traits.map(|bound| function.written(bound)), " + ");
            Self {
                opening: format!("let boxed: Box<dyn '_ + {traits}> = {choice}"),
                around_copy: ("Box::new(", format!("({arguments}){wait})")),
                before_body: format!("_ => Box::new({{ {bindings}"),
                after_body: "}) }; boxed".into(),
            }
        } else if is_async {
            Self {
                opening: choice,
                around_copy: ("return Box::pin(", format!("({arguments})).await")),
                before_body: format!("_ => {{}} }} {bindings}"),
                after_body: String::new(),
            }
        } else {
            // This goes by a pointer, as a call for each copy would make the stack frame large.
            Self {
                opening: format!("'grader: {{ let edited = {choice}"),
                around_copy: ("", String::new()),
                before_body: format!(
                    "_ => break 'grader }}; return edited({arguments}); }} {bindings}"
                ),
                after_body: String::new(),
            }
        }
    }
}

/// The changes that put the copies behind their function, or behind the trait's `impl` around it.
fn adding_beside(function: &EditableFunction, copies: &[&EditedCopy]) -> Vec<OwnedChange> {
    let add = |copy: &&EditedCopy| match function.home {
        FunctionHome::Module | FunctionHome::Type => {
            OwnedChange::for_copy(copy, function.bytes.end, format!("{ALLOW} {}", copy.text))
        }
        FunctionHome::TraitImpl(block) => {
            let head = head_without_trait(function, block);
            let text = format!("{head} {{ {ALLOW} {} }}", copy.text);
            OwnedChange::for_copy(copy, range(block).end, text)
        }
    };
    copies.iter().map(add).collect()
}

/// Gives `impl<T> Stack<T> where ..` for `impl<T> Iterator for Stack<T> where ..`.
fn head_without_trait(function: &EditableFunction, block: &syn::ItemImpl) -> String {
    let generics = match block.generics.lt_token {
        Some(_) => function.written(&block.generics),
        None => "",
    };
    let clause = match &block.generics.where_clause {
        Some(clause) => function.written(clause),
        None => "",
    };
    format!(
        "impl{generics} {} {clause}",
        function.written(&block.self_ty)
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::LIB;
    use crate::diagnose::locate::code::one_module;
    use crate::judge::suspect::Slip;

    #[test]
    fn each_line_of_a_copy_and_no_other_is_traced_to_it() {
        let text = "struct A;\nimpl Iterator for A {\ntype Item = u8;\n\
                    fn next(&mut self) -> Option<Self::Item> {\nSome(7)\n}\n}\n\
                    fn add((a,\nb): (u8, u8)) -> u8 {\n8\n}\n";
        let modules = one_module(text);
        let code = SearchedCode::of(&modules);
        let rewriter = Rewriter {
            code: &code,
            package: &Package::for_tests(text),
            earlier_functions: BTreeSet::new(),
        };
        let copy = |number: usize, function, old: char| {
            let start = text.rfind(&format!("{old}\n")).or(text.find(old)).unwrap();
            let edit = CodeEdit {
                slip: Slip::Value,
                weight: 1.0,
                changes: vec![(start..start + 1, format!("10{number}"))],
                places: Vec::new(),
                statement_start: start,
            };
            rewriter.copy(number, function, &edit).unwrap()
        };
        let rewritten =
            rewriter.with_copies(&[&copy(1, 0, '7'), &copy(2, 1, '8'), &copy(3, 1, '8')]);

        let new_text = rewritten.sources.text(LIB).unwrap();
        syn::parse_file(&new_text).unwrap();
        let owners_of = |part: &str| -> Vec<Option<CopyNumber>> {
            let lines = (1..).zip(new_text.lines());
            let file = format!("own/{LIB}");
            lines
                .filter(|(_, text)| text.contains(part))
                .map(|(line, _)| Location {
                    file: file.clone(),
                    line,
                })
                .map(|at| rewritten.copy_at(&at))
                .collect()
        };
        assert_eq!(owners_of("Some(101)"), [Some(1)]);
        assert_eq!(owners_of("103"), [Some(3)]);
        assert_eq!(owners_of("grader_edit_2"), [Some(2), Some(2)]);
        assert_eq!(owners_of("Some(7)"), [None]);
        assert_eq!(owners_of("'grader"), [None; 4]);
    }
}
