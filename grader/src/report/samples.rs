//! Verdicts that are made as data, so that reports can be tested without a compiler.

use crate::build::CompileFailure;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::{ExerciseId, FunctionKind, Limits, Tolerance, Value, Visibility};
use crate::judge::verdict::{
    Argument, CaseResult, CaseVerdict, Difference, ExerciseVerdict, FailingInput, Failure, Fault,
    GroupVerdict, Invocation, Subject,
};
use crate::run::outcome::Stop;
use std::time::Duration;

/// The file that every sample failure lies in, at line 6.
pub const FILE: &str = "exercises/01_pictures/src/lib.rs";

pub fn id(folder: &str) -> ExerciseId {
    ExerciseId::from_folder_name(folder).unwrap()
}

/// Each function is a group of one point, and its hidden cases are another.
pub fn exercise(folder: &str, cases: Vec<CaseVerdict>) -> ExerciseVerdict {
    let mut groups: Vec<GroupVerdict> = cases
        .iter()
        .map(|case| {
            let hidden = case.is_in_hidden_group();
            let mut members = cases
                .iter()
                .filter(|other| other.is_in(&case.group, hidden));
            GroupVerdict {
                name: case.group.clone(),
                hidden,
                points: 1,
                passed: members.all(CaseVerdict::passed),
            }
        })
        .collect();
    groups.dedup();
    ExerciseVerdict {
        exercise: id(folder),
        folder: format!("exercises/{folder}"),
        blocks: true,
        groups,
        cases,
        compile_failure: None,
        withheld_points: 0,
        notes: Vec::new(),
        inherits_faults: false,
    }
}

/// The compiler refuses this exercise with one error for each message.
pub fn not_compiling(folder: &str, messages: &[&str]) -> ExerciseVerdict {
    let cases =
        ["first", "second"].map(|name| failing("draw", name, failure(Fault::DoesNotCompile)));
    let error = |message: &&str| Diagnostic {
        locations: vec![location()],
        ..Diagnostic::error(message.to_string())
    };
    ExerciseVerdict {
        compile_failure: Some(CompileFailure {
            folder: format!("exercises/{folder}"),
            errors: messages.iter().map(error).collect(),
        }),
        ..exercise(folder, cases.into())
    }
}

pub fn passing(function: &str, name: &str) -> CaseVerdict {
    CaseVerdict {
        name: name.into(),
        function: function.into(),
        kind: FunctionKind::Own,
        group: function.into(),
        visibility: Visibility::Visible,
        result: CaseResult::Passed,
        hint: None,
        mistake: None,
        behaviour: None,
        cpu_time: Duration::ZERO,
    }
}

pub fn failing(function: &str, name: &str, failure: Failure) -> CaseVerdict {
    CaseVerdict {
        result: CaseResult::Failed(Box::new(failure)),
        ..passing(function, name)
    }
}

pub fn hidden(case: CaseVerdict) -> CaseVerdict {
    CaseVerdict {
        visibility: Visibility::Hidden,
        ..case
    }
}

pub fn failure(fault: Fault) -> Failure {
    Failure {
        location: Some(location()),
        ..Failure::new(fault)
    }
}

/// The failure of a call with these arguments, each a name and a value.
pub fn on_input(arguments: &[(&str, Value)], fault: Fault) -> Failure {
    let arguments = arguments.iter().map(|(name, value)| Argument::Value {
        name: name.to_string(),
        value: value.clone(),
    });
    let invocation = Invocation::Function {
        arguments: arguments.collect(),
        seed: None,
    };
    Failure {
        input: Some(FailingInput {
            invocation,
            files: Default::default(),
            tolerance: Tolerance::EXACT,
            example: 0,
            generated: None,
        }),
        ..failure(fault)
    }
}

pub fn wrong_answer(expected: Value, actual: Value) -> Fault {
    Fault::WrongAnswer(vec![Difference::unequal(Subject::Result, expected, actual)])
}

pub fn panicked(message: &str) -> Fault {
    let message = message.into();
    Fault::Panicked { message }
}

pub fn not_started() -> Fault {
    Fault::NotStarted {
        inside: None,
        signature: "pub fn draw()".into(),
    }
}

/// The limits are 1 s and 256 MiB.
pub fn stopped(stop: Stop) -> Fault {
    Fault::Stopped {
        stop,
        limits: Limits {
            time: Duration::from_secs(1),
            memory_mb: 256,
        },
        too_slow: None,
    }
}

pub fn grid(rows: &[&[i128]]) -> Value {
    Value::grid(&rows.iter().map(|row| row.to_vec()).collect())
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
}

fn location() -> Location {
    Location {
        file: FILE.into(),
        line: 6,
    }
}
