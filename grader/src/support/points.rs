//! Points with decimals. Sums and products are exact, and only what is shown is rounded.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::fmt::{self, Display, Formatter};
use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

/// Room for the decimals of a grade, a weight and two percentages.
const ONE: i128 = 10_i128.pow(14);
const HUNDREDTH: i128 = ONE / 100;
/// So that no product overflows.
const MAX_DIGITS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i128);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(ONE);

    /// Without a sign, and with up to two decimals after a point or a comma. Three could be thousands.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, "0"));
        let digits = format!("{whole}{decimals:0<2}");
        let fits = whole.trim_start_matches('0').len() <= MAX_DIGITS
            && (1..=2).contains(&decimals.len())
            && !text.is_empty()
            && digits.bytes().all(|it| it.is_ascii_digit());
        Some(Self(
            digits.parse::<i128>().ok().filter(|_| fits)? * HUNDREDTH,
        ))
    }

    pub fn percent_of(self, whole: Self) -> Self {
        Self(self.0 / 100) * whole
    }

    /// To two decimals, a half upwards.
    pub fn rounded(self) -> Self {
        Self((self.0 + HUNDREDTH / 2).div_euclid(HUNDREDTH) * HUNDREDTH)
    }

    /// What these points out of `max` are out of `scale`, rounded once. `max` is above 0.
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

#[test]
fn nothing_is_rounded_before_it_is_shown() {
    let of = |text| Points::parse(text).unwrap();
    assert_eq!((of("0,1") + of("0.2")).to_string(), "0.3");
    // As floats, this is 1.005 less a little, and would go down.
    assert_eq!(of("50").percent_of(of("2.01")).to_string(), "1.01");
    assert_eq!(
        (of("50").percent_of(of("2.01")) * of("2")).to_string(),
        "2.01"
    );
    assert_eq!(
        serde_json::to_string(&[of("3.00"), of(".5")]).unwrap(),
        "[3,0.5]"
    );
    for other in ["", ".", "1.", "1,000", "1.2.3", "-1", "+1", "1e3", "100000"] {
        assert_eq!(Points::parse(other), None, "{other}");
    }
}
