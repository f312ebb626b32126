//! What a new file of adjustments no longer says.

use super::line::{Line, Reader, Written};
use crate::class::output::effect::Effect;
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Member;
use crate::course::Course;
use anyhow::Result;
use std::collections::{HashMap, HashSet};

/// The lines of `old` that `new` neither has nor replaces, in words.
pub fn withdrawn(
    old: &Sheet,
    new: &Sheet,
    course: Option<&Course>,
    members: &[Member],
) -> Result<Vec<String>> {
    let reader = Reader::new(course, members, false);
    let read = |sheet| {
        reader
            .read(sheet)?
            .into_iter()
            .collect::<Result<Vec<Written>>>()
    };
    let (old, new) = (read(old)?, read(new)?);
    let replaced: HashSet<&String> = new.iter().flat_map(|it| &it.line.replaces).collect();
    let mut kept = HashMap::<_, Vec<&Line>>::new();
    for Written { line, .. } in &new {
        kept.entry((&line.student, &line.exercise, &line.group, &line.remark))
            .or_default()
            .push(line);
    }
    let mut lost = Vec::new();
    for Written { line, number, .. } in &old {
        if replaced.contains(&line.id) || line.effect == Effect::Withdrawn {
            continue;
        }
        let alike = kept
            .entry((&line.student, &line.exercise, &line.group, &line.remark))
            .or_default();
        // A grade stays though its reason is reworded, but a comment is its words.
        let is_it = |new: &&Line| {
            new.effect == line.effect && (line.effect.counts() || new.reason == line.reason)
        };
        if let Some(at) = alike.iter().position(is_it) {
            alike.remove(at);
            continue;
        }
        let instead = alike.first().filter(|_| line.effect.counts());
        let instead = instead.map_or(String::new(), |it| {
            format!(" (now {})", it.effect.in_words())
        });
        let who = line.student.as_deref().unwrap_or("the rubric");
        let what = [
            line.remark.clone().unwrap_or(line.effect.in_words()),
            line.reason.clone(),
        ];
        let what = what.join(", ");
        lost.push(format!(
            "line {number}: {who}, {}: {}{instead}",
            line.exercise,
            what.trim_end_matches(", ")
        ));
    }
    Ok(lost)
}
