//! Numbers and ids, in the forms that spreadsheets give them.

use anyhow::{Result, ensure};

const DECIMAL_MARKS: [char; 2] = ['.', ','];
const GROUP_MARKS: [char; 7] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Gives an id as it was before a spreadsheet took it for a number. Any other text stays as it is.
pub fn id(cell: &str) -> Result<String> {
    let bare = without_text_mark(cell);
    if let Some((digits, length)) = scientific(bare) {
        let (kept, decimals) = digits.split_at(length.min(digits.len()));
        ensure!(
            kept.len() == length,
            "a spreadsheet has cut the digits of `{cell}`; use the file as it was downloaded, or \
             format that column as text and enter it again"
        );
        return Ok(if is_zeros(decimals) { kept } else { cell }.into());
    }
    let whole = || {
        let (whole, decimals) = with_decimals(bare)?;
        is_zeros(decimals).then_some(whole)
    };
    Ok(ungrouped(bare).or_else(whole).unwrap_or(cell.into()))
}

/// Reads a number without a sign. A mark that [may be for thousands](may_be_thousands) is taken for the
/// decimal one.
pub fn decimal(cell: &str) -> Option<f64> {
    let bare = without_text_mark(cell);
    let plain = match with_decimals(bare) {
        Some((whole, decimals)) => format!("{whole}.{decimals}"),
        None => ungrouped(bare).unwrap_or_else(|| bare.replace(',', ".")),
    };
    let starts_with_digit = plain.starts_with(|first: char| first.is_ascii_digit());
    plain.parse().ok().filter(|_| starts_with_digit)
}

/// Says whether it is like `1,000`, which is a thousand in some languages and one in others.
pub fn may_be_thousands(cell: &str) -> bool {
    let bare = without_text_mark(cell);
    with_decimals(bare).is_some() && ungrouped(bare).is_some()
}

/// People write `'007` or `="007"` to keep the zeros.
fn without_text_mark(cell: &str) -> &str {
    let formula = cell.strip_prefix("=\"");
    let quoted = formula.and_then(|rest| rest.strip_suffix('"'));
    quoted.unwrap_or(cell.trim_start_matches('\''))
}

/// Gives the digits of `4411` or `4,411`. In India, the middle groups have two.
fn ungrouped(text: &str) -> Option<String> {
    let Some(mark) = text.chars().find(|mark| GROUP_MARKS.contains(mark)) else {
        return is_digits(text).then(|| text.into());
    };
    let groups = Vec::from_iter(text.split(mark));
    let [first, middle @ .., last] = &groups[..] else {
        return None;
    };
    let fits = groups.iter().all(|group| is_digits(group))
        && (first.len() <= 3 && !first.starts_with('0'))
        && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        && last.len() == 3;
    fits.then(|| groups.concat())
}

/// Gives the digits before the decimal mark, and those after it.
fn with_decimals(text: &str) -> Option<(String, &str)> {
    let (whole, decimals) = text.rsplit_once(DECIMAL_MARKS)?;
    let mark = &text[whole.len()..=whole.len()];
    (is_digits(decimals) && !whole.contains(mark)).then_some((ungrouped(whole)?, decimals))
}

/// Gives the digits that `1.23E+11` shows, and how many the whole number has.
fn scientific(text: &str) -> Option<(String, usize)> {
    let (shown, exponent) = text.split_once("E+").or_else(|| text.split_once("e+"))?;
    let (first, rest) = shown.split_once(DECIMAL_MARKS).unwrap_or((shown, ""));
    let digits = format!("{first}{rest}");
    let exponent = exponent.parse::<u16>().ok()?;
    is_digits(&digits).then(|| (digits, first.len() + usize::from(exponent)))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_zeros(digits: &str) -> bool {
    digits.bytes().all(|digit| digit == b'0')
}

#[cfg(test)]
mod tests {
    use super::{decimal, id, may_be_thousands};

    #[test]
    fn an_id_is_restored_or_refused() {
        let forms = "4411.0|4411,00|4411.000|4,411|4.411|4\u{202f}411|4'411|4,411.00|4.411,0|\
                     '4411|=\"4411\"|4.411E+03|4,41100e+3";
        for form in forms.split('|') {
            assert_eq!(id(form).unwrap(), "4411", "{form}");
        }
        assert_eq!(id("1,23,456").unwrap(), "123456");
        for other in "|007|4.5|44,11|15.01.2027|O'Neil|'t Hart|12E34|e+1|1.25E+1".split('|') {
            assert_eq!(id(other).unwrap(), other);
        }
        for cut in ["1.23E+11", "1,23457E+11", "1E+05"] {
            assert!(id(cut).unwrap_err().to_string().contains(cut));
        }
    }

    #[test]
    fn a_number_has_either_decimal_mark() {
        for form in "1000|1000.000|1,000.00|1.000,0|1 000|1,00E+03".split('|') {
            assert_eq!(decimal(form), Some(1000.0), "{form}");
            assert!(!may_be_thousands(form), "{form}");
        }
        assert!(may_be_thousands("1,000") && !may_be_thousands("0,750"));
        for other in ["", "-", "inf", "-1", "1.2.3", "5.1.2027", "9 points"] {
            assert_eq!(decimal(other), None, "{other}");
        }
    }
}
