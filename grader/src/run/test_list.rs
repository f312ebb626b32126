//! Asks libtest for the names of a program's tests.

use super::batch::{self, Signals};
use super::call::Call;
use crate::build::Program;
use crate::build::store::Store;
use crate::course::problem::Span;
use crate::course::rust::function::EXIT_CODE_POSITION;
use crate::course::rust::program;
use crate::course::{Limits, TextFile, Value};
use anyhow::Result;
use grader_kit::harness::libtest::{FIRST_TEST, LAST_TEST};
use std::sync::Arc;

/// `file` is the one that the program was built from. There is no list if the program does not end
/// well, within a program's limits.
pub(crate) fn list_tests(
    program: &Program,
    file: &Arc<TextFile>,
    store: &Store,
) -> Result<Option<Vec<String>>> {
    let main = program::function_at(Span::new(file, 0..0));
    let mut args = Vec::from_iter(main.params.iter().map(program::default_of));
    args[0] = Value::List(
        ["--list", "--format=terse"]
            .map(|word| Value::Text(word.into()))
            .into(),
    );
    let call = Call::new(&main, &args, Limits::DEFAULT);
    let outcome = batch::run(program, &[call], store, Signals::MaySend)?.remove(0);
    let answer = outcome.answer();
    let answer = answer.filter(|answer| answer.after[&EXIT_CODE_POSITION] == Value::Int(0));
    let Some(Value::Text(listing)) = answer.map(|answer| &answer.returned) else {
        return Ok(None);
    };
    let names = listing
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    let of_file = names.filter(|name| ![FIRST_TEST, LAST_TEST].contains(name));
    Ok(Some(of_file.map(String::from).collect()))
}
