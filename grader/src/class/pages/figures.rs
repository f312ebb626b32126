//! The figures of the class page: sets of students, means, and how totals are spread.

use crate::support::points::Points;
use crate::support::words::join;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

/// Some of a class, for a count that links to them. It holds their places in the list, in order.
#[derive(Clone, Default)]
pub struct StudentSet(Vec<u32>);

#[derive(Serialize)]
struct StudentLink {
    count: usize,
    /// They are written as `0-4 7`, as a page has thousands of these.
    places: String,
}

impl StudentSet {
    pub fn add(&mut self, student: u32) {
        if let Err(at) = self.0.binary_search(&student) {
            self.0.insert(at, student);
        }
    }

    pub fn add_if(&mut self, holds: bool, student: u32) {
        if holds {
            self.add(student);
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        others.0.iter().for_each(|&student| self.add(student));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Serialize for StudentSet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let runs = self.0.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => join(run, ""),
        });

        StudentLink {
            count: self.count(),
            places: join(runs, " "),
        }
        .serialize(out)
    }
}

#[derive(Default)]
pub struct Spread {
    /// The keys are percentages of the student's own maximum, rounded down. Extra credit can pass 100.
    by_percent: BTreeMap<u32, StudentSet>,
    mean: Mean,
}

#[derive(Default)]
pub struct Mean {
    sum: Points,
    count: u32,
}

impl Spread {
    pub fn add(&mut self, student: u32, points: Points, max: Points) {
        let percent = (points.rounded() * 100.into()).as_f64() / max.rounded().as_f64();
        let band = self.by_percent.entry(percent as u32);
        band.or_default().add(student);
        self.mean.add(points);
    }

    /// There is none if it covers nobody.
    pub fn figures(&self) -> Option<Value> {
        let mut bands: [StudentSet; 11] = Default::default();
        for (&percent, students) in &self.by_percent {
            bands[percent.min(100) as usize / 10].add_all(students);
        }
        Some(context! {
            count => self.mean.count,
            mean => self.mean.shown()?,
            quartiles => [self.quartile(1)?, self.quartile(2)?, self.quartile(3)?],
            passes_full => self.by_percent.keys().any(|&percent| percent > 100),
            largest_band => bands.iter().map(StudentSet::count).max(),
            bands => Serde(bands),
        })
    }

    /// Gives the lowest percentage that at least this many quarters of the students are at or below.
    fn quartile(&self, quarters: u32) -> Option<u32> {
        let mut all = (self.by_percent.iter())
            .flat_map(|(percent, students)| std::iter::repeat_n(*percent, students.count()));
        all.nth((self.mean.count * quarters).div_ceil(4).saturating_sub(1) as usize)
    }
}

impl Mean {
    pub fn add(&mut self, points: Points) {
        self.sum = self.sum + points.rounded();
        self.count += 1;
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn shown(&self) -> Option<String> {
        (self.count > 0).then(|| format!("{:.1}", self.sum.as_f64() / f64::from(self.count)))
    }
}
