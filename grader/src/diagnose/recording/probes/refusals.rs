//! Learns from the compiler's errors about a copy with probes.
//!
//! | the error | what follows |
//! | --- | --- |
//! | a probe is the later use that keeps a loan alive, after the variable's own last use | the variable is spent from its last use on |
//! | a probe comes after a move | the variable is moved at each site that the move reaches |
//! | a probe clashes with a loan | the variable is lent at that site |
//! | a probe needs a trait that the type lacks | the variable is read in a plainer way |
//! | any other | the probe is dropped, and a variable is then unknown in that function |

use super::flow::{Direction, FlowEvent, NodeId};
use super::splicing::{CopyPurpose, Probe, ProbePlan, Reading, SplicedFile, ValueReader};
use crate::build::rustc::diagnostic::{Diagnostic, SpanLabel};
use crate::diagnose::recording::map::{
    BindingKind, FileId, Loan, Manner, Need, Receiver, SiteId, Standing, ValueMove, VariableAtSite,
    VariableId,
};
use crate::support::lifeline::Sharing;
use std::collections::BTreeSet;
use std::ops::Range;

const MOVED: &str = "E0382";
const LENT: [&str; 4] = ["E0499", "E0502", "E0503", "E0506"];
const LACKS_A_TRAIT: &str = "E0277";
/// A question draws these where its variable is not mutable, or beside an error that says more.
const SIDE_EFFECTS: [&str; 4] = ["E0384", "E0505", "E0594", "E0596"];

/// One error, with its places in the student's own terms.
struct Refusal<'e> {
    error: &'e Diagnostic,
    purpose: CopyPurpose,
    /// The innermost probe at the error's main place.
    probe: Option<Probe>,
    /// The other readings that it points at.
    other_readings: Vec<Reading>,
    /// The other places that it points at.
    places: Vec<LabelledCode<'e>>,
}

struct LabelledCode<'e> {
    file: FileId,
    bytes: Range<usize>,
    label: &'e str,
}

impl ProbePlan {
    /// Says whether any of the errors was about a probe.
    pub fn learn(
        &mut self,
        errors: &[Diagnostic],
        files: &[SplicedFile],
        purpose: CopyPurpose,
    ) -> bool {
        let mut is_about_probes = false;
        for error in errors {
            if purpose == CopyPurpose::Questions && error.has_code_among(&SIDE_EFFECTS) {
                continue;
            }
            let refusal = Refusal::new(error, files, purpose);
            let blamed = match refusal.probe {
                _ if self.ends_a_needless_use(&refusal) => Vec::new(),
                Some(Probe::Reading(reading)) if self.explains(&refusal, reading) => Vec::new(),
                Some(reading @ Probe::Reading(_)) => vec![reading],
                _ if let Some(&other) = refusal.other_readings.first() => {
                    vec![Probe::Reading(other)]
                }
                Some(probe) => vec![probe],
                None => match probes_on_its_lines(error, files) {
                    none if none.is_empty() => continue,
                    all => all,
                },
            };
            blamed.into_iter().for_each(|probe| self.drop_probe(probe));
            is_about_probes = true;
        }
        is_about_probes
    }

    /// Reads no variable after its last use. The compiler names one holder of a loan at a time, so
    /// this saves builds where a loan has many.
    pub fn spend_all(&mut self) {
        (0..self.map.variables.len()).for_each(|variable| self.spend(variable));
    }

    fn drop_probe(&mut self, probe: Probe) {
        let Probe::Reading(Reading { site, variable }) = probe else {
            self.refused.insert(probe);
            return;
        };
        let function = self.map.sites[site].function;
        let sites = self.map.sites.iter_mut();
        for site in sites.filter(|site| site.function == function) {
            match site.variable_mut(variable) {
                Some(own) if matches!(own.standing, Standing::Live | Standing::Lent(_)) => {
                    own.standing = Standing::Unknown;
                }
                _ => {}
            }
        }
    }

    fn at(&mut self, Reading { site, variable }: Reading) -> Option<&mut VariableAtSite> {
        self.map.sites[site].variable_mut(variable)
    }

    /// Whether the error is due to a probe after its variable's last use, which is then dropped.
    fn ends_a_needless_use(&mut self, refusal: &Refusal) -> bool {
        let Some(&later) = refusal.other_readings.first() else {
            return false;
        };
        let is_needless = self.at(later).is_some_and(|own| own.need != Need::Later);
        // A question clashes with a shared loan, where a reading would not.
        let is_only_asked = refusal.purpose == CopyPurpose::Questions
            && matches!(refusal.probe, Some(Probe::Reading(_)))
            && self.map.variables[later.variable].binding == BindingKind::Pattern;
        if is_needless && !is_only_asked {
            self.spend(later.variable);
        }
        is_needless
    }

    fn spend(&mut self, variable: VariableId) {
        for site in &mut self.map.sites {
            if let Some(own) = site.variable_mut(variable)
                && own.need != Need::Later
                && matches!(own.standing, Standing::Live | Standing::Lent(_))
            {
                own.standing = Standing::Spent;
            }
        }
    }

    /// Whether the refusal of this reading has a cause that is now noted.
    fn explains(&mut self, refusal: &Refusal, reading: Reading) -> bool {
        if refusal.error.has_code(MOVED) {
            self.note_moves(refusal, reading);
            self.at(reading)
                .is_some_and(|own| matches!(own.standing, Standing::Moved(_)))
        } else if refusal.error.has_code_among(&LENT) {
            self.note_loan(refusal, reading).is_some()
        } else {
            refusal.error.has_code(LACKS_A_TRAIT)
                && self.read_more_plainly(refusal, reading.variable)
        }
    }

    /// All the probes of a variable fail alike, so the trait that is named decides.
    fn read_more_plainly(&mut self, refusal: &Refusal, variable: VariableId) -> bool {
        let reader = &mut self.readers[variable];
        if refusal.error.message.contains("Debug") {
            *reader = ValueReader::TypeOnly;
        } else if *reader == ValueReader::Quick {
            *reader = ValueReader::Formatted;
        }
        refusal.error.rendered.contains("grader_recorder")
    }

    fn note_moves(&mut self, refusal: &Refusal, Reading { site, variable }: Reading) {
        let moves = refusal.places.iter().filter(|place| {
            // The move into a closure is labelled twice, and its head is the better place.
            place.label.contains("moved") && !place.label.contains("due to use in closure")
        });
        for place in moves {
            let Some(node) = self.flow.meant_by(place.file, &place.bytes, variable) else {
                continue;
            };
            let id = self.map.moves.len();
            let noted = self.value_move(node, variable, place);
            self.map.moves.push(noted);
            for after in self.flow.nearest_sites(&[node], Direction::Forward) {
                self.map.sites[after].moves_just_before.push(id);
            }
            for site in self.flow.nearest_sites(&[node], Direction::Backward) {
                if let Some(own) = self.at(Reading { site, variable }) {
                    own.next_use = Some(Manner::Moved);
                }
            }
            // The compiler may see a way to the refused site that the graph lacks.
            let starts = [self.flow.site_nodes[site], node];
            let reached = self.sites_without_a_value(&starts, variable);
            for site in reached.into_iter().chain([site]) {
                match self.at(Reading { site, variable }) {
                    Some(own) if !matches!(own.standing, Standing::Moved(_) | Standing::Unset) => {
                        own.standing = Standing::Moved(id);
                    }
                    _ => {}
                }
            }
        }
    }

    /// An assignment to a field may make the value whole again. If not, the compiler says so.
    fn sites_without_a_value(&self, starts: &[NodeId], variable: VariableId) -> BTreeSet<SiteId> {
        self.flow.sites_from(starts, Direction::Forward, |node| {
            let used = self.flow.use_at(node);
            self.flow.renews(node, variable)
                || used.is_some_and(|used| {
                    used.variable == variable && used.manner == Manner::Assigned
                })
        })
    }

    fn value_move(&self, node: NodeId, variable: VariableId, place: &LabelledCode) -> ValueMove {
        let flow = &self.flow;
        let to = match &flow.nodes[node].event {
            FlowEvent::Set(taker) => {
                Some(Receiver::Variable(self.map.variables[*taker].name.clone()))
            }
            _ => flow
                .use_at(node)
                .and_then(|used| used.receivers.last().cloned()),
        };
        let afterwards = flow.nearest_sites(&[node], Direction::Forward);
        let mut between = BTreeSet::new();
        for before in flow.nearest_sites(&[node], Direction::Backward) {
            let start = [flow.site_nodes[before]];
            let ends = |other| other == node || flow.site(other).is_some();
            let around = flow.sites_from(&start, Direction::Forward, ends);
            between.extend(afterwards.difference(&around).map(|&after| (before, after)));
        }
        ValueMove {
            variable,
            line: self.map.line_at(place.file, place.bytes.start),
            to,
            is_partial: place.label.contains("partially"),
            between,
        }
    }

    /// There is no loan if the error does not show where it is made.
    fn note_loan(&mut self, refusal: &Refusal, reading: Reading) -> Option<()> {
        let Reading { site, variable } = reading;
        let made = (refusal.places.iter()).find(|place| {
            place.label.contains("borrow occurs here") || place.label.contains("is borrowed here")
        })?;
        let holder = refusal.other_readings.first().map(|later| later.variable);
        if let Some(holder) =
            holder.filter(|&id| self.map.variables[id].binding == BindingKind::Let)
        {
            self.spend(holder);
        }
        let mut loans = self.map.loans.iter();
        let known =
            loans.position(|loan| (loan.variable, loan.byte) == (variable, made.bytes.start));
        let id = known.unwrap_or(self.map.loans.len());
        if known.is_none() {
            self.map.loans.push(self.new_loan(made, variable, holder));
        }
        let loan = &mut self.map.loans[id];
        loan.until = loan.until.max(self.map.sites[site].line);
        // Only a mutable loan keeps a variable from being read.
        if refusal.purpose == CopyPurpose::Recording || refusal.error.has_code("E0499") {
            loan.sharing = Sharing::Mutable;
        }
        let own = self.at(reading)?;
        if matches!(own.standing, Standing::Live | Standing::Lent(_)) {
            own.standing = Standing::Lent(id);
        }
        Some(())
    }

    /// Whoever gets the expression that makes a loan holds it. Where that is nobody, the compiler's
    /// `later_user` does.
    fn new_loan(
        &self,
        made: &LabelledCode,
        variable: VariableId,
        later_user: Option<VariableId>,
    ) -> Loan {
        let node = self.flow.meant_by(made.file, &made.bytes, variable);
        let receiver = node.and_then(|node| self.flow.use_at(node)?.receivers.first().cloned());
        let user = later_user.map(|id| Receiver::Variable(self.map.variables[id].name.clone()));
        let line = self.map.line_at(made.file, made.bytes.start);
        let code = &self.map.files[made.file].text[made.bytes.start..];
        Loan {
            variable,
            sharing: match code.starts_with("&mut ") {
                true => Sharing::Mutable,
                false => Sharing::Shared,
            },
            holder: match receiver {
                Some(Receiver::Call(_) | Receiver::Macro(_) | Receiver::Caller) | None => {
                    user.or(receiver)
                }
                holder => holder,
            },
            byte: made.bytes.start,
            line,
            until: line,
        }
    }
}

impl<'e> Refusal<'e> {
    fn new(error: &'e Diagnostic, files: &[SplicedFile], purpose: CopyPurpose) -> Self {
        let file_named = |path: &str| files.iter().find(|file| file.path == path);
        let main = error.locations.first().and_then(|main| {
            let file = file_named(&main.file)?;
            file.innermost_probe(file.byte_at(main.line, error.column?)?)
        });
        let mut refusal = Self {
            error,
            purpose,
            probe: main,
            other_readings: Vec::new(),
            places: Vec::new(),
        };
        for label in &error.labels {
            if let Some(file) = file_named(&label.location.file) {
                refusal.add(label, file);
            }
        }
        refusal
    }

    fn add(&mut self, label: &'e SpanLabel, file: &SplicedFile) -> Option<()> {
        let start = file.byte_at(label.location.line, label.column)?;
        let end = file.byte_at(label.end_line, label.end_column)?;
        match file.innermost_probe(start) {
            Some(own @ Probe::Reading(_)) if Some(own) == self.probe => {}
            Some(Probe::Reading(other)) => self.other_readings.push(other),
            _ => self.places.push(LabelledCode {
                file: file.id,
                bytes: file.original_byte(start)..file.original_byte(end),
                label: &label.text,
            }),
        }
        Some(())
    }
}

fn probes_on_its_lines(error: &Diagnostic, files: &[SplicedFile]) -> Vec<Probe> {
    let mut found = Vec::new();
    for location in &error.locations {
        if let Some(file) = files.iter().find(|file| file.path == location.file)
            && let Some(line) = file.bytes_of_line(location.line)
        {
            let meets = |bytes: &Range<usize>| line.start < bytes.end && bytes.start < line.end;
            let on_line = file.probes.iter().filter(|(_, bytes)| meets(bytes));
            found.extend(on_line.map(|(&probe, _)| probe));
        }
    }
    found
}
