//! The version of a dependency or a runtime: "We use React 18", "Node is pinned to 22.11.0", or a list of the stack.

use super::{Finder, Kind, silent};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Setting, Verdict, Word};
use crate::project::definitions::Code;
use crate::project::manifests::{self, Stated, is_lock, stated_in};
use crate::store::Page;
use crate::text::{Cue, markdown, pattern};

pub static KIND: Kind =
    Kind { name: "version", labels: &[MENTION], finders: &[Finder::Page(find)], check_in_page, ..Kind::PLAIN };

/// A claim's value is the version, with this after it for a floor.
const OR_LATER: char = '+';

/// These change the language with their second number.
const RUNTIMES: [&str; 2] = ["python", "ruby"];

/// A guess is a version that the sentence does not call the project's own.
fn find(page: &Page) -> Vec<Claim> {
    let body = page.body();
    // Most notes name no number, which is quicker to see than the pattern.
    if !body.as_bytes().windows(2).any(|pair| pair[1].is_ascii_digit() && b" @v=".contains(&pair[0])) {
        return Vec::new();
    }
    let statement = pattern!(concat!(
        r"([A-Za-z@][A-Za-z0-9_./-]+)[*`]*( is pinned (?:to|at)| version(?: is)?)?[ @][*`]*(>= ?|≥ ?)?v?",
        r"([0-9]+(?:\.[0-9]+)*)(\+| or (?:later|newer|higher|above)| and (?:up|later|above))?( or |/[0-9]|[A-Za-z%-])?",
    ));
    let claim = |groups: regex::Captures| {
        let (name, number) = groups.get(1).zip(groups.get(4)).filter(|_| groups.get(6).is_none())?;
        let in_page = |offset: usize| page.body_start + offset;
        let word = Word::at(page, in_page(name.start())..in_page(number.end()), Setting::Prose);
        let may_be_name = name.as_str().contains(char::is_uppercase)
            || number.as_str().contains('.')
            || word.before().ends_with(['`', '*']);
        let lead = word.before()[crate::text::line_around(&page.text, word.start).start..]
            .to_lowercase()
            .replace(['*', '`'], "");
        let is_ours = groups.get(2).is_some() || Cue::OursBefore.is_in(&lead) || is_in_stack(page, word.start, &lead);
        let is_sample = markdown::covering(&page.outline().fences, word.start).is_some();
        if is_sample || !(is_ours || may_be_name) || (is_ours && Cue::NotOursNow.is_in(&word.halves().0)) {
            return None;
        }
        let floor = groups.get(3).or(groups.get(5)).map(|_| OR_LATER);
        let claim = word
            .claim(&KIND, name.as_str().to_lowercase().trim_end_matches(".js"))
            .guessed(!is_ours || !Cue::OursBefore.is_in(&lead) && groups.get(2).is_none());
        let label = if is_ours { KIND.name } else { MENTION };
        Some(
            claim
                .saying(String::from_iter(number.as_str().chars().chain(floor)))
                .correcting(in_page(number.start())..in_page(number.end()))
                .labelled(label),
        )
    };
    statement.captures_iter(body).filter_map(claim).collect()
}

/// The label of a version that is only mentioned.
const MENTION: &str = "version-mention";

fn is_in_stack(page: &Page, offset: usize, lead: &str) -> bool {
    let heading = page.outline().headings_over(offset).into_iter().next();
    let is_listed = markdown::is_list_item(lead) || lead.starts_with('|');
    Cue::Stack.is_in(lead)
        || (is_listed && heading.is_some_and(|heading| Cue::Stack.is_in(&page.text[heading].to_lowercase())))
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let Some(project) = checker.project else { return Some(Ruling::unverifiable("cannot be checked cheaply")) };
    // A lock file also lists what other packages need, so it speaks only of what a manifest names.
    if claim.is_guess && !project.depends_on(&claim.key, checker.memo) {
        return Some(silent());
    }
    let Some(manifests) = manifests::all(project) else {
        return Some(Ruling::unverifiable("may be in a manifest that cannot be read"));
    };
    let files = Vec::from_iter(manifests.iter().map(|(path, _)| path.as_str()));
    let ruling = checker.recall((page, claim), &files, (), || check(checker, page, claim, manifests));
    Some(ruling.unwrap_or_else(|| Ruling::unverifiable("is in no manifest of the project")))
}

/// `None` where no manifest states it.
fn check(checker: &Checker, page: &Page, claim: &Claim, manifests: &[(String, String)]) -> Option<Ruling> {
    let project = checker.project?;
    let (is_floor, text) = (claim.value.ends_with(OR_LATER), &page.text[claim.range.clone()]);
    let stated = |path: &str, text: &str| {
        let stated = checker.memo.recall(("stated", path, text, &claim.key), || stated_in(path, text, &claim.key));
        stated.filter(|stated| stated.is_floor == is_floor)
    };
    let answers = manifests.iter().filter_map(|(path, text)| Some((path, stated(path, text)?)));
    let answers: Vec<(&String, Stated)> = answers.collect();
    let mut claimed = manifests::numbers(claim.value.trim_end_matches(OR_LATER));
    // A library's whole version in an instruction file was copied from a manifest, and ages with each routine update.
    let is_copied = page.loading.is_some() && matches!(claimed[..], [(2..), _, _]) && !RUNTIMES.contains(&&*claim.key);
    // Patch releases come and go without anyone being misled, unless the note speaks of a pin.
    claimed.truncate(if text.contains("pinned") { 3 } else { 2 - usize::from(is_copied) });
    let agrees = |stated: &Stated| claimed.iter().zip(&stated.numbers[..stated.fixed]).all(|(one, other)| one == other);
    let (path, first) = answers.iter().max_by_key(|(path, stated)| (stated.fixed, !is_lock(path)))?;
    if answers.iter().all(|(_, stated)| agrees(stated)) {
        return Some(Ruling::holds_at(path));
    }
    let differs = |stated: &Stated| {
        stated.numbers.first() != first.numbers.first() || (agrees(stated) && stated.fixed >= claimed.len())
    };
    if answers.iter().any(|(_, stated)| differs(stated) || (agrees(stated) && agrees(first))) {
        return Some(Ruling::unverifiable("has more than one answer in the project"));
    }
    let spelled = |numbers: &[u64]| numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".");
    let proof = Proof::at(path).and_saying(format!("is out of date: {path} says {}", spelled(&first.numbers)));
    let once_agreed = |path: &str, code: &Code| {
        stated(path, &code.text).is_some_and(|old| claimed.iter().zip(&old.numbers).all(|(one, other)| one == other))
    };
    let mut own = answers.iter().filter(|(path, _)| !is_lock(path));
    let commit = own.find_map(|(path, _)| project.last_to_end(path, |code| once_agreed(path, code)));
    let successor = first.numbers.get(..claim.value.split('.').count()).map(spelled);
    Some(match commit {
        Some(commit) if claim.label == MENTION => {
            let was_so = |(path, _): &(&String, Stated)| {
                checker
                    .earlier(page, claim.range.start, path)
                    .and_then(|then| project.code_of(path, Some(then)))
                    .is_some_and(|code| once_agreed(path, &code))
            };
            if answers.iter().any(was_so) { Ruling::changed(Drift::Likely, commit, proof) } else { silent() }
        }
        Some(commit) => Ruling::by(Verdict::Contradicted, commit, proof).replaced_by(successor),
        None if claim.is_guess => silent(),
        None => Ruling::new(Verdict::Contradicted, proof).replaced_by(successor),
    })
}
