//! Printing macros that evaluate their arguments and print nothing.

#[macro_export]
macro_rules! print {
    () => { () };
    ($($text:tt)+) => {{ let _ = ::std::format_args!($($text)+); }};
}

#[macro_export]
macro_rules! println {
    ($($text:tt)*) => { $crate::print!($($text)*) };
}

#[macro_export]
macro_rules! eprint {
    ($($text:tt)*) => { $crate::print!($($text)*) };
}

#[macro_export]
macro_rules! eprintln {
    ($($text:tt)*) => { $crate::print!($($text)*) };
}

#[macro_export]
macro_rules! dbg {
    () => { () };
    ($value:expr $(,)?) => { match $value { value => value } };
    ($($value:expr),+ $(,)?) => { ($($value),+,) };
}
