//! The failure of a function, a driver or a test that cannot be called.

use super::FailureFinder;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::build::{Built, Program, ProgramBuild, SignatureError};
use crate::course::rust::definitions::{MacroRule, macro_rules};
use crate::course::rust::modules::last_name;
use crate::course::rust::tokens::Token::{Close, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use crate::course::{Case, Function, FunctionKind};
use crate::judge::code::{self, FunctionHead};
use crate::judge::verdict::{Failure, Fault, Finding, Signatures};

/// How alike two names must be, from 0 to 1, before one is taken for a misspelling of the other.
const MISSPELLING_LIKENESS: f64 = 0.6;

impl FailureFinder<'_> {
    /// The failure of a case whose function cannot be called.
    pub(super) fn unbuilt(&self, case: &Case) -> Option<Failure> {
        let function = &case.function;
        match &ProgramBuild::of(self.parts, function).built {
            Built::Failed(failure) => {
                let first = failure.errors.first();
                Some(Failure {
                    location: first.and_then(|error| error.locations.first()).cloned(),
                    ..Failure::new(Fault::DoesNotCompile)
                })
            }
            Built::Compiled(program) if function.kind == FunctionKind::Own => {
                self.misfit(program, function)
            }
            Built::Compiled(program) => self.left_out(program, function),
        }
    }

    /// The failure of a function of the student's that is not as the stub declares it.
    fn misfit(&self, program: &Program, function: &Function) -> Option<Failure> {
        let misfit = program.misfits.get(&function.name)?.error;
        let own = self.code().function(&function.path.within);
        let (head, finding) = match misfit {
            SignatureError::Missing => (self.meant_as(function), module_finding(function)),
            SignatureError::Private => (own, None),
            SignatureError::WrongType => (own, self.type_finding(program, function, own)),
        };
        let signatures = Signatures {
            wanted: function.signature.clone(),
            found: head.map(|head| head.signature.clone()),
        };
        let of_type = finding.as_ref().and_then(Finding::location);
        Some(Failure {
            location: of_type.or(head.map(|head| &head.location)).cloned(),
            findings: finding.into_iter().collect(),
            ..Failure::new(Fault::Misfit { misfit, signatures })
        })
    }

    /// The failure of a driver or a test that does not compile with this code.
    fn left_out(&self, program: &Program, caller: &Function) -> Option<Failure> {
        program.misfits.get(caller.key())?;
        if let Some(name) = self.unwritten_macro_of(caller) {
            return Some(Failure::new(Fault::NotStarted {
                inside: Some(format!("{name}!")),
                signature: format!("macro_rules! {name}"),
            }));
        }
        let error = program.signature_error_cause(caller.key());
        let finding = error.map(|error| Finding::saying(&error.message));
        Some(Failure {
            location: error.and_then(|error| self.own_line_of(error)),
            findings: finding.into_iter().collect(),
            ..Failure::new(Fault::CallerDoesNotCompile {
                error: error.cloned(),
                cause: None,
            })
        })
    }

    /// Finds a macro of the student's that the caller's file uses, and whose rules are each still a
    /// `todo!()`. That has no type and makes no item, so code that uses it seldom compiles.
    fn unwritten_macro_of(&self, caller: &Function) -> Option<&str> {
        let used = Tokens::with_tests(&caller.place.file.text);
        let mut files = self.recipe.package.sources.0.values();
        files.find_map(|file| {
            let tokens = file.tokens();
            (0..tokens.list.len()).find_map(|at| {
                let [keyword, Punct('!'), Word(name), Open(_), ..] = &tokens.list[at..] else {
                    return None;
                };
                let is_blank = |rule: &MacroRule| {
                    matches!(tokens.tree(rule.body), [_, todo, Punct('!'), Open(_), Close, Close] if todo.is("todo"))
                };
                let is_unwritten = keyword.is("macro_rules") && macro_rules(tokens, at + 3).iter().all(is_blank);
                (is_unwritten && used.has_one_of(&[name])).then_some(name.as_str())
            })
        })
    }

    /// The first line of the student's code that an error points at.
    fn own_line_of(&self, error: &Diagnostic) -> Option<Location> {
        let packages = self.packages();
        let mut locations = error.locations.iter();
        locations.find_map(|place| code::location_within(&place.file, place.line, &packages))
    }

    /// The function that the student may have written for one that is missing.
    fn meant_as(&self, missing: &Function) -> Option<&FunctionHead> {
        // A function of the same name in another module may be another of the stub's.
        let is_another_of_the_stubs = |head: &FunctionHead| {
            let path = head.module.clone() + &head.name;
            let mut declared = self.exercise.api.declared.iter();
            path != missing.name && declared.any(|known| known.name == path)
        };
        let namesake = self.code().function(&missing.path.within);
        self.misspelt(last_name(&missing.name))
            .or(namesake.filter(|head| !is_another_of_the_stubs(head)))
    }

    /// What is wrong with a type, where two signatures side by side would not show it.
    fn type_finding(
        &self,
        program: &Program,
        function: &Function,
        head: Option<&FunctionHead>,
    ) -> Option<Finding> {
        let Some(cause) = program.signature_error_cause(&function.name) else {
            let bare = |text: &str| text.replace([' ', '\n', ','], "");
            let sentence = "a type in its signature is not as in the stub";
            let looks_right = bare(&head?.signature) == bare(&function.signature);
            return looks_right.then(|| Finding::saying(sentence));
        };
        Some(Finding::saying(&cause.message).at(self.own_line_of(cause)))
    }

    /// Finds a function with nearly this name that the exercise does not ask for.
    fn misspelt(&self, name: &str) -> Option<&FunctionHead> {
        let asked_for = &self.exercise.api.declared;
        self.code().functions.iter().find(|own| {
            asked_for
                .iter()
                .all(|known| last_name(&known.name) != own.name)
                && strsim::normalized_damerau_levenshtein(&own.name, name) > MISSPELLING_LIKENESS
        })
    }
}

/// Names the module that a missing function belongs in, unless that is the crate's root.
fn module_finding(missing: &Function) -> Option<Finding> {
    let (module, _) = missing.path.within.rsplit_once("::")?;
    let sentence = format!("It belongs in `pub mod {}`.", last_name(module));
    Some(Finding::saying(sentence))
}
