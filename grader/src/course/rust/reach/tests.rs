use super::*;
use crate::course::rust::built_files::Roots;
use crate::course::rust::sources::{LIB, Sources};

const STUB: &str = "pub fn f() { todo!() } fn given() { loop {} }
    pub struct S; impl S { pub fn m(&self) { todo!() } }";

fn breach(function: &str, word: &str, code: &str) -> Option<Breach> {
    let items = |text| {
        let files = [(LIB, text), ("src/a.rs", "pub fn g() { loop {} }")];
        Items::of(&Sources::from_texts(files), "own", Roots::Library)
    };
    let (code, stub) = (items(code), items(STUB));
    let roots = code.meant_by(function, &stub);
    assert!(!roots.is_empty(), "no {function}");
    first_breach(&code, &roots, &stub, &[Forbidden::read(word).unwrap()])
}

/// Each line has a word to forbid, and code with `f` or `S::m`.
fn with_breach(lines: &str, wanted: bool) {
    let wrong = lines.trim().lines().filter(|line| {
        let (word, code) = line.trim().split_once(' ').unwrap();
        let function = if code.contains("fn m(") { "S::m" } else { "f" };
        breach(function, word, code).is_some() != wanted
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn what_is_forbidden_is_found_wherever_the_function_reaches() {
    with_breach(
        "loop fn f() { for P { x } in v {} }
        loop fn f() { 'a: while let Some(x) = y {} }
        loop fn f() { let g = || loop {}; }
        loop fn f() { g() } fn g() { h::<u8>() } fn h<T>() { loop {} }
        loop fn f() { v.map(g) } fn g() { loop {} }
        loop fn f() { let g = g(); } fn g() { loop {} }
        loop fn f() { 0..g() } fn g() { loop {} }
        loop fn f() { match x { A => g(), B { y } => {} } } fn g() { loop {} }
        loop fn f() { fn g() { loop {} } g() }
        loop fn f() { println!(\"{}\", { loop {} }) }
        loop macro_rules! each { ($x:ident) => { for $x in 0..3 {} } } fn f() { each!(i) }
        loop macro_rules! make { ($n:ident) => { pub fn $n() { loop {} } } } make!(f);
        loop mod a; fn f() { a::g() }
        loop mod a; use a::{g as h}; fn f() { h() }
        loop mod a; use a::*; fn f() { g() }
        loop mod a; pub use a::g as f;
        loop const N: u8 = { while x {} 1 }; fn f() { N }
        loop struct H; impl H { fn run(&self) { loop {} } } fn f() { H::new().run() }
        loop struct H; impl H { fn sum(&self) { loop {} } } fn f() { let h = H::new(); h.sum() }
        loop struct H; impl H { fn new() { loop {} } } fn f() { H::new() }
        loop struct H; impl Iterator for H { fn next(&mut self) { loop {} } } fn f() { H.sum() }
        loop trait T { fn go(&self) { loop {} } } fn f(v: &[u8]) { v.go() }
        loop struct S; impl S { fn m(&self) { self.len() } fn len(&self) { loop {} } }
        loop struct S; impl S { fn m(&self) { Self::g() } fn g() { loop {} } }
        loop fn f() { given() } fn given() { loop { work() } }
        sort fn f() { v.sort_unstable_by_key(|x| x) }
        sort fn f() { <[i32]>::sort(&mut v) }
        sort fn f() { all.for_each(<[_]>::sort) }
        sort fn f() { let sort = 1; v.r#sort() }
        sort fn f() { sort(v) } fn sort(v: &mut [u8]) { v.sort() }
        sort struct H; impl H { fn sort(&self) {} } fn f() { let mut v = w.clone(); v.sort() }
        sort struct S { all: Vec<u8> } impl S { fn m(&self) { self.all.sort() } fn sort(&self) {} }
        sort macro_rules! call { ($v:ident, $m:ident) => { $v.$m() } } fn f(v: V) { call!(v, sort) }
        swap use std::mem::{self, swap as flip}; fn f() { flip(a, b) }
        swap fn f() { use std::mem::swap as flip; let g = flip; }
        swap use std::mem as m; fn f() { m::swap(a, b) } fn swap() {}
        swap mod b { pub use std::mem::swap as flip; } fn f() { b::flip(a, b) }
        max use std::cmp::*; fn f() { max(a, b) }
        HashMap use std::collections::HashMap as M; fn f() { M::new() }
        vec! fn f() { vec![1] }
        clone fn f() { v.iter().cloned() }
        unsafe fn f() { unsafe { g() } }
        recursion fn f() { f() }
        recursion fn f() { g() } fn g() { h() } fn h() { g() }
        recursion struct S; impl S { fn m(&self) { self.next.as_ref().m() } }",
        true,
    );
}

#[test]
fn what_only_looks_like_it_is_not() {
    with_breach(
        "loop fn f() { /* for x in y {} */ \"while\"; r#loop; v.for_each(g) } // loop {}
        loop fn f() {} fn unused() { loop {} } #[cfg(test)] mod tests { fn f() { loop {} } }
        loop fn f() { impl A for B {} let g: &dyn for<'a> Fn(&'a u8); }
        loop fn f() { given() } fn given() { loop {} }
        loop fn f(g: u8) { g } fn g() { loop {} }
        loop fn f(g: impl Fn()) { g() } fn g() { loop {} }
        loop fn f() { let (a, g) = x; g + P { g: 1 }.g } fn g() { loop {} }
        loop fn f() { v.fold(0, |g, x| g + x) } fn g() { loop {} }
        loop fn f() { match x { A => {} Some(g) if g > 1 => g, P { h } => h } } fn g() { loop {} } fn h() { loop {} }
        loop fn f() { v.iter().sum() } fn sum() { loop {} }
        loop fn f() { std::cmp::max(a, b) } fn max() { loop {} }
        loop mod a; fn f() { g() } fn g() {}
        loop mod b { pub fn f() { loop {} } } fn f() {}
        loop struct H; impl H { fn f() { loop {} } fn new() { loop {} } } fn f() { Vec::<H>::new() }
        loop struct S { v: Vec<u8> } impl S { fn m(&self) { self.v.iter().count() } fn count(&self) { loop {} } }
        loop struct S; impl S { fn m(&self) { S } } impl Add for S { fn add() { loop {} } }
        loop fn f() { g() } fn g() {} fn h() { fn g() { loop {} } }
        sort fn f(sort: bool) { let sorted = sort; p.sort; P { sort: 1 }; v.is_sorted() }
        sort fn f() { let sort = |v| v; sort(v) }
        sort fn f() { sort(v); self::sort(v); crate::sort_all(v) } fn sort() {} fn sort_all() {}
        sort struct H; impl H { fn sort(&self) {} } fn f() { H::new().sort(); H::sort(h) }
        sort struct S; impl S { fn m(&self) { self.split().0.sort() } fn sort(&self) {} }
        swap use std::mem::swap; fn f() {}
        HashMap struct HashMap; fn f() { HashMap::new() }
        recursion fn f() { g(); g(); let f = 1; f } fn g() {}
        recursion struct S { v: Vec<u8> } impl S { fn m(&self) { self.v.m() } }
        recursion macro_rules! r { () => { r!(1) } } fn f() { r!() }",
        false,
    );
}

#[test]
fn a_breach_is_at_its_line_however_deep_it_lies() {
    let code = format!(
        "#!/*\nfn f() {{ g() }}\nfn g() {{ {}\nloop {{}} {} }} // */",
        "(".repeat(20_000),
        ")".repeat(20_000)
    );
    let found = breach("f", "loop", &code).unwrap();
    assert_eq!((found.line, found.helper.as_deref()), (4, Some("g")));
}

#[test]
fn a_program_reaches_into_its_library() {
    let files = [
        ("src/main.rs", "use own::g; fn main() { g() }"),
        (LIB, "pub fn g() { loop {} }"),
    ];
    let code = Items::of(&Sources::from_texts(files), "own", Roots::Both);
    let roots = code.meant_by("main", &code);
    let found = first_breach(&code, &roots, &Items::default(), &[Forbidden::Loop]);
    assert_eq!(found.unwrap().file, LIB);
}
