//! Makes one list of several files' lines. Tutors start from the same lines, so those count once,
//! and a line that one of them has changed or withdrawn gives way in all files.

use super::line::{Line, Written};
use crate::class::output::effect::Effect;
use anyhow::{Error, anyhow};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;

/// `title` gives what to call an exercise. Every conflict is an error.
pub fn combine<'s>(
    mut all: Vec<Written<'s>>,
    title: impl Fn(&str) -> String,
    errors: &mut Vec<Error>,
) -> Vec<Written<'s>> {
    let replaced: HashSet<String> = all.iter().flat_map(|it| it.line.replaces.clone()).collect();
    all.retain(|it| !replaced.contains(&it.line.id));
    let about = |line: &Line| {
        let group = line
            .group
            .as_ref()
            .map_or(String::new(), |it| format!("`{it}` of "));
        let exercise = title(&line.exercise);
        match &line.student {
            Some(student) => format!("{group}{exercise} for `{student}`"),
            None => format!(
                "the remark `{}` in {group}{exercise}",
                line.remark.as_deref().unwrap_or_default()
            ),
        }
    };
    // One error for a pair is enough.
    let mut named = HashSet::new();
    let mut conflicts = |pairs: Vec<(&Written, &Written)>, verb: &str, cure: &str| {
        for (earlier, later) in pairs {
            if named.insert(BTreeSet::from([earlier.place(), later.place()])) {
                let (here, there, what) = (
                    later.place(),
                    earlier.place_beside(later),
                    about(&later.line),
                );
                errors.push(anyhow!("{here}: {there} {verb} {what} too; {cure}"));
            }
        }
    };
    conflicts(
        marked_twice(&all),
        "marks",
        "keep the lines of one file for it",
    );
    let is_the_same = |a: &Line, b: &Line| a == b;
    conflicts(
        clashes(&all, |it| vec![&it.id], is_the_same),
        "has the same `line id` for",
        "keep one of them, or empty that cell",
    );

    let mut seen = HashSet::new();
    all.retain(|it| seen.insert(it.line.id.clone()));
    let says_the_same =
        |a: &Line, b: &Line| (a.effect, &a.reason, &a.place) == (b.effect, &b.reason, &b.place);
    let definitions = clashes(&all, |it| Vec::from_iter(it.defined()), says_the_same);
    conflicts(definitions, "sets", "keep one of them");
    let are_both_gone =
        |a: &Line, b: &Line| says_the_same(a, b) && (a.student.is_none() || !a.effect.counts());
    let edits = clashes(&all, |it| Vec::from_iter(&it.replaces), are_both_gone);
    conflicts(edits, "changes the same line about", "keep one of them");
    let replacing = clashes(
        &all,
        |it| Vec::from_iter(it.effect.replaces().then(|| it.cell()).flatten()),
        |_, _| false,
    );
    conflicts(replacing, "adjusts", "keep one of them");
    all
}

/// The pairs of lines that share a key, and cannot stand together.
fn clashes<'w, 's, K: Eq + Hash>(
    all: &'w [Written<'s>],
    keys: impl Fn(&'w Line) -> Vec<K>,
    agree: impl Fn(&Line, &Line) -> bool,
) -> Vec<(&'w Written<'s>, &'w Written<'s>)> {
    let (mut firsts, mut pairs) = (HashMap::new(), Vec::new());
    for written in all {
        for key in keys(&written.line) {
            let first: &Written = firsts.entry(key).or_insert(written);
            if !std::ptr::eq(first, written) && !agree(&first.line, &written.line) {
                pairs.push((first, written));
            }
        }
    }
    pairs
}

/// Where two files each say something of a group's points that the other does not.
fn marked_twice<'w, 's>(all: &'w [Written<'s>]) -> Vec<(&'w Written<'s>, &'w Written<'s>)> {
    let mut groups = BTreeMap::<_, Vec<&Written>>::new();
    for written in all
        .iter()
        .filter(|it| it.line.group.is_some() && it.line.effect.counts())
    {
        if let Some(cell) = written.line.cell() {
            groups.entry(cell).or_default().push(written);
        }
    }
    let conflict = |lines: Vec<&'w Written<'s>>| {
        let is_alike = |a: &Line, b: &Line| {
            a.id == b.id
                || (a.effect == Effect::Marked && (a.effect, &a.remark) == (b.effect, &b.remark))
        };
        let lacks = |file_of: &Written, wanted: &Written| {
            let mut own = lines
                .iter()
                .filter(|it| std::ptr::eq(it.sheet, file_of.sheet));
            !own.any(|it| is_alike(&it.line, &wanted.line))
        };
        let mut pairs = lines
            .iter()
            .flat_map(|&a| lines.iter().map(move |&b| (a, b)));
        pairs.find(|(a, b)| lacks(a, b) && lacks(b, a))
    };
    groups.into_values().filter_map(conflict).collect()
}

impl Line {
    /// The student, the exercise and the group whose points it is about.
    pub fn cell(&self) -> Option<(&str, &str, Option<&str>)> {
        Some((
            self.student.as_deref()?,
            &self.exercise,
            self.group.as_deref(),
        ))
    }

    /// The exercise, the group and the remark that it gives points and a text.
    pub fn defined(&self) -> Option<(&str, &str, &str)> {
        let remark = (
            &*self.exercise,
            self.group.as_deref()?,
            self.remark.as_deref()?,
        );
        (self.student.is_none() && self.effect != Effect::Withdrawn).then_some(remark)
    }
}
