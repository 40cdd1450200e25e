//! A line of a file, as in `src/cart.rs:186` or "`cart.rs`, line 186". The path's own claim speaks if the file is gone.

use super::nearest_file::file_before;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Drift, Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::claims::{places, sentence};
use crate::project::{Code, Name, Project};
use crate::store::Page;
use crate::text::count;
use crate::text::{markdown, paths, pattern};

/// A reader finds what has slid by a few lines.
const SLACK: usize = 8;

/// How far from its line number a name may stand, in bytes.
const REACH: usize = 50;

/// A name this many lines away shows that a number was right.
const NEAR: usize = 2;

/// How many old versions of a file are searched for one that was long enough.
const MOST_VERSIONS: usize = 200;

/// The number in `:12`, `:12-20` or `#L12`.
pub(super) fn number_in(suffix: &str) -> Option<usize> {
    let place = suffix.trim_start_matches([':', '#', 'L', '~']);
    place.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// A number that stands apart from its file, which is the one that was named last.
pub fn find(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    let numbered = pattern!(
        r"(?:\b[Ll]ines? ~?|[(`]~?:|\.[a-z]{1,4}`? ~)([0-9]{2,6})\b( lines| LOC|[%.][0-9]?[0-9]| ?[a-zA-Z]{1,2}\b)?"
    );
    let read = |groups: regex::Captures| {
        let digits = groups.get(1)?;
        let has_unit = groups.get(2).is_some_and(|unit| ![" of", " in", " is"].contains(&unit.as_str()));
        let signs: &[char] = if groups[0].starts_with('.') { &['~'] } else { &['l', 'L', '~', ':'] };
        let start = groups.get_match().start() + groups[0].find(signs)?;
        if has_unit || markdown::covering(&page.outline().fences, start).is_some() {
            return None;
        }
        let file = file_before(page, claims, digits.start()).map(|file| file.about.thing().to_string());
        let about = About::Line { file, number: digits.as_str().parse().ok()? };
        Some(Word::at(page, start..digits.end(), Setting::Prose).claim(about).correcting(digits.range()).guessed(true))
    };
    numbered.captures_iter(&page.text).filter_map(read).collect()
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, file: Option<&str>, number: usize) -> Option<Fact> {
    let project = checker.project?;
    // Only a number that is joined to its path surely means that file.
    let length = match file {
        Some(file) if page.text[claim.range.clone()].contains(['.', '/']) => {
            Some(check_length(project, page, claim, file, number))
        }
        _ => None,
    };
    match (length, check_slide(checker, page, claim, file, number)) {
        (Some(length), Some(slid)) if length.is_false() => Some(length.replaced_by(slid.successor)),
        (length, slid) => slid.or(length),
    }
}

fn check_length(project: &Project, page: &Page, claim: &Claim, cited: &str, number: usize) -> Fact {
    let at_home = places::check_at_home(project, page, cited, claim.setting);
    let cited = at_home.as_ref().and_then(Fact::path).unwrap_or(cited);
    let file = places::check(Some(project), cited, claim.setting);
    let (Some(path), Verdict::Holds) = (file.path(), file.verdict) else {
        return Fact::unverifiable("its file is not there to be read");
    };
    let is_ambiguous = !project.has_file(cited) && project.ending_with(cited).nth(1).is_some();
    let length = match project.text_of(path) {
        Some(text) if !is_ambiguous => text.lines().count(),
        _ => return Fact::unverifiable("its file is not known beyond doubt"),
    };
    if number <= length {
        return Fact::holds_at(path);
    }
    // A file that never had this line is not the one that the note means.
    let is_long_enough = |blob| project.version(blob).is_some_and(|old| old.matches('\n').count() + 1 >= number);
    let mut changes = project.history.changes_to(path).take(MOST_VERSIONS);
    let proof = Proof::at(path).and_saying(format!("is past the end: {path} has {}", count(length, "line")));
    match changes.find(|change| change.old.is_some_and(is_long_enough)) {
        Some(change) => Fact::proven_by(change.commit, Verdict::Contradicted, proof),
        None if path == cited && path.contains('/') => Fact::new(Verdict::Contradicted, proof),
        None => Fact::unverifiable("may mean another file of that name"),
    }
}

/// The symbols of the project in the claim's sentence, nearest first.
fn names_beside<'a>(checker: &Checker, page: &'a Page, claim: &Claim) -> Vec<&'a str> {
    let Some(mut sentence) = markdown::covering(page.sentences(), claim.range.start).cloned() else {
        return Vec::new();
    };
    // "Use `f()`. It is at line 12."
    sentence.start = sentence.start.min(crate::text::line_around(&page.text, claim.range.start).start);
    let words = pattern!(r"([A-Za-z_][A-Za-z0-9_]{3,})(\.[a-z]{1,4}\b|/)?").captures_iter(&page.text[sentence.clone()]);
    let names = words.filter(|groups| groups.get(2).is_none()).filter_map(|groups| groups.get(1));
    let distance = |name: &regex::Match| {
        let (start, end) = (sentence.start + name.start(), sentence.start + name.end());
        // A number more often follows its name.
        claim.range.start.saturating_sub(end) + 2 * start.saturating_sub(claim.range.end)
    };
    let is_marked = |name: &regex::Match| {
        page.outline().is_literal(sentence.start + name.start()) || pattern!("_|[a-z][A-Z]").is_match(name.as_str())
    };
    let mut near: Vec<_> = names
        .filter(|name| is_marked(name) && !checker.mentions().of(&Name::in_code(name.as_str())).is_empty())
        .collect();
    near.retain(|name| distance(name) <= REACH);
    near.sort_by_key(distance);
    near.iter().map(regex::Match::as_str).collect()
}

/// The cited file, or else that of the nearest symbol.
fn file_of(checker: &Checker, page: &Page, cited: Option<&str>, names: &[&str]) -> Option<String> {
    let project = checker.project?;
    if let Some(file) = cited.and_then(|cited| places::file_named(project, page, cited)) {
        return Some(file);
    }
    let [home] = checker.mentions().candidates(&Name::in_code(names.first()?))[..] else { return None };
    let home = &*home.path;
    cited.is_none_or(|cited| home.ends_with(cited)).then(|| home.to_string())
}

/// Where the line is now, if that is far from where the note says.
fn check_slide(checker: &Checker, page: &Page, claim: &Claim, cited: Option<&str>, number: usize) -> Option<Fact> {
    let project = checker.project?;
    let names = names_beside(checker, page, claim);
    let file = &file_of(checker, page, cited, &names)?;
    let blob = checker.earlier(page, claim, file)?;
    let (old, today) = (project.code_of(file, Some(blob))?, project.code(file)?);
    let name = names.into_iter().find(|name| old.has(name));
    let is_tied_to_file = sentence::at(page, claim.range.start).contains(paths::name(file))
        || page.text[claim.range.clone()].starts_with(':');
    let is_near =
        |code: &Code, slack| name.is_some_and(|name| code.lines_with(name).any(|at| at.abs_diff(number) <= slack));
    if (name.is_none() && !is_tied_to_file) || is_near(&today, SLACK) {
        return None;
    }
    let defined_at = |code: &Code| Some(code.block_of(name?)?.line);
    let was_right = is_near(&old, NEAR);
    let was_definition = defined_at(&old).is_some_and(|at| at.abs_diff(number) <= NEAR || (!was_right && at > number));
    let place_in = |code: &Code| if was_definition { defined_at(code) } else { place_of_text(&old, number, code) };
    let is_far = |place: &usize| place.abs_diff(number) > SLACK;
    let new = place_in(&today).filter(is_far)?;
    let commit = project.first_to_differ(file, blob, |code| place_in(code).as_ref().is_none_or(is_far))?;
    let what = if was_definition { name? } else { "that line" };
    let proof = Proof::at(file).and_saying(format!("has slid: {what} is now at line {new} of {file}"));
    // The end of a range is not known.
    let is_range = pattern!(r"^ ?(?:[-–,/+]|and|to) ?L?[0-9]").is_match(&page.text[claim.part.end..]);
    Some(Fact::changed(commit, Drift::Plain, proof).replaced_by((was_right && !is_range).then(|| new.to_string())))
}

/// Where a line of `old` stands in `new`, by the first line from there on that each has exactly once.
fn place_of_text(old: &Code, line: usize, new: &Code) -> Option<usize> {
    let only_place = |code: &Code, text: &str| match Vec::from_iter(code.lines_equal_to(text).take(2))[..] {
        [only] => Some(only),
        _ => None,
    };
    (0..4).find_map(|further: usize| {
        let text = Some(old.line(line.checked_add(further)?)?.trim()).filter(|text| text.len() > 8)?;
        only_place(old, text)?;
        only_place(new, text)?.checked_sub(further)
    })
}
