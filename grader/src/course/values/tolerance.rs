//! How far a float in an answer may be from the expected one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tolerance {
    /// A case's `tolerance`: this amount, or this share of the expected number if that is more.
    RelativeOrAbsolute(f64),
    /// A case's `abs_tolerance`: this amount, however large the expected number is.
    Absolute(f64),
}

impl Tolerance {
    /// Allows no difference at all.
    pub const EXACT: Self = Self::Absolute(0.0);

    /// The largest distance from `expected` that is allowed.
    pub fn around(self, expected: f64) -> f64 {
        match self {
            Self::RelativeOrAbsolute(amount) => amount * expected.abs().max(1.0),
            Self::Absolute(amount) => amount,
        }
    }

    /// Whether `actual` is near enough to `expected`. NaN and the infinities are near only to
    /// themselves.
    pub fn allows(self, actual: f64, expected: f64) -> bool {
        if expected.is_nan() {
            actual.is_nan()
        } else if expected.is_infinite() {
            actual == expected
        } else {
            (actual - expected).abs() <= self.around(expected)
        }
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::EXACT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_relative_tolerance_grows_with_the_expected_number() {
        let relative = Tolerance::RelativeOrAbsolute(0.1);
        assert!(relative.allows(0.09, 0.0) && !relative.allows(0.11, 0.0));
        assert!(relative.allows(-109.0, -100.0) && !relative.allows(-111.0, -100.0));
        let absolute = Tolerance::Absolute(0.1);
        assert!(absolute.allows(100.09, 100.0) && !absolute.allows(100.11, 100.0));
    }

    #[test]
    fn nan_and_infinity_are_near_only_to_themselves() {
        let wide = Tolerance::RelativeOrAbsolute(1e300);
        assert!(wide.allows(f64::NAN, f64::NAN) && wide.allows(f64::INFINITY, f64::INFINITY));
        assert!(!wide.allows(1.0, f64::NAN) && !wide.allows(f64::NAN, 1.0));
        assert!(!wide.allows(f64::MAX, f64::INFINITY));
        assert!(!wide.allows(f64::NEG_INFINITY, f64::INFINITY));
    }
}
