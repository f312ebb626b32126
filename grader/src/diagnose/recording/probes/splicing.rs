//! Puts probes into a crate's text, and finds what stands at a place that the compiler points at.

use super::flow::FlowGraph;
use crate::diagnose::recording::map::{
    BindingKind, CodeMap, FileId, Need, SiteId, Standing, VariableAtSite, VariableId,
};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The variable through which a function's probes reach the recorder.
pub const FRAME: &str = "grader_frame";
/// The borrow checker refuses this, so that no machine code is made.
const STOP: &str = "\nlet grader_stop = 0;\ngrader_stop = 1;\n";

pub struct ProbePlan {
    pub map: CodeMap,
    pub flow: FlowGraph,
    /// Insertions at one byte keep this order.
    pub insertions: Vec<Insertion>,
    /// How each variable of the map is read.
    pub readers: Vec<ValueReader>,
    pub refused: BTreeSet<Probe>,
}

/// What a copy of the code is for.
#[derive(Clone, Copy, PartialEq)]
pub enum CopyPurpose {
    /// The copy never compiles. It uses each variable in a way that clashes with any move or loan,
    /// so the compiler's errors tell of those.
    Questions,
    /// No insertion has a line end, so all code stays on its line.
    Recording,
    StepsOnly,
}

/// Names the insertions that stand or fall together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Probe {
    /// All the `Debug` bounds of type parameters. One without the others would not compile.
    DebugBounds,
    Numbered(usize),
    Reading(Reading),
}

/// The probe of one variable at one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading {
    pub site: SiteId,
    pub variable: VariableId,
}

/// The best way to read a variable that its probes may choose. A type that is not yet inferred can
/// make them choose one that it turns out not to have.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueReader {
    Quick,
    Formatted,
    TypeOnly,
}

pub struct Insertion {
    pub file: FileId,
    pub byte: usize,
    pub what: Inserted,
    /// Frames and steps belong to no probe, as nothing is recorded without them.
    pub probe: Option<Probe>,
}

pub enum Inserted {
    Text(String),
    Readings(SiteId),
    /// Makes a variable mutable among questions, which spares the compiler many errors.
    Mut,
    /// A place for [`STOP`] among questions.
    Stop,
}

/// One file with its probes.
pub struct SplicedFile {
    pub id: FileId,
    pub path: String,
    pub text: String,
    /// The bytes of each probe, from its first insertion to its last.
    pub probes: BTreeMap<Probe, Range<usize>>,
    /// The bytes of each insertion, with the byte of the original at which it stands.
    insertions: Vec<(Range<usize>, usize)>,
    line_starts: Vec<usize>,
}

impl ProbePlan {
    pub fn spliced(&self, purpose: CopyPurpose) -> Vec<SplicedFile> {
        let files = 0..self.map.files.len();
        files.map(|id| self.spliced_file(id, purpose)).collect()
    }

    fn spliced_file(&self, id: FileId, purpose: CopyPurpose) -> SplicedFile {
        let original = &self.map.files[id];
        let is_wanted = |insertion: &&Insertion| {
            let stands =
                |probe| purpose != CopyPurpose::StepsOnly && !self.refused.contains(&probe);
            insertion.file == id && insertion.probe.is_none_or(stands)
        };
        let mut own = Vec::from_iter(self.insertions.iter().filter(is_wanted));
        own.sort_by_key(|insertion| insertion.byte);

        let mut file = SplicedFile {
            id,
            path: original.path.clone(),
            text: String::new(),
            probes: BTreeMap::new(),
            insertions: Vec::new(),
            line_starts: vec![0],
        };
        let mut copied = 0;
        let mut stop = Some(STOP);
        for insertion in own {
            file.text += &original.text[copied..insertion.byte];
            copied = insertion.byte;
            let start = file.text.len();
            match (&insertion.what, purpose) {
                (Inserted::Text(text), _) => file.push(text, insertion.probe),
                (&Inserted::Readings(site), _) => self.write_readings(&mut file, site, purpose),
                (Inserted::Mut, CopyPurpose::Questions) => file.text += "mut ",
                (Inserted::Stop, CopyPurpose::Questions) => file.text.extend(stop.take()),
                (Inserted::Mut | Inserted::Stop, _) => {}
            }
            file.insertions.push((start..file.text.len(), copied));
        }
        file.text += &original.text[copied..];
        let line_ends = memchr::memchr_iter(b'\n', file.text.as_bytes());
        file.line_starts.extend(line_ends.map(|end| end + 1));
        file
    }

    /// A reference that is not needed any more goes before its lender, whose probe it would clash
    /// with. One that is still needed goes after it, so that the compiler names it as the holder.
    fn write_readings(&self, file: &mut SplicedFile, site: SiteId, purpose: CopyPurpose) {
        let scope = self.map.sites[site].scope.iter();
        let (needed, mut others): (Vec<_>, Vec<_>) = scope.partition(|own| own.need == Need::Later);
        others.reverse();
        others.sort_by_key(|own: &&VariableAtSite| own.need);
        for own in others.into_iter().chain(needed) {
            let code = match purpose {
                CopyPurpose::Questions => self.question(site, own),
                CopyPurpose::Recording => self.reading(own),
                CopyPurpose::StepsOnly => None,
            };
            if let Some(code) = code {
                let variable = own.id;
                file.push(&code, Some(Probe::Reading(Reading { site, variable })));
            }
        }
    }

    /// Each has a line of its own, as every error quotes its lines.
    fn question(&self, site: SiteId, own: &VariableAtSite) -> Option<String> {
        let declared = &self.map.variables[own.id];
        let name = &declared.name;
        let any = "::grader_recorder::any()";
        Some(match own.need {
            _ if own.standing != Standing::Live => return None,
            // With `&mut`, the closure would capture it in another way.
            _ if self.map.is_captured(own.id, site) => format!("\n&{name};\n"),
            Need::Later | Need::JustUsed => format!("\n&mut {name};\n"),
            // An assignment clashes with a loan too, but lengthens none that the variable holds.
            // Nor does the new value, which is never dropped.
            Need::NoMore if declared.binding == BindingKind::Let => {
                format!("\nif {any} {{ {name} = {any}; ::std::mem::forget({name}); }}\n")
            }
            Need::NoMore => return None,
        })
    }

    fn reading(&self, own: &VariableAtSite) -> Option<String> {
        let VariableAtSite { id, standing, .. } = *own;
        let name = &self.map.variables[id].name;
        let references = match self.readers[id] {
            ValueReader::Quick => "&&&",
            ValueReader::Formatted => "&&",
            ValueReader::TypeOnly => "&",
        };
        self.map.can_read(standing).then(|| {
            format!(" ({references}::grader_recorder::Of(&{name})).grader_read(&{FRAME}, {id}); ")
        })
    }
}

impl SplicedFile {
    fn push(&mut self, code: &str, probe: Option<Probe>) {
        let start = self.text.len();
        self.text += code;
        if let Some(probe) = probe {
            self.probes.entry(probe).or_insert(start..start).end = self.text.len();
        }
    }

    /// The compiler counts lines and characters from 1.
    pub fn byte_at(&self, line: u32, column: u32) -> Option<usize> {
        let start = self.bytes_of_line(line)?.start;
        let mut starts = self.text[start..].char_indices();
        Some(start + starts.nth(column.checked_sub(1)? as usize)?.0)
    }

    pub fn bytes_of_line(&self, line: u32) -> Option<Range<usize>> {
        let start = *self.line_starts.get(line.checked_sub(1)? as usize)?;
        let end = self.line_starts.get(line as usize);
        Some(start..end.copied().unwrap_or(self.text.len()))
    }

    /// A byte within an insertion gives the byte at which that stands.
    pub fn original_byte(&self, byte: usize) -> usize {
        let started = (self.insertions).partition_point(|(bytes, _)| bytes.start <= byte);
        match self.insertions[..started].last() {
            Some((bytes, original)) => original + byte.saturating_sub(bytes.end),
            None => byte,
        }
    }

    pub fn innermost_probe(&self, byte: usize) -> Option<Probe> {
        let around = self.probes.iter().filter(|(_, own)| own.contains(&byte));
        let (&probe, _) = around.min_by_key(|(_, bytes)| (bytes.len(), bytes.start))?;
        Some(probe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Package;

    #[test]
    fn each_byte_of_the_code_is_found_again_among_the_probes() {
        let code = "fn f(é: u8) -> u8 {\r\n    let b = é;\r\n    b\r\n}";
        let plan = super::super::plan(&Package::for_tests(code));
        for purpose in [CopyPurpose::Questions, CopyPurpose::Recording] {
            let file = plan.spliced(purpose).remove(0);
            let (line, text) = (1..)
                .zip(file.text.lines())
                .find(|(_, text)| text.contains("b = é;"))
                .unwrap();
            let column = text[..text.find("é;").unwrap()].chars().count() as u32 + 1;
            let byte = file.byte_at(line, column).unwrap();
            assert_eq!(
                Some(file.original_byte(byte)),
                plan.map.files[0].text.find("é;")
            );
            assert_eq!(file.innermost_probe(byte), None);
            assert_eq!(line == 2, purpose == CopyPurpose::Recording);
        }
    }
}
