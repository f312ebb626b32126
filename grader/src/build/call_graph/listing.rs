//! Reads the functions in the compiler's LLVM listing: their lines, and the symbols that they use.

use crate::build::rustc::diagnostic::Location;
use std::collections::{BTreeMap, BTreeSet};

/// How one function uses another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Call,
    /// It takes the function's address.
    Pointer,
    /// It uses a constant that holds the address, such as the table of a `dyn Trait`.
    Table,
}

/// The number of a piece of debugging information, as `3` in `!dbg !3`.
pub type MetadataId = u32;

/// A function that the listing defines.
pub struct ListedFunction<'t> {
    pub symbol: &'t str,
    /// The information that holds its name and its first line.
    pub metadata: Option<MetadataId>,
    /// The place of each instruction.
    pub places: BTreeSet<MetadataId>,
    /// The places at which it calls an address.
    pub indirect_calls: Vec<MetadataId>,
    pub uses: Vec<SymbolUse<'t>>,
}

#[derive(Debug, PartialEq)]
pub struct SymbolUse<'t> {
    pub symbol: &'t str,
    pub how: How,
    pub place: Option<MetadataId>,
}

#[derive(Default)]
pub struct LlvmListing<'t> {
    pub functions: Vec<ListedFunction<'t>>,
    metadata: BTreeMap<MetadataId, &'t str>,
    /// The symbols that each constant holds directly.
    constants: BTreeMap<&'t str, Vec<&'t str>>,
}

impl<'t> LlvmListing<'t> {
    pub fn read(text: &'t str) -> Self {
        let mut listing = Self::default();
        // An `invoke` has its place on its second line, so its symbols wait here until then.
        let mut waiting = Vec::new();
        for line in text.lines() {
            let mut named = symbols(line);
            if line.starts_with("define ") {
                let function = named.next().map(|(symbol, _)| ListedFunction {
                    symbol,
                    metadata: place_of(line),
                    places: BTreeSet::new(),
                    indirect_calls: Vec::new(),
                    uses: Vec::new(),
                });
                listing.functions.extend(function);
            } else if line.starts_with('@') {
                if let Some((constant, _)) = named.next() {
                    let held = named.map(|(symbol, _)| symbol).collect();
                    listing.constants.insert(constant, held);
                }
            } else if let Some(rest) = line.strip_prefix('!') {
                listing
                    .metadata
                    .extend(leading_number(rest).map(|id| (id, rest)));
            } else if line.starts_with(' ') {
                waiting.extend(named);
                if !line.contains(" invoke ") {
                    listing.add_instruction(line, std::mem::take(&mut waiting));
                }
            }
        }
        listing
    }

    /// Adds an instruction that ends with `line` to the last function.
    fn add_instruction(&mut self, line: &str, symbols: Vec<(&'t str, How)>) {
        let Some(function) = self.functions.last_mut() else {
            return;
        };
        let place = place_of(line);
        function.places.extend(place);
        let is_call = line.contains(" call ") || line.contains(" unwind label ");
        if is_call && symbols.iter().all(|(_, how)| *how != How::Call) {
            function.indirect_calls.extend(place);
        }
        for (symbol, how) in symbols {
            for symbol in held_by(symbol, &self.constants) {
                let how = How::Table;
                function.uses.push(SymbolUse { symbol, how, place });
            }
            function.uses.push(SymbolUse { symbol, how, place });
        }
    }

    /// A function's name with its type arguments, as in `pop<shapes::Circle>`.
    pub fn name(&self, function: MetadataId) -> Option<String> {
        self.text(function, "name")
    }

    /// The path of a function from its crate's root, as in `tests::empty`.
    pub fn path(&self, function: MetadataId) -> String {
        let scopes = std::iter::successors(Some(function), |&id| self.follow(id, "scope"));
        let mut names = Vec::from_iter(scopes.map_while(|id| self.name(id)));
        // The last is the crate.
        names.pop();
        names.reverse();
        names.join("::")
    }

    fn follow(&self, id: MetadataId, key: &str) -> Option<MetadataId> {
        leading_number(self.field(id, key)?.strip_prefix('!')?)
    }

    /// The line that this information is about. Its path has `/` on every system.
    pub fn location(&self, id: MetadataId) -> Option<Location> {
        let mut scopes = std::iter::successors(Some(id), |&id| self.follow(id, "scope"));
        let file = scopes.find_map(|id| self.follow(id, "file"))?;
        Some(Location {
            file: self.text(file, "filename")?.replace('\\', "/"),
            line: leading_number(self.field(id, "line")?)?,
        })
    }

    /// All that follows `key` in this piece of information.
    fn field(&self, id: MetadataId, key: &str) -> Option<&'t str> {
        let metadata = self.metadata.get(&id)?;
        let after = |start: &str| metadata.split_once(&format!("{start}{key}: "));
        Some(after("(").or_else(|| after(", "))?.1)
    }

    /// The string that follows `key`, with its escapes undone.
    fn text(&self, id: MetadataId, key: &str) -> Option<String> {
        let mut rest = self.field(id, key)?.split('"').nth(1)?;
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

fn place_of(line: &str) -> Option<MetadataId> {
    leading_number(line.rsplit_once("!dbg !")?.1)
}

fn leading_number(text: &str) -> Option<u32> {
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
            let is_call = line.starts_with('(');
            return Some((symbol, if is_call { How::Call } else { How::Pointer }));
        }
    })
}

/// What a constant holds, itself or through others.
fn held_by<'t>(symbol: &'t str, constants: &BTreeMap<&str, Vec<&'t str>>) -> BTreeSet<&'t str> {
    let mut held = BTreeSet::new();
    let mut waiting = vec![symbol];
    while let Some(next) = waiting.pop() {
        let inner = constants.get(next).into_iter().flatten();
        waiting.extend(inner.filter(|&&symbol| held.insert(symbol)));
    }
    held
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_paths_are_read_however_they_are_escaped() {
        let listing = LlvmListing::read(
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
        let place = Some(3);
        let uses = uses.map(|(symbol, how)| SymbolUse { symbol, how, place });
        assert_eq!(listing.functions[0].uses, uses);
        assert_eq!(listing.name(1).unwrap(), "f<(u8, u8)>");
        assert_eq!(listing.location(3).unwrap().to_string(), "src/größe.rs:7");
    }
}
