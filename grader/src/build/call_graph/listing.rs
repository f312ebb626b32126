//! Reads the functions in the compiler's LLVM listing: their lines, and the symbols that they use.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Call,
    /// It takes the function's address.
    Pointer,
    /// It uses a constant that holds the address, such as the table of a `dyn Trait`.
    Table,
}

/// The number of a piece of debugging information.
pub type Note = u32;

pub struct Definition<'t> {
    pub symbol: &'t str,
    pub note: Option<Note>,
    /// The place of each instruction.
    pub places: BTreeSet<Note>,
    /// The places at which it calls an address.
    pub indirect_calls: Vec<Note>,
    pub uses: Vec<(&'t str, How, Option<Note>)>,
}

#[derive(Default)]
pub struct Listing<'t> {
    pub definitions: Vec<Definition<'t>>,
    notes: BTreeMap<Note, &'t str>,
}

impl<'t> Listing<'t> {
    pub fn read(text: &'t str) -> Self {
        let mut listing = Self::default();
        let mut constants = BTreeMap::new();
        // An `invoke` has its place on its second line.
        let mut invoked = Vec::new();
        for line in text.lines() {
            let place = line
                .rsplit_once("!dbg !")
                .and_then(|(_, rest)| number(rest));
            let mut named = symbols(line);
            if line.starts_with("define ") {
                listing
                    .definitions
                    .extend(named.next().map(|(symbol, _)| Definition {
                        symbol,
                        note: place,
                        places: BTreeSet::new(),
                        indirect_calls: Vec::new(),
                        uses: Vec::new(),
                    }));
            } else if line.starts_with('@') {
                if let Some((constant, _)) = named.next() {
                    constants.insert(constant, Vec::from_iter(named.map(|(symbol, _)| symbol)));
                }
            } else if let Some(rest) = line.strip_prefix('!') {
                listing.notes.extend(number(rest).map(|note| (note, rest)));
            } else if let Some(function) = listing
                .definitions
                .last_mut()
                .filter(|_| line.starts_with(' '))
            {
                function.places.extend(place);
                invoked.extend(named);
                if !line.contains(" invoke ") {
                    let is_call = line.contains(" call ") || line.contains(" unwind label ");
                    let is_indirect = is_call && invoked.iter().all(|(_, how)| *how != How::Call);
                    function
                        .indirect_calls
                        .extend(place.filter(|_| is_indirect));
                    for (symbol, how) in invoked.drain(..) {
                        let held = held_by(symbol, &constants)
                            .into_iter()
                            .map(|held| (held, How::Table));
                        let uses = held.chain([(symbol, how)]);
                        function
                            .uses
                            .extend(uses.map(|(symbol, how)| (symbol, how, place)));
                    }
                }
            }
        }
        listing
    }

    /// With its type arguments, as in `pop<shapes::Circle>`.
    pub fn name(&self, function: Note) -> Option<String> {
        self.text(function, "name")
    }

    /// The path, with `/` on every system, and the line.
    pub fn place(&self, note: Note) -> Option<(String, u32)> {
        let link = |note: Note, key: &str| number(self.field(note, key)?.strip_prefix('!')?);
        let mut scopes = std::iter::successors(Some(note), |&note| link(note, "scope"));
        let file = scopes.find_map(|note| link(note, "file"))?;
        let path = self.text(file, "filename")?.replace('\\', "/");
        Some((path, number(self.field(note, "line")?)?))
    }

    /// All that follows the key.
    fn field(&self, note: Note, key: &str) -> Option<&'t str> {
        let note = self.notes.get(&note)?;
        let after = |start: &str| note.split_once(&format!("{start}{key}: "));
        Some(after("(").or_else(|| after(", "))?.1)
    }

    fn text(&self, note: Note, key: &str) -> Option<String> {
        let mut rest = self.field(note, key)?.split('"').nth(1)?;
        let mut bytes = Vec::new();
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let code = escaped
                .get(..2)
                .and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes.extend(plain.bytes().chain([code.unwrap_or(b'\\')]));
            rest = escaped.get(if code.is_some() { 2 } else { 1 }..)?;
        }
        bytes.extend(rest.bytes());
        String::from_utf8(bytes).ok()
    }
}

/// The one that `text` starts with.
fn number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// Each `@name` or `@"name"` outside strings.
fn symbols(mut line: &str) -> impl Iterator<Item = (&str, How)> {
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = line.split_at(line.find(['@', '"'])? + 1);
            if before.ends_with('"') {
                line = rest.split_once('"')?.1;
                continue;
            }
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c);
            let symbol;
            (symbol, line) = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"')?,
                None => rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())),
            };
            return Some((
                symbol,
                if line.starts_with('(') {
                    How::Call
                } else {
                    How::Pointer
                },
            ));
        }
    })
}

/// What a constant holds, itself or through others.
fn held_by<'t>(symbol: &'t str, constants: &BTreeMap<&str, Vec<&'t str>>) -> BTreeSet<&'t str> {
    let (mut held, mut waiting) = (BTreeSet::new(), vec![symbol]);
    while let Some(next) = waiting.pop() {
        let inner = constants.get(next).into_iter().flatten();
        waiting.extend(inner.filter(|&&symbol| held.insert(symbol)));
    }
    held
}

#[test]
fn names_and_paths_are_read_however_they_are_escaped() {
    let listing = Listing::read(
        r#"@vtable.0 = constant <{ [2 x i8], ptr }> <{ [2 x i8] c"@x", ptr @"a$b" }>
define void @f() !dbg !1 {
  invoke void @g(ptr @vtable.0)
          to label %bb1 unwind label %cleanup, !dbg !3
}
!1 = distinct !DISubprogram(name: "f<(u8, u8)>", linkageName: "f", scope: !9, file: !2, line: 1)
!2 = !DIFile(filename: "src\\gr\C3\B6\C3\9Fe.rs", directory: "")
!3 = !DILocation(line: 7, scope: !1)"#,
    );
    let uses = [
        ("g", How::Call),
        ("a$b", How::Table),
        ("vtable.0", How::Pointer),
    ];
    assert!(listing.definitions[0].uses == uses.map(|(symbol, how)| (symbol, how, Some(3))));
    assert_eq!(listing.name(1).unwrap(), "f<(u8, u8)>");
    assert_eq!(listing.place(3).unwrap(), ("src/größe.rs".into(), 7));
}
