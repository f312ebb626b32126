//! What a harness finds in its folder: the calls, and their files.

use super::call::Call;
use super::codec;
use crate::build::Program;
use crate::course::fixtures::case::Files;
use crate::support::files;
use anyhow::{Context, Result};
use grader_kit::harness::wire::MAX_ANSWER_BYTES;
use grader_kit::harness::{REQUESTS_FILE, Request, Writer, steps};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The working folder of all calls that have no files.
const SHARED_FOLDER: &str = "work";

/// Writes the calls into the scratch folder, and makes their working folders.
pub fn prepare(program: &Program, calls: &[&Call], scratch: &Path) -> Result<()> {
    let mut requests = Writer::default();
    fs::create_dir(scratch.join(SHARED_FOLDER))?;
    for (number, call) in calls.iter().enumerate() {
        let folder = folder_of(call, number);
        if folder != SHARED_FOLDER {
            prepare_folder(call, number, scratch)?;
        }
        if number == 0 || calls[number - 1].group != call.group {
            announce_group(call.group, &mut requests);
        }
        let mut arguments = Writer::default();
        for (value, param) in call.args.iter().zip(&call.function.params) {
            codec::encode(value, &param.ty, &mut arguments);
        }
        let function = program.number_of(call.function);
        let request = Request {
            function: function.context("the program lacks a function")?,
            recording: call.recording,
            folder,
            arguments: &arguments.bytes,
        };
        request.write(&mut requests);
    }
    let path = scratch.join(REQUESTS_FILE);
    fs::write(&path, requests.bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Tells the program the group of the next calls. One that holds edited copies of a function takes
/// the number for the edit to try.
fn announce_group(group: usize, requests: &mut Writer) {
    let mut number = Writer::default();
    number.count(group);
    let request = Request {
        function: steps::NEXT_GROUP,
        recording: Default::default(),
        folder: String::new(),
        arguments: &number.bytes,
    };
    request.write(requests);
}

/// The working folder of the call with this number.
pub fn working_folder(call: &Call, number: usize, scratch: &Path) -> PathBuf {
    scratch.join(folder_of(call, number))
}

/// Makes the working folder of the call with this number.
pub fn prepare_folder(call: &Call, number: usize, scratch: &Path) -> Result<PathBuf> {
    let folder = working_folder(call, number, scratch);
    files::create_folder(&folder)?;
    for (name, text) in call.files {
        // A call of the student's own may need a folder of theirs.
        if name.ends_with('/') {
            files::create_folder(&place_of(name, &folder))?;
        } else {
            files::write_unsynced(&place_of(name, &folder), text)?;
        }
    }
    Ok(folder)
}

/// Reads those of the wanted files that the call with this number has left.
pub fn files_left(call: &Call, number: usize, scratch: &Path) -> Result<Files> {
    let mut left = Files::new();
    for &name in &call.wanted_files {
        let folder = scratch.canonicalize()?.join(folder_of(call, number));
        let text = read_back(&place_of(name, &folder));
        left.extend(text.map(|text| (name.into(), text)));
    }
    Ok(left)
}

/// Counts the `..` that a file's name starts with.
fn levels_up(name: &str) -> usize {
    name.split_inclusive('/')
        .take_while(|&part| part == "../")
        .count()
}

fn place_of(name: &str, folder: &Path) -> PathBuf {
    let above = folder.ancestors().nth(levels_up(name)).unwrap_or(folder);
    above.join(name.trim_start_matches("../"))
}

/// A call that has files gets a folder to itself, so deep that no `..` leads out of it.
fn folder_of(call: &Call, number: usize) -> String {
    let given = call.files.keys().map(String::as_str);
    let names = given.chain(call.wanted_files.iter().copied());
    match names.map(levels_up).max() {
        None => SHARED_FOLDER.into(),
        Some(levels) => format!("{SHARED_FOLDER}-{number}") + &"/.inner".repeat(levels),
    }
}

/// Reads a file that a call has left. A link is not followed, as it could lead to the answers.
fn read_back(path: &Path) -> Option<String> {
    if path.canonicalize().ok()? != path || !path.is_file() {
        return None;
    }
    let bytes = files::read_limited(File::open(path).ok()?, MAX_ANSWER_BYTES as u64).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
