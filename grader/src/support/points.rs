//! Points with decimals. Sums and products are exact, and only what is shown is rounded.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::fmt::{self, Display, Formatter};
use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

/// One point. Fourteen decimals leave room for those of a grade, a weight and two percentages.
const ONE: i128 = 10_i128.pow(14);
const HUNDREDTH: i128 = ONE / 100;
/// The most digits before the decimal point. With more, a product could overflow.
const MAX_DIGITS: usize = 5;

/// A number of points, in fixed-point form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i128);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(ONE);

    /// Reads a number without a sign, and with up to two decimals after a point or a comma. Three
    /// digits there are refused, as they could be thousands.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, "0"));
        let hundredths = format!("{whole}{decimals:0<2}");
        let is_valid = !text.is_empty()
            && whole.trim_start_matches('0').len() <= MAX_DIGITS
            && (1..=2).contains(&decimals.len())
            && hundredths.bytes().all(|byte| byte.is_ascii_digit());
        if !is_valid {
            return None;
        }
        Some(Self(hundredths.parse::<i128>().ok()? * HUNDREDTH))
    }

    /// Takes these points as a percentage.
    pub fn percent_of(self, whole: Self) -> Self {
        Self(self.0 / 100) * whole
    }

    /// Rounds to two decimals. A half goes upwards.
    pub fn rounded(self) -> Self {
        Self((self.0 + HUNDREDTH / 2).div_euclid(HUNDREDTH) * HUNDREDTH)
    }

    /// Turns these points out of `max` into points out of `scale`, and rounds once. `max` must be
    /// above 0.
    pub fn rescaled(self, max: Self, scale: Self) -> Self {
        let twice = 2 * self.0 * (scale.rounded().0 / HUNDREDTH);
        Self((twice + max.0).div_euclid(2 * max.0) * HUNDREDTH)
    }

    pub fn is_whole(self) -> bool {
        self.0 % ONE == 0
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / ONE as f64
    }
}

impl From<u32> for Points {
    fn from(whole: u32) -> Self {
        Self(i128::from(whole) * ONE)
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Neg for Points {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul for Points {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 / ONE * other.0 + self.0 % ONE * other.0 / ONE)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

impl Display for Points {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        ((self.rounded().0 / HUNDREDTH) as f64 / 100.0).fmt(f)
    }
}

/// A whole number stays an integer.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.rounded().0 / HUNDREDTH {
            hundredths if hundredths % 100 == 0 => out.serialize_i64((hundredths / 100) as i64),
            hundredths => out.serialize_f64(hundredths as f64 / 100.0),
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(input)?;
        let points = Self::parse(&number.abs().to_string());
        let points = points.ok_or_else(|| {
            Error::custom("write a number below 100000, with two decimals at most")
        })?;
        Ok(if number < 0.0 { -points } else { points })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(text: &str) -> Points {
        Points::parse(text).unwrap()
    }

    #[test]
    fn nothing_is_rounded_before_it_is_shown() {
        assert_eq!((points("0,1") + points("0.2")).to_string(), "0.3");
        // As a float, this is a little less than 1.005, and would go down.
        let half = points("50").percent_of(points("2.01"));
        assert_eq!(half.to_string(), "1.01");
        assert_eq!((half * points("2")).to_string(), "2.01");
        assert_eq!((points("1.5") * points("2.5")).to_string(), "3.75");
        assert_eq!((points("1") - points("2.25")).to_string(), "-1.25");
    }

    #[test]
    fn rescaling_rounds_once_and_a_half_upwards() {
        let rescaled = |score, max, scale| points(score).rescaled(points(max), points(scale));
        assert_eq!(rescaled("1", "3", "100"), points("33.33"));
        assert_eq!(rescaled("2", "3", "100"), points("66.67"));
        assert_eq!(rescaled("1", "8", "1"), points("0.13"));
    }

    #[test]
    fn only_plain_numbers_are_read() {
        assert!(points("099999").is_whole() && !points("99999.99").is_whole());
        for other in ["", ".", "1.", "1,000", "1.2.3", "-1", "+1", "1e3", "100000"] {
            assert_eq!(Points::parse(other), None, "{other}");
        }
    }

    #[test]
    fn json_keeps_signs_and_whole_numbers() {
        let all = vec![points("3.00"), points(".5"), -points("1.25"), Points::ZERO];
        let json = serde_json::to_string(&all).unwrap();
        assert_eq!(json, "[3,0.5,-1.25,0]");
        assert_eq!(serde_json::from_str::<Vec<Points>>(&json).unwrap(), all);
        assert!(serde_json::from_str::<Points>("0.125").is_err());
    }
}
