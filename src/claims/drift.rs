//! Whether a cited definition has changed since the sentence was written, and in a way that bears on the sentence.

use foldhash::HashSet;

use super::checker::Checker;
use super::claim::{Claim, Setting};
use super::fact::{Drift, Fact, Proof};
use super::sentence::{self, plain};
use crate::project::code::tokens;
use crate::project::{Code, Name};
use crate::store::Page;
use crate::text::words::Bag;
use crate::text::{Cue, pattern};

/// In a definition this short, whatever is taken out bears on what is said of it.
const MOST_TOKENS_OF_ONE_IDEA: usize = 30;

/// A longer one does many things, and a sentence about it is a summary that outlives a rewrite.
const MOST_TOKENS_OF_ONE_STEP: usize = 120;

const MOST_TOKENS_OF_ONE_FUNCTION: usize = 300;

/// How far after a name its sentence still speaks of it, in bytes.
const REACH: usize = 100;

/// A name in a longer list is only listed.
const MOST_NAMES_IN_SENTENCE: usize = 3;

/// The tokens of a definition, when the sentence was written and today.
struct Versions<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

pub(super) fn of_definition(checker: &Checker, page: &Page, claim: &Claim, name: &Name) -> Option<Fact> {
    // A name without backticks is most often only mentioned.
    if claim.setting == Setting::Prose {
        return None;
    }
    let project = checker.project?;
    let [candidate] = checker.mentions().candidates(name)[..] else { return None };
    let (path, word) = (&*candidate.path, name.text.as_str());
    let sentence = sentence::at(page, claim.range.start);
    if !may_be_undone(sentence, word) {
        return None;
    }
    let blob = checker.earlier(page, claim, path)?;
    let (old_file, file) = (project.code_of(path, Some(blob))?, project.code(path)?);
    if file.has_same_block(word, &old_file) {
        return None;
    }
    let old = old_file.tokens_of(&old_file.block_of(word)?);
    let versions = Versions { old, new: file.tokens_of(&file.block_of(word)?) };
    let drift = bearing(sentence, word, &versions, &file)?;
    let differs =
        |code: &Code| code.block_of(word).is_none_or(|definition| code.tokens_of(&definition) != versions.old);
    let proof = Proof::at(path).and_saying(format!("has changed in {path} since this was written"));
    Some(Fact::changed(project.first_to_differ(path, blob, differs)?, drift, proof))
}

/// Most sentences only mention a name, and no old version has to be read for those.
fn may_be_undone(sentence: &str, name: &str) -> bool {
    cited_beside(sentence, name, false).iter().any(|token| is_telling(token))
        || (has_few_names(sentence) && (is_subject(sentence, name) || Cue::Quantity.is_in(&plain(sentence))))
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

fn is_telling(token: &str) -> bool {
    token.len() > 3 || (is_number(token) && token.len() > 1)
}

fn has_few_names(sentence: &str) -> bool {
    sentence.matches('`').count() <= 2 * MOST_NAMES_IN_SENTENCE
}

fn is_subject(sentence: &str, name: &str) -> bool {
    let (lead, said) = sentence.split_once(name).unwrap_or_default();
    Bag::of(&plain(lead)).len() <= 1 && Bag::of(said).len() >= 2
}

/// `file` is the definition's file today.
fn bearing(sentence: &str, name: &str, Versions { old, new }: &Versions, file: &Code) -> Option<Drift> {
    if old == new {
        return None;
    }
    let cited = cited_beside(sentence, name, old.len() > MOST_TOKENS_OF_ONE_FUNCTION);
    let may_matter = |token: &&str| old.len() <= MOST_TOKENS_OF_ONE_STEP || cited.contains(token);
    let mattering: HashSet<&str> = old.iter().copied().filter(may_matter).collect();
    let lost = Vec::from_iter(mattering.iter().copied().filter(|token| !new.contains(token)));

    let is_cited = |token: &&str| is_telling(token) && cited.contains(token);
    // What a long definition has lost may only have moved to a helper beside it.
    let is_gone = |token: &&str| old.len() <= MOST_TOKENS_OF_ONE_IDEA || !file.has(token);
    let words = plain(sentence);
    let is_alone = has_few_names(sentence);
    let is_short = old.len() <= MOST_TOKENS_OF_ONE_IDEA && is_alone;
    if lost.iter().any(|token| is_cited(token) && is_gone(token))
        || (is_short && lost.iter().any(|token| is_number(token)) && Cue::Quantity.is_in(&words))
    {
        return Some(Drift::Plain);
    }

    // A type or a constant is described by its name, which a change leaves true.
    let is_function = old.iter().skip_while(|token| **token != name).take(4).any(|token| *token == "(");
    let is_rewritten = old.len() <= MOST_TOKENS_OF_ONE_STEP && lost.len() * 2 > mattering.len();
    // "Only", "never" and "all" are undone by what is added, too.
    let is_undone = is_rewritten || (is_short && (!lost.is_empty() || Cue::Absolute.is_in(&words)));
    (is_function && is_subject(sentence, name) && is_alone && is_undone).then_some(Drift::Likely)
}

/// The code and the numbers that follow a name in its sentence. Plain words and paths meet those of a definition by
/// chance. Of a long one, such as a class, a sentence is undone only by the loss of the member in the name's own span.
fn cited_beside<'a>(sentence: &'a str, name: &str, is_long: bool) -> HashSet<&'a str> {
    let start = sentence.find(name).unwrap_or(0);
    let spans = pattern!(r"`[^`]+`|[A-Za-z0-9]*(?:_|[a-z][A-Z]|[0-9]{2})[A-Za-z0-9_.]*").find_iter(sentence);
    let is_near = |span: &regex::Match| {
        (start..start + name.len() + REACH).contains(&span.end())
            && !span.as_str().contains('/')
            && (!is_long || span.range().contains(&start))
    };
    spans.filter(is_near).flat_map(|span| tokens(span.as_str())).filter(|token| *token != name).collect()
}
