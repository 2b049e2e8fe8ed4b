//! Numbers as they are written, of any size.

use std::{cmp::Ordering, fmt};

use rust_decimal::Decimal;

/// A number of any size, as sign, digits and exponent, so that it compares exactly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    negative: bool,
    /// Without zeros at either end; empty for zero.
    digits: Box<str>,
    /// The number is 0.digits times ten to this power.
    exponent: i64,
}

impl Number {
    /// Reads a JSON number.
    pub fn parse(text: &str) -> Self {
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let power = power.parse().unwrap_or(if power.starts_with('-') { i32::MIN } else { i32::MAX });
        let unsigned = mantissa.trim_start_matches('-');
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = [whole, fraction].concat();
        let significant = all.trim_start_matches('0');
        let exponent = i64::from(power) + significant.len() as i64 - fraction.len() as i64;
        match significant.trim_end_matches('0') {
            "" => Self { negative: false, digits: "".into(), exponent: 0 },
            digits => Self { negative: mantissa.starts_with('-'), digits: digits.into(), exponent },
        }
    }

    /// The number in the 28 digits that arithmetic has, if it fits.
    pub fn decimal(&self) -> Option<Decimal> {
        Decimal::from_str_exact(&self.to_string()).ok()
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |number: &Self| if number.negative { -1 } else { i8::from(!number.digits.is_empty()) };
        let size = (self.exponent, &self.digits).cmp(&(other.exponent, &other.digits));
        sign(self).cmp(&sign(other)).then(if self.negative { size.reverse() } else { size })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (if self.negative { "-" } else { "" }, &*self.digits);
        let point = self.exponent.unsigned_abs() as usize;
        match self.exponent {
            _ if digits.is_empty() => write!(formatter, "0"),
            -30..=0 => write!(formatter, "{sign}0.{}{digits}", "0".repeat(point)),
            1..=40 if point >= digits.len() => write!(formatter, "{sign}{digits:0<point$}"),
            1..=40 => write!(formatter, "{sign}{}.{}", &digits[..point], &digits[point..]),
            exponent => write!(formatter, "{sign}0.{digits}e{exponent}"),
        }
    }
}
