//! "We use React 18": the version of a dependency or a runtime, said of the present.

use super::{Check, Finder, Kind};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::project::manifests::{self, Stated};
use crate::store::Page;
use crate::text::{pattern, words};

pub static KIND: Kind =
    Kind { name: "version", finders: &[Finder::Page(find)], check: Check::Each(check), ..Kind::PLAIN };

/// Words that make the rest of a sentence a condition, or someone else's.
const NOT_OURS_NOW: &str =
    "if once when unless until after before whether suppose their separate other another vendor upstream old legacy";

fn find(page: &Page) -> Vec<Claim> {
    let body = page.body();
    // Most notes name no number, which is quicker to see than the pattern.
    if !body.as_bytes().windows(2).any(|pair| pair[1].is_ascii_digit() && b" @v".contains(&pair[0])) {
        return Vec::new();
    }
    let statement = pattern!(concat!(
        r"(?i-u:\b(?:we|project|app|repo|codebase|frontend|backend|site|service|it)(?: currently| now| still)?",
        r"(?: uses?| runs?(?: on)?|(?: is| are|'re)(?: currently| now| still)? (?:using|on|built (?:on",
        r"|with)|pinned (?:to|on))))",
        r" [*`]*(([A-Za-z@][A-Za-z0-9_./-]*)[*`]*[ @]v?([0-9]+(?:\.[0-9]+)*))(\+| or | and (?:up|later|above))?",
    ));
    let is_ours_now = |groups: &regex::Captures| {
        let before = &body[..groups.get_match().start()];
        let sentence =
            before.rsplit_once(". ").map_or(before, |(_, last)| last).rsplit('\n').next().unwrap_or_default();
        !sentence.trim_end().replace('’', "'").ends_with("'s")
            && !words::all(sentence).iter().any(|word| NOT_OURS_NOW.split(' ').any(|cue| cue == word))
    };
    let claim = |groups: regex::Captures| {
        let range = groups.get(1).filter(|_| groups.get(4).is_none() && is_ours_now(&groups))?.range();
        let word = Word::at(page, page.body_start + range.start..page.body_start + range.end, Setting::Prose);
        Some(word.claim(&KIND, &groups[2].to_lowercase()).saying(&groups[3]))
    };
    statement.captures_iter(body).filter_map(claim).collect()
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    let Some(project) = checker.project else { return Ruling::unverifiable("cannot be checked cheaply") };
    let Some(answers) = manifests::versions_of(project, claim.key.trim_end_matches(".js")) else {
        return Ruling::unverifiable("may be in a manifest that cannot be read");
    };
    // Patch releases come and go without anyone being misled.
    let claimed: Vec<u64> = manifests::numbers(&claim.value).into_iter().take(2).collect();
    let agrees = |stated: &Stated| claimed.iter().zip(&stated.numbers[..stated.fixed]).all(|(one, other)| one == other);
    let Some((path, first)) = answers.first() else { return Ruling::unverifiable("is in no manifest of the project") };
    if answers.iter().all(|(_, stated)| agrees(stated)) {
        return Ruling::holds_at(path);
    }
    if answers.iter().any(|(_, stated)| agrees(stated) || stated.numbers.first() != first.numbers.first()) {
        return Ruling::unverifiable("has more than one answer in the project");
    }
    let actual = first.numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".");
    Ruling::new(Verdict::Contradicted, Proof::at(path).and_saying(format!("is out of date: {path} says {actual}")))
}
