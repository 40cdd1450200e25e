//! Whether a cited definition has changed since the sentence was written, and in a way that bears on the sentence.

use foldhash::HashSet;

use super::kinds::{name, quote, value};
use super::wording::plain;
use super::{Checked, Checker, Claim, Drift, Proof, Ruling, Setting, Verdict};
use crate::project::definitions::{Code, tokens};
use crate::store::Page;
use crate::text::words::Bag;
use crate::text::{Cue, markdown, pattern};

/// In a definition this short, whatever is taken out bears on what is said of it.
const MOST_TOKENS_OF_ONE_IDEA: usize = 30;

/// A longer one does many things, and a sentence about it is a summary that outlives a rewrite.
const MOST_TOKENS_OF_ONE_STEP: usize = 120;

const MOST_TOKENS_OF_ONE_FUNCTION: usize = 300;

/// How far after a name its sentence still speaks of it, in bytes.
const REACH: usize = 100;

/// A name in a longer list is only listed.
const MOST_NAMES_IN_SENTENCE: usize = 3;

pub fn definition(checker: &Checker, page: &Page, claim: &Claim, ruling: &Ruling) -> Option<Ruling> {
    if !claim.is(&name::KIND) || ruling.verdict != Verdict::Holds {
        return None;
    }
    let [path] = checker.mentions.homes_of(&claim.key)[..] else { return None };
    if !checker.project?.has_changed(path) {
        return None;
    }
    let drifted = checker.recall((page, claim), &[path], (), || drift_in(checker, page, claim, path))?;
    Some(if drifted.drift == Drift::Slight { Ruling { drift: Drift::Slight, ..ruling.clone() } } else { drifted })
}

fn drift_in(checker: &Checker, page: &Page, claim: &Claim, path: &str) -> Option<Ruling> {
    let (project, name) = (checker.project?, claim.key.as_str());
    let blob = checker.earlier(page, claim.range.start, path)?;
    let (old, file) = (project.code_of(path, Some(blob))?, project.code(path)?);
    let (then, now) = (old.text_of(&old.definition_of(name)?), file.text_of(&file.definition_of(name)?));
    let (then, now) = (then != now).then(|| (tokens(then), tokens(now))).filter(|(then, now)| then != now)?;
    let sentence =
        markdown::covering(page.sentences(), claim.range.start).map_or("", |range| &page.text[range.clone()]);
    let drift = bearing(sentence, name, &then, &now, &file);
    // A name without backticks is most often only mentioned.
    if drift == Drift::Slight || claim.setting == Setting::Prose {
        return Some(Ruling { drift: Drift::Slight, ..Ruling::holds_at(path) });
    }
    let differs = |code: &Code| code.definition_of(name).is_none_or(|body| code.tokens_of(&body) != then);
    let commit = project.first_to(path, blob, differs)?;
    let proof = Proof::at(path).and_saying(format!("has changed in {path} since this was written"));
    Some(Ruling::changed(drift, commit, proof))
}

/// `file` is the definition's file today.
fn bearing(sentence: &str, name: &str, then: &[&str], now: &[&str], file: &Code) -> Drift {
    let is_number = |token: &&str| token.starts_with(|first: char| first.is_ascii_digit());
    let (lead, said) = sentence.split_once(name).unwrap_or_default();
    // Plain words and paths meet those of a long definition by chance.
    let code = pattern!(r"`[^`]+`|[A-Za-z0-9]*(?:_|[a-z][A-Z]|[0-9]{2})[A-Za-z0-9_.]*").find_iter(sentence);
    let near = code.filter(|code| {
        (lead.len()..lead.len() + name.len() + REACH).contains(&code.end()) && !code.as_str().contains('/')
    });
    // Of a long definition, such as a class, a sentence is undone only by the loss of the member that it names.
    let near = near.filter(|code| then.len() <= MOST_TOKENS_OF_ONE_FUNCTION || code.range().contains(&lead.len()));
    let cited: HashSet<&str> = near.flat_map(|code| tokens(code.as_str())).filter(|token| *token != name).collect();
    let may_matter = |token: &&str| then.len() <= MOST_TOKENS_OF_ONE_STEP || cited.contains(token);
    let then_set: HashSet<&str> = then.iter().copied().filter(may_matter).collect();
    let lost = Vec::from_iter(then_set.iter().copied().filter(|token| !now.contains(token)));
    // What a long definition has lost may only have moved to a helper beside it.
    let is_lost = |token: &&str| then.len() <= MOST_TOKENS_OF_ONE_IDEA || !file.has(token);
    let is_cited = |token: &&str| (token.len() > 3 || (is_number(token) && token.len() > 1)) && cited.contains(token);
    let words = plain(sentence);
    let is_subject = Bag::of(&plain(lead)).len() <= 1 && Bag::of(said).len() >= 2;
    let is_alone = sentence.matches('`').count() <= 2 * MOST_NAMES_IN_SENTENCE;
    let is_short = then.len() <= MOST_TOKENS_OF_ONE_IDEA && is_alone;
    // A type or a constant is described by its name, which a change leaves true.
    let is_function = then.iter().skip_while(|token| **token != name).take(4).any(|token| *token == "(");
    let is_described = is_function && is_subject && is_alone;
    let is_rewritten = then.len() <= MOST_TOKENS_OF_ONE_STEP && lost.len() * 2 > then_set.len();
    // "Only", "never" and "all" are undone by what is added, too.
    let is_widened = Cue::Absolute.is_in(&words);
    if lost.iter().any(|token| is_cited(token) && is_lost(token))
        || (is_short && lost.iter().any(is_number) && Cue::Quantity.is_in(&words))
    {
        Drift::Plain
    } else if is_described && (is_rewritten || (is_short && (!lost.is_empty() || is_widened))) {
        Drift::Likely
    } else {
        Drift::Slight
    }
}

/// A statement about a name speaks for it.
pub fn leave_to_statements(claims: &mut [Checked]) {
    if !claims.iter().any(Checked::has_changed) {
        return;
    }
    let statements = claims.iter().filter(|checked| checked.claim.is(&value::KIND) || checked.claim.is(&quote::KIND));
    let stated: Vec<_> = statements.map(|checked| checked.claim.range.clone()).collect();
    let is_within = |checked: &&mut Checked| stated.iter().any(|range| range.contains(&checked.claim.range.start));
    for checked in claims.iter_mut().filter(|checked| checked.claim.is(&name::KIND)).filter(is_within) {
        checked.ruling.drift = checked.ruling.drift.min(Drift::Slight);
    }
}
