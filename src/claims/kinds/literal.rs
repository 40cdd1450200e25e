//! Compares a value as a note spells it with one as the code does.

use crate::text::{pattern, secrets};

/// What turns one unit of time or size into another, or a share into percent.
const FACTORS: [f64; 11] = [1e3, 60.0, 6e4, 3600.0, 3.6e6, 86400.0, 8.64e7, 1024.0, 1_048_576.0, 1e6, 0.01];

pub(super) fn number(literal: &str) -> Option<f64> {
    if let Some(digits) = literal.strip_prefix("0x") {
        return u32::from_str_radix(digits.replace('_', "").trim_end_matches(['u', 'U', 'l', 'L']), 16)
            .ok()
            .map(f64::from);
    }
    let factor = |part: &str| {
        pattern!("^-?[0-9]+(?:\\.[0-9]+)?(?:e[0-9]+)?")
            .find(&part.replace(['_', ','], ""))?
            .as_str()
            .parse::<f64>()
            .ok()
    };
    literal
        .trim_matches(['"', '\''])
        .split(" * ")
        .map(factor)
        .product::<Option<f64>>()
        .filter(|_| literal.matches('.').count() < 2)
}

/// What the code's value is of the note's, where the two agree. `has_unit`: the note may count in another unit.
pub(super) fn agreement(claimed: &str, actual: &str, has_unit: bool) -> Option<f64> {
    match number(claimed).zip(number(actual)) {
        Some((claimed, actual)) => {
            let mut factors = [1.0].into_iter().chain(if has_unit { FACTORS.to_vec() } else { Vec::new() });
            factors.find(|factor| (claimed * factor - actual).abs() < 1e-9)
        }
        None => claimed.trim_matches(['"', '\'']).eq_ignore_ascii_case(actual.trim_matches(['"', '\''])).then_some(1.0),
    }
}

/// The new value in the note's own unit, quotes and grouping of digits.
pub(super) fn respelled(claimed: &str, actual: &str, factor: f64) -> Option<String> {
    match (number(claimed), number(actual)) {
        (Some(_), Some(_)) if claimed.starts_with(['"', '\'']) => {
            (factor == 1.0 && actual.starts_with(['"', '\''])).then(|| actual.to_string())
        }
        (Some(_), Some(_)) if factor == 1.0 && pattern!(r"^[0-9]+\.[0-9]+$").is_match(actual) => {
            Some(actual.to_string())
        }
        (Some(_), Some(new)) => {
            let digits = Some((new / factor).to_string()).filter(|digits| digits.len() < 12)?;
            Some(
                claimed.chars().find(|sign| "_,".contains(*sign)).map_or(digits.clone(), |sign| grouped(&digits, sign)),
            )
        }
        (None, None)
            if secrets::mask(actual) == actual
                && pattern!(r#"^["']?[A-Za-z0-9_./:-]{1,40}["']?$"#).is_match(actual) =>
        {
            let quote: String = claimed.chars().take(1).filter(|first| !first.is_alphabetic()).collect();
            Some(format!("{quote}{}{quote}", actual.trim_matches(['"', '\''])))
        }
        _ => None,
    }
}

/// "45000" becomes "45,000".
fn grouped(number: &str, sign: char) -> String {
    let mut grouped = number.to_string();
    let first_digit = usize::from(number.starts_with('-'));
    let mut at = number.find('.').unwrap_or(number.len());
    while at > first_digit + 3 {
        at -= 3;
        grouped.insert(at, sign);
    }
    grouped
}
