//! Advice for moves and borrows, in the code's own names.

use super::error_in_file::ErrorInFile;

pub fn advise(error: &ErrorInFile) -> Option<String> {
    if error.code() == Some("E0507") && error.says("cannot move out of index") {
        let item = error.marked_name();
        return Some(format!(
            "{item} stays in its list, so it cannot be given away. Put `&` before it to lend it, \
             or `.clone()` after it for a copy."
        ));
    }
    let name = error.quoted(0)?.trim_start_matches('*');
    Some(match error.code()? {
        "E0382" if error.says("in previous iteration of loop") => format!(
            "The loop's first turn gives `{name}` away, so the second has none. Give away a copy, \
             `{name}.clone()`; or make a new `{name}` inside the loop."
        ),
        "E0382" if error.says("implicit call to `.into_iter()`") => format!(
            "A `for` over `{name}` uses it up. To keep it, lend it to the loop as `&{name}`, or \
             work out what you need from it first."
        ),
        "E0382" if error.says("implemented `Clone`, you could") => format!(
            "`{name}` was given away where it says \"moved here\", and cannot be copied. Use it \
             before that, or only lend it there, as `&{name}`."
        ),
        "E0382" if error.says("value moved here") => format!(
            "`{name}` was given away where it says \"moved here\", and is no longer yours. Use it \
             before that, or give away a copy there: `{name}.clone()`."
        ),
        "E0499" | "E0502" | "E0506" if is_held_by_a_loop(error) => format!(
            "The `for` loop holds on to `{name}` until it ends, so its body cannot use `{name}` \
             like this. Loop over positions, as in `0..{name}.len()`, or over a copy."
        ),
        "E0499" if error.main_line_has("swap") => format!(
            "`{name}` cannot be lent twice at once, even for two different items. Keep one value \
             in a variable, and assign to each item in turn."
        ),
        "E0502" | "E0506" => format!(
            "`{name}` changes while an earlier reference into it is still needed. Copy out the \
             value that you need before the change, or make the change later."
        ),
        "E0596" if error.says("behind a `&` reference") && is_parameter(error, name) => format!(
            "`{name}` is lent only to be read. If the stub declares it so, keep that, and work on \
             a copy: `let mut copy = {name}.to_owned();`."
        ),
        "E0596" if error.says("consider specifying this binding's type") => format!(
            "`{name}` is no copy: it is another name for what was lent only to be read, and no \
             type will change that. `.to_owned()` at its `let` makes a copy."
        ),
        _ => return None,
    })
}

/// Whether a line that the error points at, other than its main one, begins a `for` loop.
fn is_held_by_a_loop(error: &ErrorInFile) -> bool {
    error
        .lines()
        .skip(1)
        .any(|line| error.line_has(line, "for"))
}

/// Whether the compiler would have this parameter's type changed in a signature.
fn is_parameter(error: &ErrorInFile, name: &str) -> bool {
    let mut lines = error.lines();
    lines.any(|line| error.line_has(line, "fn") && error.line_has(line, name))
}
