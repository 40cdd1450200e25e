//! What a verdict may not do. A user's own rule is not the code's to refute, and an instruction file is never archived.

use super::{Verdict, Word};
use crate::claims::marks;
use crate::store::{Page, Type};
use crate::text::{Cue, pattern, shorten, words};

/// The remark that a verdict becomes, where only the user may make its change.
pub(super) fn objection(note: &Page, verdict: &Verdict) -> Option<String> {
    let is_rule = note.loading.is_none() && matches!(note.kind(), Some(Type::Feedback | Type::User));
    let reason = shorten(verdict.reason.as_deref().unwrap_or_default(), 200);
    if verdict.is_archive() && (is_rule || note.loading.is_some()) {
        let finding =
            verdict.successor.as_ref().map_or("it is obsolete".into(), |other| format!("{other} takes its place"));
        return Some(format!("the judge found that {finding}, but only you can put it away. {reason}"));
    }
    let (old, new) =
        verdict.old.as_ref().zip(verdict.new.as_ref()).filter(|_| is_rule && verdict.verdict == Word::False)?;
    let [place] = &note.places_of(old)[..] else { return None };
    // With the rest of their lines, since `old` may start or end inside a name.
    let before = &note.text[crate::text::line_around(&note.text, place.start).start..place.start];
    let after = &note.text[place.end..crate::text::line_around(&note.text, place.end).end];
    if says_the_same(&format!("{before}{}{after}", &note.text[place.clone()]), &format!("{before}{new}{after}")) {
        return None;
    }
    let (old, new) = (shorten(old, 100), shorten(new, 100));
    Some(format!("the judge would change \"{old}\" to \"{new}\", but only you can reword your own rule. {reason}"))
}

fn says_the_same(old: &str, new: &str) -> bool {
    // These turn a rule round, also inside backticks.
    let switches = |text: &str| {
        let found =
            pattern!(r"(?i-u)[<>!]=|[<>] ?[0-9]|\b(?:true|false|on|off|yes|no)\b`|=(?:true|false|on|off|yes|no)\b")
                .find_iter(text);
        Vec::from_iter(found.map(|switch| match switch.as_str().starts_with(['<', '>']) {
            true => switch.as_str().trim_end_matches(|last: char| last.is_ascii_digit() || last == ' ').to_string(),
            false => switch.as_str().to_lowercase(),
        }))
    };
    wording(old) == wording(new) && switches(old) == switches(new) && !are_swapped(old, new)
}

/// "Use `a`, never `b`" has the same names as its opposite.
fn are_swapped(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| Vec::from_iter(pieces().find_iter(text).map(|piece| piece.as_str())));
    let takes_place_of = |at: usize, other: usize| old[at] != new[at] && old[at] == new[other] && old[other] == new[at];
    old.len() == new.len() && (0..old.len()).any(|at| (0..at).any(|other| takes_place_of(at, other)))
}

fn pieces() -> &'static regex::Regex {
    pattern!(r"`[^`]+`|(?:(?-u:\B)\.)?[A-Za-z0-9_~/@$-](?:[A-Za-z0-9_./:@#'-]*[A-Za-z0-9_/])?(?:\(\))?|\p{L}|~~|<!--")
}

/// The words of a text, with `§` for each name, path or number.
fn wording(text: &str) -> Vec<String> {
    let text = marks::pattern().replace_all(text, "");
    let mut wording: Vec<String> = Vec::new();
    for piece in pieces().find_iter(&text) {
        let starts_sentence = !text[..piece.start()].trim_end_matches([' ', '*']).ends_with(char::is_alphanumeric);
        if !is_name_or_number(piece.as_str(), starts_sentence) {
            wording.push(piece.as_str().to_lowercase());
        } else if wording.last().is_none_or(|last| last != "§") {
            wording.push("§".into());
        }
    }
    wording
}

fn is_name_or_number(piece: &str, starts_sentence: bool) -> bool {
    let lower = piece.trim_matches('`').to_lowercase();
    let is_number = Cue::Quantity.is_in(&lower);
    // A denial stays one in capitals, in backticks and in a flag: NEVER, `--no-verify`.
    let turns_round = |word: &String| words::is_negation(word) || ["always", "only"].contains(&word.as_str());
    if words::all(&lower).iter().any(turns_round) && !piece.contains(['_', '/', '.']) {
        return false;
    }
    let is_spelled_as_code = pattern!(r"^`|[_./@$]|[a-z][A-Z]|\(\)|^--").is_match(piece);
    let is_product = !starts_sentence && pattern!(r"^[A-Z][a-z]+$").is_match(piece);
    is_number || is_spelled_as_code || is_product
}

#[test]
fn only_names_paths_and_numbers_may_change() {
    let same = [
        ("Ask before you edit `src/auth.rs`.", "Ask before you edit `src/session.rs`."),
        ("Keep files under 300 lines; retry three times.", "Keep files under 400 lines; retry 8 times."),
        ("Keep keys in .env only.", "Keep keys in env/.env only."),
        ("Write tests with Jest.", "Write tests with Vitest."),
        ("Run `a.sh` (removed in b77d0e2, 2026-10-20) first.", "Run `make b` first."),
    ];
    let different = [
        ("Never push to main.", "Always push to main."),
        ("You must NEVER push.", "You must ALWAYS push."),
        ("Never push to main.", "`Always` push to main."),
        ("Ask before you push.", "Ask after you push."),
        ("Commit with `git commit`.", "Commit with `git commit --no-verify`."),
        ("Never push.", "~~Never push.~~"),
        ("Use `pnpm`, never `npm`.", "Use `npm`, never `pnpm`."),
        ("Keep coverage >= 80.", "Keep coverage <= 80."),
        ("Run with `PUSH=false`.", "Run with `PUSH=true`."),
        ("不要推送", "要推送"),
    ];
    same.iter().for_each(|(old, new)| assert!(says_the_same(old, new), "{new}"));
    different.iter().for_each(|(old, new)| assert!(!says_the_same(old, new), "{new}"));
}
