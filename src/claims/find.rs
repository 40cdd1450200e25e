//! Cuts a page into words and statements, and offers each to every kind of claim.

use std::ops::Range;

use super::claim::{About, Claim, Setting};
use super::kinds::{
    absence, alias, command, configured, count, deadline, git_ref, home, import, lack, line, link, name, path, quote,
    scope, size, skill, status, subcommand, ticket, tool, url, value, version,
};
use super::word::Word;
use super::{mark_syntax, tree};
use crate::store::{Page, Statement};
use crate::text::markdown::covering;

/// More claims than any real note has; the rest of a generated monster is not checked.
pub const MOST_CLAIMS: usize = 20_000;
const LONGEST_WORD: usize = 1024;
const SHELLS: [&str; 7] = ["bash", "sh", "shell", "zsh", "fish", "console", "powershell"];

/// Gets a word, and returns whether it has taken it. A word goes to the first that does.
type WordFinder = fn(Word, &mut Vec<Claim>) -> bool;

/// For each word that is not plain lower case, and each in backticks.
const IN_WORD: [WordFinder; 5] = [url::find, git_ref::find, skill::find, ticket::find, alias::find];

/// For a word that none of those took, cut at each `=`.
const IN_PART: [WordFinder; 2] = [path::find, name::find];

/// For the whole text of each pair of backticks.
const IN_CODE: [fn(Word) -> Vec<Claim>; 6] =
    [command::find, subcommand::find, link::find_memory, path::find_with_spaces, value::find_in_code, quote::find];

const IN_PAGE: [fn(&Page) -> Vec<Claim>; 11] = [
    link::find,
    import::find,
    import::find_kiro,
    scope::find,
    version::find,
    version::find_own,
    tool::find,
    configured::find,
    count::find,
    lack::find,
    deadline::find,
];

/// For what a page says of the files that it has named so far. It gets all claims, in order.
type PageReader = fn(&Page, &[Claim]) -> Vec<Claim>;
const AFTER_FILES: [PageReader; 2] = [line::find, size::find];

/// For what a statement says of the things in it. It gets the statement's own claims, in order.
type StatementReader = fn(&Statement, &[Claim]) -> Vec<Claim>;
const IN_STATEMENT: [StatementReader; 4] = [home::find, value::find_in_statement, absence::find, status::find];

/// The claims of a page's description and body, in order.
pub struct Found<'a> {
    pub page: &'a Page,
    pub claims: Vec<Claim>,
    /// The offset from which it was not read, because it has too many claims.
    pub unread_from: Option<usize>,
}

pub fn claims_in(page: &Page) -> Vec<Claim> {
    Found::in_page(page).claims
}

impl<'a> Found<'a> {
    pub fn in_page(page: &'a Page) -> Self {
        let mut found = Self::in_words(page);
        let claims = &mut found.claims;
        if page.loading.is_some() {
            add_commands_to_run(page, claims);
        }
        claims.extend(IN_PAGE.iter().flat_map(|find| find(page)));
        add_tree_entries(page, claims);
        let marks = mark_syntax::all(page);
        let is_shown = |claim: &Claim| {
            covering(&page.outline().comments, claim.range.start).is_none()
                && !marks.iter().any(|mark| mark.contains(&claim.range.start))
                && page.decodes_at(claim.range.start)
        };
        claims.retain(|claim| is_shown(claim) && !repeats_link(page, claim));
        claims.sort_by_key(|claim| claim.range.start);

        let mut said: Vec<Claim> = AFTER_FILES.iter().flat_map(|find| find(page, claims)).collect();
        for statement in page.statements() {
            let own = statement.among(claims, |claim| claim.range.start);
            said.extend(IN_STATEMENT.iter().flat_map(|find| find(&statement, own)));
        }
        claims.extend(said.into_iter().filter(is_shown));
        claims.sort_by_key(|claim| claim.range.start);
        found
    }

    fn in_words(page: &'a Page) -> Self {
        let mut found = Self { page, claims: Vec::new(), unread_from: None };
        for stretch in stretches(page) {
            let words = stretch.split(move |character| is_gap(character, stretch.setting));
            if stretch.setting == Setting::Code && found.claims.len() < MOST_CLAIMS {
                found.claims.extend(IN_CODE.iter().flat_map(|find| find(stretch)));
            }
            for word in words.filter(|word| may_claim(*word)) {
                if found.claims.len() >= MOST_CLAIMS {
                    return Self { unread_from: Some(word.start), ..found };
                }
                offer(word.trimmed(), &mut found.claims);
            }
        }
        found
    }
}

fn offer(word: Word, claims: &mut Vec<Claim>) {
    if !IN_WORD.iter().any(|find| find(word, claims)) {
        for part in word.split(|character| character == '=').map(Word::trimmed) {
            IN_PART.iter().any(|find| find(part, claims));
        }
    }
}

/// A drawn tree is no example, and its entries are paths from its root.
fn add_tree_entries(page: &Page, claims: &mut Vec<Claim>) {
    let entries = tree::entries(page);
    let ranges = Vec::from_iter(entries.iter().map(|entry| entry.word.range()));
    claims.retain(|claim| covering(&ranges, claim.range.start).is_none());
    claims.extend(entries.into_iter().map(|entry| entry.word.claim(About::TreeEntry(entry.path)).guessed(true)));
}

/// In an instruction file a shell fence is no example: the agent is to run its commands, on its paths.
fn add_commands_to_run(page: &Page, claims: &mut Vec<Claim>) {
    for fence in page.outline().fences.iter().map(|range| Word::at(page, range.clone(), Setting::Code)) {
        let language = fence.text.lines().next().unwrap_or_default().trim_matches(['`', '~', ' ']);
        if !SHELLS.contains(&language) && !language.is_empty() {
            continue;
        }
        for line in fence.split(|character| character == '\n').skip(1) {
            let command = line.narrowed(line.text.split('#').next().unwrap_or_default());
            // A fence that names no language may hold anything, so a line counts only if a known tool starts it.
            if language.is_empty() {
                let found = command::find(command).into_iter();
                claims.extend(
                    found.filter(|claim| matches!(claim.about, About::Configured(_))).map(|claim| claim.guessed(true)),
                );
                continue;
            }
            let is_given = |claim: &&mut Claim| claim.path().is_some() && command.range().contains(&claim.range.start);
            claims.iter_mut().filter(is_given).for_each(|claim| claim.setting = Setting::Code);
            claims.extend(command::find(command).into_iter().chain(subcommand::find(command)));
        }
    }
}

/// A link's target is a claim of its own, and so is a label that only repeats it.
fn repeats_link(page: &Page, claim: &Claim) -> bool {
    let thing = claim.about.thing();
    if !thing.contains('/') && page.text[claim.range.end..].trim_start_matches('`').starts_with("](mdc:") {
        return true;
    }
    match page.link_at(claim.range.start) {
        Some(link) if claim.setting != Setting::Link => {
            !link.label.contains(&claim.range.start)
                || link.is_wiki
                || (!thing.is_empty() && link.target.contains(thing))
        }
        _ => false,
    }
}

/// The description and the body, cut where code starts and ends.
fn stretches(page: &Page) -> Vec<Word<'_>> {
    let mut stretches = Vec::new();
    let mut add = |range: Range<usize>, setting| stretches.push(Word::at(page, range, setting));
    if let Some(description) = page.description_range() {
        let mut start = description.start;
        for (number, part) in page.text[description].split('`').enumerate() {
            add(start..start + part.len(), if number % 2 == 1 { Setting::Code } else { Setting::Prose });
            start += part.len() + 1;
        }
    }
    let code = page.outline().code.iter().map(|range| Word::at(page, range.clone(), Setting::Code));
    let fences = page.outline().fences.iter().map(|range| Word::at(page, range.clone(), Setting::Fence));
    let mut literal: Vec<Word> = code.chain(fences).collect();
    literal.sort_by_key(|span| span.start);
    let mut start = page.body_start;
    for span in literal {
        let ticks =
            if span.setting == Setting::Code { span.text.bytes().take_while(|byte| *byte == b'`').count() } else { 0 };
        let inner_start = span.start + ticks;
        add(start..span.start.max(start), Setting::Prose);
        add(inner_start..(span.range().end - ticks).max(inner_start), span.setting);
        start = span.range().end;
    }
    add(start..page.text.len(), Setting::Prose);
    stretches
}

fn is_gap(character: char, setting: Setting) -> bool {
    match character {
        ' ' | '\t' | '\n' | '"' | '\'' | '`' | ',' | ';' | '|' => true,
        _ if character.is_ascii() => false,
        // Chinese prose has no spaces around a path; in backticks any letter may be part of one.
        _ => setting == Setting::Prose || !character.is_alphanumeric(),
    }
}

/// Most words of prose are plain letters.
fn may_claim(word: Word) -> bool {
    let inner = &word.text.as_bytes()[1..word.text.len() - 1];
    let is_marked = word.text.starts_with(['/', '#', '@', '.']) || !inner.iter().all(u8::is_ascii_lowercase);
    word.text.len() <= LONGEST_WORD && (word.setting == Setting::Code || is_marked)
}
