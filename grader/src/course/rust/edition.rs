//! The edition of Rust that an exercise is written in.

use serde::Deserialize;

/// The harness names other crates by paths that 2015 does not have, so that edition is not here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum RustEdition {
    #[serde(rename = "2018")]
    Of2018,
    #[serde(rename = "2021")]
    Of2021,
    #[default]
    #[serde(rename = "2024")]
    Of2024,
}

impl RustEdition {
    pub fn of_year(year: &str) -> Option<Self> {
        let mut all = [Self::Of2018, Self::Of2021, Self::Of2024].into_iter();
        all.find(|edition| edition.year() == year)
    }

    pub fn year(self) -> &'static str {
        match self {
            Self::Of2018 => "2018",
            Self::Of2021 => "2021",
            Self::Of2024 => "2024",
        }
    }
}
