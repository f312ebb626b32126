//! Moves and borrows, in the code's own names.

use super::Error;

pub(super) fn advise(error: &Error) -> Option<String> {
    let name = error.quoted(0)?.trim_start_matches('*');
    let others = || error.lines().skip(1);
    let is_loop = |line: &usize| error.tokens_of(*line).iter().any(|it| it.is("for"));
    Some(match error.diagnostic.code.as_deref()? {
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
        "E0499" | "E0502" | "E0506" if others().any(|line| is_loop(&line)) => format!(
            "The `for` loop holds on to `{name}` until it ends, so its body cannot use `{name}` \
             like this. Loop over positions, as in `0..{name}.len()`, or over a copy."
        ),
        "E0499" if error.own_tokens().iter().any(|it| it.is("swap")) => format!(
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

/// Whether the compiler would have a signature changed.
fn is_parameter(error: &Error, name: &str) -> bool {
    error.lines().any(|line| {
        let tokens = error.tokens_of(line);
        ["fn", name]
            .iter()
            .all(|word| tokens.iter().any(|it| it.is(word)))
    })
}
