//! How far off a float may be. Cases and verdicts hold it as one `f64`, whose sign tells the kind.

#[derive(Clone, Copy)]
pub enum Tolerance {
    /// Absolutely, or as a share of the expected value.
    Either(f64),
    Absolute(f64),
}

impl Tolerance {
    pub fn from_number(number: f64) -> Self {
        match number < 0.0 {
            true => Self::Absolute(-number),
            false => Self::Either(number),
        }
    }

    pub fn to_number(self) -> f64 {
        match self {
            Self::Either(amount) => amount,
            Self::Absolute(amount) => -amount,
        }
    }

    pub fn around(self, expected: f64) -> f64 {
        match self {
            Self::Either(amount) => amount * expected.abs().max(1.0),
            Self::Absolute(amount) => amount,
        }
    }
}
