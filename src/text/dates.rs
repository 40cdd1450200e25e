//! Dates as people write them.

use std::ops::Range;

use chrono::{Months, NaiveDate};

use super::pattern;

pub struct Written {
    pub range: Range<usize>,
    /// 03/04/2026 has two readings, and this is the later.
    pub latest: NaiveDate,
}

/// How months start in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&[&str]; 12] = [
    &["january", "januar", "janvier", "enero", "gennaio", "janeiro", "januari"],
    &["february", "februar", "février", "febrero", "febbraio", "fevereiro", "februari"],
    &["march", "märz", "mars", "marzo", "março", "maart"],
    &["april", "avril", "abril", "aprile"],
    &["may", "mai", "mayo", "maggio", "maio", "mei"],
    &["june", "juni", "juin", "junio", "giugno", "junho"],
    &["july", "juli", "juillet", "julio", "luglio", "julho"],
    &["august", "août", "agosto", "augustus"],
    &["september", "septembre", "septiembre", "settembre", "setembro"],
    &["october", "oktober", "octobre", "octubre", "ottobre", "outubro"],
    &["november", "novembre", "noviembre", "novembro"],
    &["december", "dezember", "décembre", "diciembre", "dicembre", "dezembro"],
];

fn month(word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    let number = word.parse().ok();
    number.or_else(|| {
        (1..).zip(MONTHS).find(|(_, names)| names.iter().any(|name| name.starts_with(&word))).map(|(number, _)| number)
    })
}

/// Every date with a day, a month and a four-digit year.
pub fn find(text: &str) -> Vec<Written> {
    if !pattern!("(?:19|20)[0-9]{2}").is_match(text) {
        return Vec::new();
    }
    let forms = pattern!(concat!(
        r"\b((?:19|20)[0-9]{2})(?:[-/._]|年 ?|년 ?|\. )([0-9]{1,2})(?:[-/._]|月 ?|월 ?",
        r"|\. )([0-9]{1,2})(?:日|일|T|_|\b)",
        r"|\b([0-9]{1,2})(?:st|nd|rd|th|er|\.)?(?: of | de |[ -])([A-Za-zäéûç]{3,10})\.?(?:, | de ",
        r"|[ -])((?:19|20)[0-9]{2})\b",
        r"|\b([A-Za-z]{3,9})\.?[ -]([0-9]{1,2})(?:st|nd|rd|th)?(?:, ?|[ -])((?:19|20)[0-9]{2})\b",
        r"|\b([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]((?:19|20)[0-9]{2})\b",
        r"|\bend of ([A-Za-z]{3,9}),? ((?:19|20)[0-9]{2})\b",
    ));
    let read = |groups: &regex::Captures| {
        let part = |group: usize| groups.get(group).map(|found| found.as_str());
        let date = |[year, month_name, day]: [usize; 3]| {
            NaiveDate::from_ymd_opt(part(year)?.parse().ok()?, month(part(month_name)?)?, part(day)?.parse().ok()?)
        };
        // With dots the day comes first everywhere.
        let month_first = if part(11) == Some(".") { None } else { date([13, 10, 12]) };
        let month_end = || {
            NaiveDate::from_ymd_opt(part(15)?.parse().ok()?, month(part(14)?)?, 1)?
                .checked_add_months(Months::new(1))?
                .pred_opt()
        };
        let orders = [[1, 2, 3], [6, 5, 4], [9, 7, 8], [13, 12, 10]];
        let readings = orders.into_iter().filter_map(date).chain(month_first).chain(month_end());
        Some(Written { range: groups.get_match().range(), latest: readings.max()? })
    };
    let (mut dates, mut start) = (Vec::new(), 0);
    while let Some(groups) = forms.captures_at(text, start) {
        // "Sprint 14 ends 2026-11-20" opens like a date, and the real one lies inside. Each form starts in ASCII.
        let date = read(&groups);
        start = date.as_ref().map_or(groups.get_match().start() + 1, |date| date.range.end);
        dates.extend(date);
    }
    dates
}

/// The date in a stamp or a file name. Of two readings it takes the later, which expires last.
pub fn read(value: &str) -> Option<NaiveDate> {
    let plain = |length: usize, format: &str| NaiveDate::parse_from_str(value.get(..length)?, format).ok();
    let exact = match value.bytes().take_while(u8::is_ascii_digit).count() {
        4 => plain(10, "%Y-%m-%d"),
        8 => plain(8, "%Y%m%d"),
        _ => None,
    };
    exact.or_else(|| find(value).first().map(|date| date.latest))
}
