//! A line of a file, as in `src/cart.rs:186` or "`cart.rs`, line 186". The path's own claim speaks if the file is gone.

use super::{Finder, Kind, file_before, path, silent};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Setting, Verdict, Word};
use crate::project::Project;
use crate::project::definitions::Code;
use crate::store::Page;
use crate::text::{count, markdown, paths, pattern};

pub static KIND: Kind = Kind { name: "line", finders: &[Finder::Beside(find_in_words)], check_in_page, ..Kind::PLAIN };

/// A reader finds what has slid by a few lines.
const SLACK: usize = 8;

/// How far from its line number a name may stand, in bytes.
const REACH: usize = 50;

/// The number in `:12`, `:12-20` or `#L12`.
pub(super) fn number_in(suffix: &str) -> Option<usize> {
    let place = suffix.trim_start_matches([':', '#', 'L', '~']);
    place.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// The key is the file that was named last, and is empty where only a symbol was.
fn find_in_words(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    if !pattern!("ines? [0-9]").is_match(&page.text) && !["~", "(:", "`:"].iter().any(|sign| page.text.contains(sign)) {
        return Vec::new();
    }
    let numbered = pattern!(
        r"(?:\b[Ll]ines? ~?|[(`]~?:|\.[a-z]{1,4}`? ~)([0-9]{2,6})\b( lines| LOC|[%.][0-9]?[0-9]| ?[a-zA-Z]{1,2}\b)?"
    );
    let read = |groups: regex::Captures| {
        let number = groups
            .get(1)
            .filter(|_| groups.get(2).is_none_or(|unit| [" of", " in", " is"].contains(&unit.as_str())))?;
        let start = groups.get_match().start()
            + groups[0].find(['l', 'L', '~', ':']).filter(|_| !groups[0].starts_with('.')).or(groups[0].find('~'))?;
        let file = file_before(page, claims, number.start()).map_or("", |file| &file.key);
        let word = Word::at(page, start..number.end(), Setting::Prose);
        let is_shown = markdown::covering(&page.outline().fences, start).is_none();
        is_shown.then(|| word.claim(&KIND, file).saying(number.as_str()).correcting(number.range()).guessed(true))
    };
    numbered.captures_iter(&page.text).filter_map(read).collect()
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let is_with_path = page.text[claim.range.clone()].contains(['.', '/']);
    let at_home = checker.project.and_then(|project| path::check_at_home(project, page, &claim.key, claim.setting));
    let key = at_home.and_then(|file| file.proof.path.clone()).unwrap_or_else(|| claim.key.clone());
    let ruling = if is_with_path { check_length(checker, &Claim { key, ..claim.clone() }) } else { silent() };
    let slid = checker.project.and_then(|project| slid(checker, project, page, claim));
    Some(match slid {
        Some(slid) if !ruling.verdict.is_false() => slid,
        Some(slid) => Ruling { successor: slid.successor, ..ruling },
        None => ruling,
    })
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
    let mut near: Vec<_> =
        names.filter(|name| is_marked(name) && !checker.mentions.of(name.as_str()).is_empty()).collect();
    near.retain(|name| distance(name) <= REACH);
    near.sort_by_key(distance);
    near.iter().map(regex::Match::as_str).collect()
}

/// Where the line is now, if that is far from where the note says.
fn slid(checker: &Checker, project: &Project, page: &Page, claim: &Claim) -> Option<Ruling> {
    let names = names_beside(checker, page, claim);
    let home =
        || Some(checker.mentions.homes_of(names.first()?)).filter(|homes| homes.len() == 1)?.pop().map(String::from);
    let file = if claim.key.is_empty() {
        home()
    } else {
        path::file_named(project, page, &claim.key).or_else(|| home().filter(|home| home.ends_with(&claim.key)))
    }?;
    checker.recall((page, claim), &[&file], &names, || slid_in(checker, page, claim, &file, &names))
}

fn slid_in(checker: &Checker, page: &Page, claim: &Claim, file: &str, names: &[&str]) -> Option<Ruling> {
    let (project, line) = (checker.project?, number_in(&claim.value)?);
    let blob = checker.earlier(page, claim.range.start, file)?;
    let (then, now) = (project.code_of(file, Some(blob))?, project.code(file)?);
    let name = names.iter().copied().find(|name| then.has(name));
    let sentence =
        markdown::covering(page.sentences(), claim.range.start).map_or("", |range| &page.text[range.clone()]);
    if name.is_none() && !sentence.contains(paths::name(file)) && !page.text[claim.range.clone()].starts_with(':') {
        return None;
    }
    let is_near =
        |code: &Code, slack| name.is_some_and(|name| code.lines_with(name).any(|at| at.abs_diff(line) <= slack));
    let defined_at = |code: &Code| Some(code.definition_of(name?)?.line);
    let was_definition = defined_at(&then).is_some_and(|at| at.abs_diff(line) <= 2 || !is_near(&then, 2) && at > line);
    let place_in = |code: &Code| if was_definition { defined_at(code) } else { place_of_text(&then, line, code) };
    let new = place_in(&now).filter(|new| new.abs_diff(line) > SLACK && !is_near(&now, SLACK))?;
    let commit = project.first_to(file, blob, |code| place_in(code).is_none_or(|at| at.abs_diff(line) > SLACK))?;
    let what = name.filter(|_| was_definition).unwrap_or("that line");
    let proof = Proof::at(file).and_saying(format!("has slid: {what} is now at line {new} of {file}"));
    // Only a name at that line shows that the number was right, and the end of a range is not known.
    let is_range = pattern!(r"^ ?(?:[-–,/+]|and|to) ?L?[0-9]").is_match(&page.text[claim.part.end..]);
    Some(
        Ruling::changed(Drift::Plain, commit, proof)
            .replaced_by((is_near(&then, 2) && !is_range).then(|| new.to_string())),
    )
}

/// Where a line of `then` stands in `now`, by the first line from there on that each has exactly once.
fn place_of_text(then: &Code, line: usize, now: &Code) -> Option<usize> {
    let only_place = |code: &Code, text: &str| {
        let mut places = code.lines_equal_to(text);
        places.next().filter(|_| places.next().is_none())
    };
    (0..4).find_map(|further: usize| {
        let text = Some(then.line(line + further)?.trim()).filter(|text| text.len() > 8)?;
        only_place(then, text).and(only_place(now, text)).and_then(|at: usize| at.checked_sub(further))
    })
}

fn check_length(checker: &Checker, claim: &Claim) -> Ruling {
    let (file, line) = (path::check(checker.project, &claim.key, claim.setting), number_in(&claim.value).unwrap_or(0));
    let (Some(project), Some(path), Verdict::Holds) = (checker.project, file.proof.path.as_deref(), file.verdict)
    else {
        return Ruling::unverifiable("its file is not there to be read");
    };
    let is_ambiguous = !project.has_file(&claim.key) && project.ending_with(&claim.key).nth(1).is_some();
    let measure = || project.text_of(path).map(|text| text.lines().count());
    let length = match checker.memo.recall(("length", project.state_of(path)), measure) {
        Some(length) if !is_ambiguous => length,
        _ => return Ruling::unverifiable("its file is not known beyond doubt"),
    };
    if line <= length {
        return Ruling::holds_at(path);
    }
    // A file that never had this line is not the one that the note means.
    let is_long_enough = |blob| project.version(blob).is_some_and(|old| old.matches('\n').count() + 1 >= line);
    let mut changes = project.past().changes_to(path).take(200);
    let proof = Proof::at(path).and_saying(format!("is past the end: {path} has {}", count(length, "line")));
    match changes.find(|change| change.old.is_some_and(is_long_enough)) {
        Some(change) => Ruling::by(Verdict::Contradicted, change.commit, proof),
        None if path == claim.key && path.contains('/') => Ruling::new(Verdict::Contradicted, proof),
        None => Ruling::unverifiable("may mean another file of that name"),
    }
}
