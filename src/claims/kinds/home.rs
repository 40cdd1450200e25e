//! Where a symbol is defined: `a.ts::f`, "`f()` in `a.ts`", or a row of a table.

use std::ops::Range;

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Home, Setting};
use crate::claims::fact::{Drift, Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::claims::{places, sentence};
use crate::git::Id;
use crate::project::{Code, Mention, Name, Project};
use crate::store::{Page, Statement};
use crate::text::file_kind::is_file_name;
use crate::text::{Cue, paths, pattern};

/// More words between a symbol and a file say something else of them, in bytes.
const LONGEST_GAP: usize = 100;

/// Symbols that stand in a list, such as "`a`, `b` and `c`". Most lists have one.
struct Symbols {
    each: Vec<Symbol>,
    range: Range<usize>,
}

struct Symbol {
    name: Name,
    range: Range<usize>,
    /// A word such as `init`, which counts only where it is said to be defined.
    is_plain_word: bool,
}

pub fn find(statement: &Statement, claims: &[Claim]) -> Vec<Claim> {
    let page = statement.page;
    let is_file = |claim: &&Claim| claim.setting != Setting::Fence && claim.path().is_some_and(is_file_name);
    let files: Vec<&Claim> = claims.iter().filter(is_file).collect();
    let mut found = Vec::new();
    if files.is_empty() {
        return found;
    }
    for symbols in lists_in(statement, claims) {
        let next = files.partition_point(|file| file.range.start < symbols.range.end);
        let neighbours = files.get(next).into_iter().chain(next.checked_sub(1).map(|before| &files[before]));
        for file in neighbours {
            let Some(says_defined) = relation(statement, &symbols, file, files.len()) else { continue };
            let is_shared = symbols.each.len() > 1;
            for symbol in symbols.each.iter().filter(|symbol| says_defined || !symbol.is_plain_word) {
                let both = symbol.range.start.min(file.range.start)..symbol.range.end.max(file.range.end);
                let home =
                    Home { symbol: symbol.name.clone(), file: file.about.thing().to_string(), says_defined, is_shared };
                let word = Word::at(page, if is_shared { symbol.range.clone() } else { both }, Setting::Code);
                found.push(word.claim(About::Home(home)).correcting(file.range.clone()).guessed(true));
            }
            break;
        }
    }
    found
}

fn lists_in(statement: &Statement, claims: &[Claim]) -> Vec<Symbols> {
    let text = &statement.page.text;
    let named = claims.iter().filter(|claim| claim.setting != Setting::Fence).filter_map(|claim| {
        let name = claim.name().filter(|name| name.is_identifier())?.clone();
        Some(Symbol { name, range: claim.range.clone(), is_plain_word: false })
    });
    let plain = pattern!(r"`([a-z_][a-z0-9]{2,})`").captures_iter(statement.text()).filter_map(|groups| {
        let word = groups.get(1)?;
        let range = statement.span.start + word.start()..statement.span.start + word.end();
        let is_claimed = claims.iter().any(|claim| claim.range == range);
        (!is_claimed).then(|| Symbol { name: Name::in_code(word.as_str()), range, is_plain_word: true })
    });
    let mut symbols: Vec<Symbol> = named.chain(plain).collect();
    symbols.sort_by_key(|symbol| symbol.range.start);
    let mut lists: Vec<Symbols> = Vec::new();
    for symbol in symbols {
        let joins = |gap: &str| pattern!(r"^(?:\([^()]*\))?`(?:, |,? (?:and|&) | ?/ ?)`$").is_match(gap);
        match lists.last_mut() {
            Some(list) if text.get(list.range.end..symbol.range.start).is_some_and(joins) => {
                list.range.end = symbol.range.end;
                list.each.push(symbol);
            }
            _ => lists.push(Symbols { range: symbol.range.clone(), each: vec![symbol] }),
        }
    }
    lists
}

/// Whether the statement says that the file defines the symbols; `None` where it does not call the file their home.
fn relation(statement: &Statement, symbols: &Symbols, file: &Claim, files: usize) -> Option<bool> {
    let text = &statement.page.text;
    let is_file_first = file.range.start < symbols.range.start;
    let gap = text.get(symbols.range.end.min(file.range.end)..symbols.range.start.max(file.range.start))?;
    if statement.is_row() && gap.contains('|') {
        let (file_cell, symbol_cell) = (statement.cell_at(file.range.start)?, statement.cell_at(symbols.range.start)?);
        let is_all_of_cell = symbol_cell.text.trim_matches([' ', '`', '*', '(', ')']).len() <= symbols.range.len();
        let header = file_cell.header.to_lowercase();
        let is_home = files == 1 && is_all_of_cell && Cue::HomeHeader.is_in(&header);
        return is_home.then(|| Cue::Defining.is_in(&header));
    }
    let is_home = match is_file_first {
        _ if gap.len() > LONGEST_GAP => false,
        true => Cue::HomeBefore.is_in(gap),
        false => Cue::HomeAfter.is_in(&gap.replace('\n', " ")),
    };
    // "`LIMIT` in `a.py` is set to 3".
    let is_given_value = || !is_file_first && Cue::SetThere.is_in(&text[file.range.end..]);
    is_home.then(|| Cue::Defining.is_in(gap) || is_given_value())
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, home: &Home) -> Option<Fact> {
    let project = checker.project?;
    let symbol = home.symbol.text.as_str();
    let file = places::file_named(project, page, &home.file)?;
    // A header goes on declaring what has moved out of it.
    let says_declared = sentence::at(page, claim.range.start).contains("declar");
    let is_header = paths::extension(&file).is_some_and(|ending| ["h", "hh", "hpp", "hxx"].contains(&ending));
    if says_declared && is_header && project.code(&file)?.has(symbol) {
        return None;
    }
    if !has_left(checker, project, home, &file)? {
        return None;
    }
    let homes = checker.homes_of(&home.symbol);
    if homes.is_empty() && !home.says_defined {
        return None;
    }
    // A file that never defined it may be meant as a caller.
    let commit = project.commit_that_ended(&file, |code| code.defines(symbol))?;
    let Some(new_home) = new_home(project, &homes, symbol, commit) else {
        let proof = Proof::at(&file).and_saying(format!("is out of date: {file} no longer defines it"));
        return match homes.len() {
            _ if home.says_defined => Some(Fact::proven_by(commit, Verdict::Gone, proof)),
            1 => Some(Fact::changed(commit, Drift::Likely, proof)),
            _ => None,
        };
    };
    let proof = Proof::at(&file).and_saying(format!("has moved: {symbol} is now defined in {new_home}"));
    // A note that gives only the end of a path keeps doing so. A line number belongs to the old file.
    let short = file.strip_suffix(&home.file).and_then(|start| new_home.strip_prefix(start)).unwrap_or(new_home);
    let has_line = pattern!(r"^`?(?::|#L| ~| lines? )[0-9]").is_match(&page.text[claim.part.end..]);
    let may_correct = !has_line && !home.is_shared && !paths::is_absolute(&home.file);
    Some(Fact::moved(commit, new_home, proof).replaced_by(may_correct.then(|| short.to_string())))
}

/// Whether the symbol has left the file, and not the project: that is for its own claim to say.
fn has_left(checker: &Checker, project: &Project, home: &Home, file: &str) -> Option<bool> {
    let mentions = checker.mentions();
    let is_gone = mentions.place_of(&home.symbol).is_none() && checker.answers.removals.of(&home.symbol).is_some();
    // A key that left one `package.json` for another has not moved to the code that reads it.
    let is_in_namesake = |mention: &Mention| *mention.path != *file && paths::ends_with(&mention.path, &home.file);
    let looks_defined = |mention: &Mention| *mention.path == *file && mention.looks_like_definition();
    if is_gone || mentions.of(&home.symbol).iter().any(|mention| looks_defined(mention) || is_in_namesake(mention)) {
        return Some(false);
    }
    let code = project.code(file)?;
    let symbol = &home.symbol.text;
    Some((home.says_defined || !is_passed_on(&code, symbol)) && code.surely_does_not_define(symbol))
}

/// The one file that came to define the symbol. A namesake that was there all along is no new home.
fn new_home<'a>(project: &Project, homes: &[&'a str], symbol: &str, commit: Id) -> Option<&'a str> {
    let mut candidates = homes.to_vec();
    if candidates.len() > 1 {
        candidates.retain(|home| project.history.change_to(home, commit).is_some());
    }
    let [home] = candidates[..] else { return None };
    let before = *project.history.commit(commit)?.parents.first()?;
    (!project.code_at(before, home).is_some_and(|code| code.defines(symbol))).then_some(home)
}

/// Whether the file still offers the name in some way, as a re-export does, and does not merely import it.
fn is_passed_on(code: &Code, symbol: &str) -> bool {
    let imports = |line: &str| pattern!(r"^\s*(?:import|use|from)\b|require\(").is_match(line);
    let exports =
        |line: &str| pattern!(r"^\s*(?:export|pub(?:\([a-z]+\))? use|module\.exports|__all__)\b").is_match(line);
    let lines: Vec<&str> = code.lines_with(symbol).filter_map(|line| code.line(line)).collect();
    let passes_all = pattern!(r"(?m)^\s*(?:export \* from|pub use .*\*;|from \S+ import \*)").is_match(&code.text);
    let is_called = |line: &&str| !imports(line) && line.contains(&format!("{symbol}("));
    let is_only_used = lines.is_empty() || (lines.iter().any(|line| imports(line)) && lines.iter().any(is_called));
    passes_all || lines.iter().any(|line| exports(line) && !line.contains('(')) || !is_only_used
}
