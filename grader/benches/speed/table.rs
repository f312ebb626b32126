//! Draws the figures as a Markdown table.

use crate::process::{self, Times};
use crate::settings::Settings;
use anyhow::Result;
use std::env::consts::{ARCH, OS};
use std::path::Path;
use std::time::Duration;

const MEGABYTE: f64 = 1e6;

pub struct Row {
    pub name: &'static str,
    pub work: String,
    pub figure: Figure,
    /// The most that the ratio, the size in MB or the time in seconds may be.
    pub target: Option<f64>,
}

pub enum Figure {
    Ratio(Times),
    /// A ratio that is not that of two medians.
    Factor(f64),
    Bytes(u64),
    Time(Duration),
    /// So many, of so many.
    Share(usize, usize),
    Skipped(String),
}

pub fn render(rows: &[Row], settings: &Settings) -> Result<String> {
    let mut text = String::from(
        "| row | work | grader | baseline | ratio | target | met |\n\
         | --- | --- | ---: | ---: | ---: | ---: | --- |\n",
    );
    for row in rows {
        text += &format!("| {} |\n", row.cells().join(" | "));
    }
    let compiler = process::run(process::command("rustc", ".".as_ref()).arg("--version"))?;
    text += &format!(
        "\nTimes are medians. Machine: {}, {}, {OS} on {ARCH}, {}.\n",
        processor().unwrap_or_else(|| "an unknown processor".into()),
        count(process::cores(), "core"),
        compiler.exited(0)?.stdout.trim(),
    );
    if std::env::var_os("SPEED_GRADER").is_some() {
        text += &format!("The grader was {}.\n", settings.grader.display());
    } else if cfg!(debug_assertions) {
        text += "The grader was a debug build, so the targets do not apply.\n";
    }
    Ok(text)
}

impl Row {
    pub fn ratio(name: &'static str, work: String, times: Times, target: Option<f64>) -> Self {
        let figure = Figure::Ratio(times);
        Self {
            name,
            work,
            figure,
            target,
        }
    }

    pub fn size(name: &'static str, work: String, bytes: u64, most_megabytes: f64) -> Self {
        Self {
            name,
            work,
            figure: Figure::Bytes(bytes),
            target: Some(most_megabytes),
        }
    }

    /// Stands in place of rows whose material is no part of this project, and is not here.
    pub fn lacking(name: &'static str, path: &Path, variable: &str) -> Vec<Self> {
        let why = format!("nothing at {}; set {variable}", path.display());
        vec![Self {
            name,
            work: "what the project does not hold".into(),
            figure: Figure::Skipped(why),
            target: None,
        }]
    }

    fn cells(&self) -> [String; 7] {
        let blank = String::new;
        let (figures, value, unit) = match &self.figure {
            Figure::Ratio(times) => {
                let ours = median(&times.ours);
                let baseline = median(&times.baseline);
                let ratio = ratio(times);
                let figures = [time(ours), time(baseline), format!("{ratio:.3}")];
                (figures, Some(ratio), "")
            }
            Figure::Factor(ratio) => ([blank(), blank(), format!("{ratio:.2}")], Some(*ratio), ""),
            Figure::Bytes(bytes) => {
                let figures = [megabytes(*bytes), blank(), blank()];
                (figures, Some(*bytes as f64 / MEGABYTE), " MB")
            }
            Figure::Time(wait) => (
                [time(*wait), blank(), blank()],
                Some(wait.as_secs_f64()),
                " s",
            ),
            Figure::Share(some, all) => ([format!("{some} of {all}"), blank(), blank()], None, ""),
            Figure::Skipped(why) => ([format!("skipped: {why}"), blank(), blank()], None, ""),
        };
        let target = self.target.map(|most| format!("≤ {most}{unit}"));
        let met = match value.zip(self.target) {
            Some((value, most)) if value <= most => "yes",
            Some(_) => "**no**",
            None => "",
        };
        let [ours, baseline, ratio] = figures;
        let work = match &self.figure {
            Figure::Ratio(times) => format!("{} ({})", self.work, count(times.ours.len(), "round")),
            _ => self.work.clone(),
        };
        let name = format!("`{}`", self.name);
        let target = target.unwrap_or_else(|| "none".into());
        [name, work, ours, baseline, ratio, target, met.into()]
    }
}

pub fn ratio(times: &Times) -> f64 {
    median(&times.ours).div_duration_f64(median(&times.baseline))
}

fn median(times: &[Duration]) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort();
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2
}

fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// A number with its noun, such as `3 rounds`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / MEGABYTE)
}

fn processor() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().into())
}
