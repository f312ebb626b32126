//! A crate of printing macros that evaluate their arguments and print nothing.

pub const NAME: &str = "grader_mute";

/// Added at the end of a crate's root, this hides the standard macros in the whole crate.
pub const IMPORT: &str = "\n#[allow(unused_imports)] #[macro_use] extern crate grader_mute;\n";

pub fn source() -> String {
    let printer = |name| {
        format!(
            "#[macro_export] macro_rules! {name} {{
                () => {{ () }};
                ($($text:tt)+) => {{{{ let _ = ::std::format_args!($($text)+); }}}};
            }}\n"
        )
    };
    ["print", "println", "eprint", "eprintln"]
        .map(printer)
        .concat()
        + "#[macro_export] macro_rules! dbg {
            () => { () };
            ($value:expr $(,)?) => { match $value { value => value } };
            ($($value:expr),+ $(,)?) => { ($($value),+,) };
        }"
}
