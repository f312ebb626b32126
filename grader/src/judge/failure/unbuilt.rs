//! The failure of a function, a driver or a test that cannot be called.

use super::FailureFinder;
use crate::build::{Part, Program, SignatureError};
use crate::course::rust::api::last_name;
use crate::course::{Case, Function, FunctionKind};
use crate::judge::code::{self, FunctionHead};
use crate::judge::verdict::{Failure, Fault, Finding, Input};

/// From 0 to 1: how alike two names are before one is taken for a misspelling of the other.
const MISSPELLING_LIKENESS: f64 = 0.6;

impl FailureFinder<'_> {
    /// The failure of a case whose function cannot be called.
    pub(super) fn unbuilt(&self, case: &Case) -> Option<Failure> {
        let (name, mut findings) = (&case.function.name, Vec::<Finding>::new());
        let (fault, location) = match &Part::of(self.parts, &case.function).built {
            Err(failure) => {
                let first = failure.errors.first();
                let location = first.and_then(|error| error.locations.first());
                (Fault::DoesNotCompile, location)
            }
            Ok(program) if case.function.kind != FunctionKind::Own => {
                return self.left_out(program, &case.function);
            }
            Ok(program) => {
                let misfit = *program.misfits.get(name)?;
                let own = self.code().function(&case.function.path.within);
                let head = match misfit {
                    // A function of the same name in another module may be another of the stub's.
                    SignatureError::Missing => {
                        let is_other = |head: &&FunctionHead| {
                            let path = head.module.clone() + &head.name;
                            path != *name
                                && self.exercise.api.declared.iter().any(|it| it.name == path)
                        };
                        self.misspelt(last_name(name))
                            .or(own.filter(|head| !is_other(head)))
                    }
                    _ => own,
                };
                if misfit == SignatureError::Missing
                    && let Some((module, _)) = case.function.path.within.rsplit_once("::")
                {
                    findings.push(Finding::saying(format!(
                        "It belongs in `pub mod {}`.",
                        last_name(module)
                    )));
                }
                if misfit == SignatureError::WrongType {
                    findings.extend(self.type_finding(program, &case.function, head));
                }
                let fault = Fault::Misfit {
                    misfit,
                    wanted: case.function.signature.clone(),
                    found: head.map(|head| head.signature.clone()),
                };
                let of_type = findings.first().and_then(|cause| cause.location.as_ref());
                (fault, of_type.or(head.map(|head| &head.location)))
            }
        };
        Some(Failure {
            input: Input::default(),
            fault,
            location: location.cloned(),
            printed: String::new(),
            findings,
            warnings: Vec::new(),
            refusal: None,
        })
    }

    /// The failure of a driver or a test that does not compile with this code.
    fn left_out(&self, program: &Program, caller: &Function) -> Option<Failure> {
        let misfit = *program.misfits.get(caller.key())?;
        let error = program.signature_error_cause(caller.key());
        let (mut places, packages) = (error.iter().flat_map(|it| &it.locations), self.packages());
        Some(Failure {
            refusal: None,
            input: Input {
                signature: caller.signature.clone(),
                ..Input::default()
            },
            fault: Fault::Misfit {
                misfit,
                // Diagnosis may find the function that the error is about.
                wanted: String::new(),
                found: None,
            },
            location: places.find_map(|at| code::location_within(&at.file, at.line, &packages)),
            printed: String::new(),
            findings: Vec::from_iter(error.map(|it| Finding::saying(&it.message))),
            warnings: Vec::from_iter(error.cloned()),
        })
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
        let (mut places, packages) = (cause.locations.iter(), self.packages());
        Some(Finding {
            location: places.find_map(|at| code::location_within(&at.file, at.line, &packages)),
            ..Finding::saying(&cause.message)
        })
    }

    /// A function that the exercise does not ask for, with nearly this name.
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
