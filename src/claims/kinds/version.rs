//! The version of a dependency or a runtime: "We use React 18", "Node is pinned to 22.11.0", or a list of the stack.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting, Version};
use crate::claims::fact::{Drift, Fact, Proof, Verdict};
use crate::claims::sentence;
use crate::claims::word::Word;
use crate::git::Id;
use crate::project::config::canonical_name;
use crate::project::manifests::{self, OWN, Stated, is_lock};
use crate::store::Page;
use crate::text::{Cue, markdown, paths, pattern};

/// These change the language with their second number.
const RUNTIMES: [&str; 2] = ["python", "ruby"];

pub fn find(page: &Page) -> Vec<Claim> {
    let body = page.body();
    // Most notes name no number, which is quicker to see than the pattern.
    if !body.as_bytes().windows(2).any(|pair| pair[1].is_ascii_digit() && b" @v=\xa0".contains(&pair[0])) {
        return Vec::new();
    }
    let statement = pattern!(concat!(
        r"((?:Spring )?[A-Za-z@][A-Za-z0-9_./-]+(?: CSS)?)[*`]*((?: toolchain)? is pinned (?:to|at)| (?:[Vv]ersion|toolchain)(?: is)?)?(?: is)?[*:]*",
        r"(?: *\| *|[ @\x{a0}])[*`]*(>= ?|≥ ?)?v?",
        r"([0-9]+(?:\.[0-9]+)*)(\+|\sor\s(?:later|newer|higher|above)|\sand\s(?:up|later|above))?( or |/[0-9]|[A-Za-z%-])?",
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
            .replace(['*', '`'], "")
            .replace('\u{a0}', " ");
        // The dot of ".NET".
        let lead = lead.strip_suffix('.').unwrap_or(&lead);
        let is_msrv = name.as_str() == "MSRV";
        let is_minimum = match is_msrv {
            true => Cue::SentenceStart.is_in(lead),
            false => groups.get(2).is_some() && Cue::MinimumBefore.is_in(lead),
        };
        let is_in_row = groups[0].contains('|');
        if is_in_row && !is_in_column_of_versions(page, in_page(number.start())) {
            return None;
        }
        let is_required = Cue::OursAfter.is_in(&body[groups.get(0)?.end()..]) && Cue::SentenceStart.is_in(lead);
        let is_supported = groups.get(5).is_some() && lead.ends_with(" supports ") && page.loading.is_some();
        let is_said_to_be_ours =
            is_supported || groups.get(2).is_some() || is_minimum || is_required || Cue::OursBefore.is_in(lead);
        // What runs in production or in CI need not be what a manifest has.
        let is_ours = (is_said_to_be_ours || is_in_row || is_in_stack(page, word.start, lead))
            && !Cue::OtherEnvironment.is_in(&sentence::at(page, word.start).to_lowercase());
        if !page.is_prose_at(word.start)
            || !(is_ours || may_be_name)
            || (is_ours && Cue::NotOursNow.is_in(&word.around().before))
        {
            return None;
        }
        let version = Version {
            package: canonical_name(name.as_str().trim_end_matches(".js").trim_end_matches(".JS")),
            number: number.as_str().to_string(),
            is_floor: is_msrv || is_minimum || groups.get(3).is_some() || groups.get(5).is_some(),
            is_ours,
        };
        // A list of the stack has other things than packages too.
        let is_guess = !is_ours || (!Cue::OursBefore.is_in(lead) && groups.get(2).is_none());
        Some(
            word.claim(About::Version(version))
                .correcting(in_page(number.start())..in_page(number.end()))
                .guessed(is_guess),
        )
    };
    statement.captures_iter(body).filter_map(claim).collect()
}

/// "Current version: 2.3.0". A skill or a command has a version of its own.
pub fn find_own(page: &Page) -> Vec<Claim> {
    if !page.text.contains("ersion") || page.loading.is_some_and(|loading| loading.is_procedure) {
        return Vec::new();
    }
    let claim = |groups: regex::Captures| {
        let number = groups.iter().skip(1).flatten().next()?;
        // Any document may be at its own version 1.0.0.
        let may_be_documents = number.as_str().ends_with(".0.0") && !groups[0].to_lowercase().contains("current");
        if may_be_documents || !page.is_prose_at(number.start()) {
            return None;
        }
        let version = Version { package: OWN.into(), number: number.as_str().into(), is_floor: false, is_ours: true };
        Some(Word::at(page, number.range(), Setting::Prose).claim(About::Version(version)).guessed(true))
    };
    Cue::OwnVersion.pattern().captures_iter(&page.text).filter_map(claim).collect()
}

fn is_in_column_of_versions(page: &Page, offset: usize) -> bool {
    let row = page.statements().find(|statement| statement.span.contains(&offset));
    let header = row.as_ref().and_then(|row| row.cell_at(offset)).map(|cell| cell.header);
    header.is_some_and(|header| header.trim_matches([' ', '*']).eq_ignore_ascii_case("version"))
}

fn is_in_stack(page: &Page, offset: usize, lead: &str) -> bool {
    let heading = page.outline().headings_over(offset).into_iter().next();
    let is_listed = markdown::is_list_item(lead) || lead.starts_with('|');
    Cue::Stack.is_in(lead)
        || (is_listed && heading.is_some_and(|heading| Cue::Stack.is_in(&page.text[heading].to_lowercase())))
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, version: &Version) -> Option<Fact> {
    let project = checker.project?;
    // A lock file also lists what other packages need, so it speaks only of what a manifest names.
    if claim.is_guess && !project.depends_on(&version.package) {
        return None;
    }
    let Some(requirements) = project.requirements_for(&version.package) else {
        return Some(Fact::unverifiable("may be in a manifest that cannot be read"));
    };
    let mut answers = Vec::from_iter(requirements.iter().filter(|answer| answer.stated.is_floor == version.is_floor));
    if version.package == OWN {
        answers.retain(|answer| paths::folder(&answer.path) == page.own_folder());
    }
    let Some(best) = answers.iter().max_by_key(|answer| (answer.stated.fixed, !is_lock(&answer.path))) else {
        return Some(Fact::unverifiable("is in no manifest of the project"));
    };
    let claimed = numbers_that_matter(page, claim, version);
    let agrees = |stated: &Stated| claimed.iter().zip(&stated.numbers[..stated.fixed]).all(|(one, other)| one == other);
    if answers.iter().all(|answer| agrees(&answer.stated)) {
        return Some(Fact::holds_at(&best.path));
    }
    let differs_from_best = |stated: &Stated| {
        stated.numbers.first() != best.stated.numbers.first()
            || (agrees(stated) && (stated.fixed >= claimed.len() || agrees(&best.stated)))
    };
    if answers.iter().any(|answer| differs_from_best(&answer.stated)) {
        return Some(Fact::unverifiable("has more than one answer in the project"));
    }

    let spelled = |numbers: &[u64]| numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".");
    let proof = Proof::at(&best.path).and_saying(format!(
        "is out of date: {} says {}",
        best.path,
        spelled(&best.stated.numbers)
    ));
    let successor = best.stated.numbers.get(..version.number.split('.').count()).map(spelled);
    let once_agreed = |path: &str, blob: Id| {
        project.stated_in(path, Some(blob), &version.package).iter().any(|old| {
            old.is_floor == version.is_floor && claimed.iter().zip(&old.numbers).all(|(one, other)| one == other)
        })
    };
    let mut own = answers.iter().map(|answer| &answer.path).filter(|path| !is_lock(path));
    let Some(commit) = own.find_map(|path| project.commit_that_ended_blob(path, |blob| once_agreed(path, blob))) else {
        return (!claim.is_guess).then(|| Fact::new(Verdict::Contradicted, proof).replaced_by(successor));
    };
    let agreed_when_written = || {
        let agreed = |path: &str| checker.earlier(page, claim, path).is_some_and(|blob| once_agreed(path, blob));
        answers.iter().any(|answer| agreed(&answer.path))
    };
    if !version.is_ours {
        return agreed_when_written().then(|| Fact::changed(commit, Drift::Likely, proof));
    }
    (version.package != OWN || agreed_when_written())
        .then(|| Fact::proven_by(commit, Verdict::Contradicted, proof).replaced_by(successor))
}

/// Patch releases come and go without anyone being misled, unless the note speaks of a pin.
fn numbers_that_matter(page: &Page, claim: &Claim, version: &Version) -> Vec<u64> {
    let mut numbers = manifests::numbers(&version.number);
    // A library's whole version in an instruction file was copied from a manifest, and ages with each routine update.
    let is_copied = page.loading.is_some()
        && matches!(numbers[..], [(2..), _, _])
        && !RUNTIMES.contains(&&*version.package)
        && version.package != OWN;
    if !page.text[claim.range.clone()].contains("pinned") {
        numbers.truncate(if is_copied { 1 } else { 2 });
    }
    numbers
}
