//! Chooses the lines to name, from the edits that pass.

use super::code::Code;
use super::search::Candidate;
use crate::judge::suspect::Slip;
use crate::judge::suspect::Suspect;
use std::collections::BTreeMap;
use std::ops::Range;

/// Another line with this share of the best one's score would do as well.
const RIVAL: f32 = 0.55;
const MAX_RIVALS: usize = 2;
const MAX_SUSPECTS: usize = 4;
/// What each further edit of a line adds, for its weight.
const SUPPORT: f32 = 0.2;

struct Line<'a> {
    score: f32,
    best: &'a Candidate,
    place: Range<usize>,
    slip: Slip,
}

/// The best first. There are none if too many places would each do.
pub fn choose(code: &Code, mut passing: Vec<Candidate>) -> Vec<Suspect> {
    passing.sort_by(|a, b| b.edit.weight.total_cmp(&a.edit.weight));
    let mut lines: BTreeMap<(usize, usize), Line> = BTreeMap::new();
    for candidate in &passing {
        let (function, edit) = (&code.functions[candidate.function], &candidate.edit);
        let mut seen = Vec::new();
        for place in &edit.places {
            let key = (
                function.file,
                code.text(function)[..place.start].matches('\n').count(),
            );
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            let line = lines.entry(key).or_insert(Line {
                score: edit.weight * (1.0 - SUPPORT),
                best: candidate,
                place: place.clone(),
                slip: edit.slip,
            });
            line.score = (line.score + edit.weight * SUPPORT).min(line.best.edit.weight * 1.5);
            if edit.weight >= line.best.edit.weight * 0.9 && edit.slip != line.slip {
                line.slip = Slip::Unclear;
                line.place = line.place.start.min(place.start)..line.place.end.max(place.end);
            }
        }
    }
    // A line that is there twice in a row is one fault.
    let text = |(file, line): (usize, usize)| code.modules[file].file.text.lines().nth(line);
    let is_repeat = |&(file, line): &(usize, usize)| {
        let before = (file, line.wrapping_sub(1));
        lines.contains_key(&before)
            && text(before).map(str::trim) == text((file, line)).map(str::trim)
    };
    for repeat in Vec::from_iter(lines.keys().copied().filter(is_repeat)) {
        lines.remove(&repeat);
    }
    let mut lines = Vec::from_iter(lines.into_values());
    lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    let Some((score, best)) = lines.first().map(|it| (it.score, it.best)) else {
        return Vec::new();
    };
    lines.retain(|line| line.score >= score * RIVAL);
    if lines
        .iter()
        .filter(|line| !std::ptr::eq(line.best, best))
        .count()
        > MAX_RIVALS
    {
        return Vec::new();
    }
    let drawn = |line: Line| {
        let file = &code.modules[code.functions[line.best.function].file].file;
        Suspect::at(file, line.place, line.slip)
    };
    lines.into_iter().take(MAX_SUSPECTS).map(drawn).collect()
}
