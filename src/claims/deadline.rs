//! Dates that a note depends on. "Decided on 2026-03-01" is a record, and no deadline.

use std::ops::Range;

use super::{Claim, Kind, Setting};
use crate::store::{Page, Type};
use crate::text::{dates, pattern, words};

pub(super) fn read(note: &Page) -> Vec<Claim> {
    if note.kind() != Some(Type::Project) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for part in note.description_range().into_iter().chain(std::iter::once(note.body_start..note.text.len())) {
        let text = &note.text[part.clone()];
        let found = dates::find(text);
        let sentences = if found.is_empty() { Vec::new() } else { words::sentences(text) };
        for date in found {
            let Some(sentence) = crate::text::markdown::covering(&sentences, date.range.start) else { continue };
            if is_deadline(text, sentence, &date.range) {
                let range = part.start + date.range.start..part.start + date.range.end;
                claims.push(Claim {
                    kind: Kind::Deadline(date.latest),
                    key: date.latest.to_string(),
                    range,
                    setting: Setting::Prose,
                    is_guess: false,
                });
            }
        }
    }
    claims
}

fn is_deadline(text: &str, sentence: &Range<usize>, date: &Range<usize>) -> bool {
    let plain = |range: Range<usize>| text.get(range).unwrap_or_default().to_lowercase().replace(['*', '`', '\n'], " ");
    let (before, after) = (plain(sentence.start..date.start), plain(date.end..sentence.end));
    let leads = pattern!(concat!(
        r"(?:\b(?:until|till|due|deadline|expires?|ends?|ending|no later than|frist)|截止(?:日期|到|至)?",
        r"|冻结[到至]|마감일?|期限)",
        r"(?:[ :：(~]|\b(?:is|on|by|at|of|the|date|end|eod|for [a-z0-9 -]{1,40} is|(?:mon|tues?",
        r"|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b,?)*$",
        r"|\b(?:freeze|frozen|sprint|embargo|on hold|blocked|out of office",
        r"|on leave)\b.{0,60}(?:\b(?:through|thru|to)|[–—]| -) *$",
        r"|\b(?:must|needs? to|ha(?:s|ve) to|should|(?:aim|plan|hop)(?:s|es?|n?ing)? to)\b.{0,60}\b(?:by|before) +$",
    ));
    let follows = pattern!(r"^ *(?:까지|まで|截止|之?前(?:完成|不要|禁止))");
    // What was so until a date, or is so since, is history.
    let is_record = pattern!(concat!(
        r"\b(?:was|were|had|did|didn't|missed|met|used to|ran|stayed|went|wasn't|lasted|took|since|kept|war",
        r"|waren|était|undetected|unnoticed)\b|했|었|了|ていた|でした|だった",
    ));
    // The reason for a deadline may lie in the past; its own clause may not.
    let clause = pattern!(r"\b(?:because|as|so|after)\b|[(—:]").split(&after).next().unwrap_or_default();
    let is_over = is_record.is_match(&before)
        || is_record.is_match(clause)
        || pattern!(r"^,? (?:we|it|they|the [a-z]+) [a-z]+ed\b").is_match(clause);
    let recurs = pattern!(r"\b(?:every|each) (?:year|month|quarter)|annually|yearly").is_match(&after);
    // "Orders created until then" stay what they are.
    let sorts_things = pattern!(concat!(
        r"\b(?:created|dated|written|made|issued|placed|recorded|logged|stored|imported|registered|opened",
        r"|generated|sent|added|rows|records|orders|entries|data) (?:up )?(?:until|till|before|by) *$",
    ));
    // In other languages "until" alone does not tell a deadline from a sorting, so the sentence must bid or forbid.
    let is_until = pattern!(r"(?:\b(?:bis(?: zum)?|hasta(?: el)?|fino al)|jusqu'au|até| до) *$").is_match(&before);
    let binds = || {
        pattern!(concat!(
            r"freeze|stop|sprint|sperr|gefroren|kein|nicht|muss|müssen|fertig|läuft|congel|bloq|blocc|plazo|prazo",
            r"|debe|deve|doit|gel[é ]|\b(?:no|non|pas)\b|não|замор|нельзя|не |срок|нужно|должн",
        ))
        .is_match(&plain(sentence.clone()))
    };
    (leads.is_match(&before) || follows.is_match(&after) || (is_until && binds()))
        && !is_over
        && !recurs
        && !sorts_things.is_match(&before)
}
