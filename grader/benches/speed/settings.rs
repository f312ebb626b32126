//! What the environment may change about a run.

use anyhow::{Context, Result};
use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub struct Settings {
    pub grader: PathBuf,
    pub rounds: usize,
}

impl Settings {
    pub fn from_environment() -> Result<Self> {
        let named = env::var_os("SPEED_GRADER").map(PathBuf::from);
        let grader = named.unwrap_or_else(|| env!("CARGO_BIN_EXE_grader").into());
        Ok(Self {
            grader: grader.canonicalize().with_context(|| {
                let path = grader.display();
                format!("cannot find {path}; give SPEED_GRADER an absolute path")
            })?,
            rounds: count("SPEED_ROUNDS", 21)?,
        })
    }
}

fn count(variable: &str, default: usize) -> Result<usize> {
    let Ok(text) = env::var(variable) else {
        return Ok(default);
    };
    let number: NonZeroUsize = text
        .parse()
        .with_context(|| format!("{variable} is `{text}`; give it a whole number above 0"))?;
    Ok(number.get())
}
