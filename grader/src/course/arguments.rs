//! Reads `name=VALUE` words from a command line as a function's arguments.

use super::api::{Function, Param};
use super::literal::{Literals, NamedGrids};
use super::problem::{Problem, Problems, TextFile};
use super::types::Type;
use super::value::Value;
use crate::support::files::{self, MAX_TEXT_BYTES};
use crate::support::words::{self, join};
use anyhow::Context;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use toml::Spanned;
use toml::de::DeValue;

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub value: Value,
    /// Such as `@easy`, if the value was given as a named grid.
    pub reference: Option<String>,
}

/// One argument for each parameter; a generator's is `seed`. A VALUE is TOML, bare text, `-` for
/// `stdin`, or for a grid also `@name` or a file's path.
pub fn read(
    function: &Function,
    words: &[String],
    grids: &NamedGrids,
    seed: u32,
    stdin: impl Read,
) -> Result<Vec<Argument>, Problems> {
    let written = by_position(function, words)?;
    let (mut problems, mut stdin) = (Problems::default(), Some(stdin));
    let mut read = |param: &Param, written: Option<&str>| match written {
        Some(written) => argument(&source(param, written, &mut stdin)?, &param.ty, grids),
        None => Ok(Argument {
            value: Value::Int(seed.into()),
            reference: None,
        }),
    };
    let arguments = (function.params.iter().zip(written))
        .filter_map(|(param, written)| problems.keep(read(param, written)))
        .collect();
    problems.or(arguments)
}

/// The VALUE for each parameter, which only a generator lacks.
fn by_position<'w>(
    function: &Function,
    words: &'w [String],
) -> Result<Vec<Option<&'w str>>, Problem> {
    let inputs = function.inputs();
    let usage = match join(inputs.map(|(_, param)| format!("{}=…", param.name)), " ") {
        all if all.is_empty() => "it takes no arguments".into(),
        all => format!("write {all}, and quote a value that has spaces"),
    };
    let mut written = vec![None; function.params.len()];
    for word in words {
        let Some((name, value)) = word.split_once('=').filter(|(name, _)| !name.is_empty()) else {
            let word = words::shorten(word, 40);
            return Err(Problem::new(format!("{word:?} is not name=VALUE"), usage));
        };
        let name = name.trim();
        let seed_help = format!("leave `{name}` out; --seed chooses its seed");
        let position = function.input(name, &seed_help)?;
        if written[position].replace(value).is_some() {
            let message = format!("`{name}` is given twice");
            return Err(Problem::new(message, "remove one"));
        }
    }
    match function.what_a_call_lacks(&written) {
        Some(message) => Err(Problem::new(message, usage)),
        None => Ok(written),
    }
}

fn holds_grid(ty: &Type) -> bool {
    ty.is_grid() || ty.success().is_some_and(Type::is_grid)
}

/// The text that a VALUE stands for, under the name that errors call it by.
fn source(
    param: &Param,
    written: &str,
    stdin: &mut Option<impl Read>,
) -> Result<Arc<TextFile>, Problem> {
    let (path, text) = if written == "-" && !matches!(param.ty.bare(), Type::Char) {
        let stdin = stdin.take().ok_or_else(|| {
            let help = "give the others as text or in files";
            Problem::new("only one argument can come from standard input", help)
        })?;
        let text = files::read_limited(stdin, MAX_TEXT_BYTES).and_then(|b| files::decode(&b));
        let text = text.context("cannot read standard input")?;
        ("standard input".into(), text)
    } else if holds_grid(&param.ty) && names_a_file(written, &param.ty) {
        let text = files::read_text(written.as_ref()).map_err(|error| Problem {
            help: "a grid is a file's path, @name, grid text, or - for standard input".into(),
            ..error.into()
        })?;
        (written.into(), text)
    } else {
        (format!("argument `{}`", param.name), written.into())
    };
    Ok(Arc::new(TextFile { path, text }))
}

/// What reads like a path is taken for one even if no file is there. A grid with a stray letter
/// does not, nor one that has the same letter in each empty cell.
fn names_a_file(written: &str, ty: &Type) -> bool {
    let letters: Vec<char> = written.chars().filter(|c| c.is_alphabetic()).collect();
    let digits = written.chars().filter(char::is_ascii_digit).count();
    let ending = written.rsplit_once('.').map_or("", |(_, ending)| ending);
    let has_extension = ending.len() > 1 && ending.chars().all(char::is_alphabetic);
    let is_wordy = letters.iter().any(|&letter| letter != letters[0])
        && (has_extension || letters.len() >= digits)
        && !written.contains(['\n', '[', '{', '"']);
    !written.starts_with('@') && (Path::new(written).is_file() || (is_wordy && ty.is_grid()))
}

fn argument(file: &Arc<TextFile>, ty: &Type, grids: &NamedGrids) -> Result<Argument, Problems> {
    let read = |node: Spanned<DeValue>| -> Result<Argument, Problems> {
        let text = node.get_ref().as_str().map(str::trim);
        let reference = text.filter(|text| holds_grid(ty) && text.starts_with('@'));
        let mut value = Literals::new(file, grids).read(&node, ty);
        // A named grid that is broken is reported where it is defined, and not where it is used.
        if let Err(problems) = &mut value
            && problems.0.is_empty()
        {
            let message = format!("{} names a grid that has an error", file.path);
            problems.add(Problem::new(message, "`grader check` shows where"));
        }
        Ok(Argument {
            value: value?,
            reference: reference.map(Into::into),
        })
    };
    let bare = Spanned::new(0..file.text.len(), DeValue::String((&*file.text).into()));
    match DeValue::parse(file.text.trim_end()) {
        Err(_) => read(bare).map_err(|mut problems| {
            if let Some(first) = problems.0.first_mut().filter(|_| !holds_grid(ty)) {
                first.help +=
                    "; put '…' around the whole value, or the shell takes its quotes away";
            }
            problems
        }),
        // `5` may be meant as text, and a long number as a grid.
        Ok(toml) => read(toml).or_else(|as_toml| match file.text.chars().next() {
            Some('"' | '\'') => Err(as_toml),
            Some('[' | '{') => read(bare).or(Err(as_toml)),
            _ => read(bare),
        }),
    }
}
