//! Where a symbol is defined: `a.ts::f`, or "`f()` in `a.ts`".

use super::{Finder, Kind, name, path, silent};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Setting, Word};
use crate::project::Mention;
use crate::project::definitions::Code;
use crate::store::Page;
use crate::text::{Cue, paths, pattern};

pub static KIND: Kind =
    Kind { name: "home", finders: &[Finder::Beside(find)], check_in_page, is_anchor: |_| false, ..Kind::PLAIN };

/// The key is the symbol, and the value its file.
fn find(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    let is_file = |claim: &Claim| claim.is(&path::KIND) && path::is_file_name(&claim.key);
    let known =
        claims.iter().filter(|claim| (is_file(claim) || claim.is(&name::KIND)) && claim.setting != Setting::Fence);
    let pair = |(first, second): (&Claim, &Claim)| {
        let gap =
            page.text.get(first.range.end..second.range.start).filter(|gap| gap.len() < 50 && !gap.contains('\n'))?;
        let (symbol, file) = match (is_file(first), is_file(second)) {
            (false, true) if Cue::HomeAfter.is_in(gap) => (first, second),
            (true, false) if Cue::HomeBefore.is_in(gap) => (second, first),
            _ => return None,
        };
        let word = Word::at(page, first.range.start..second.range.end, Setting::Code);
        Some(word.claim(&KIND, &symbol.key).saying(&file.key).correcting(file.range.clone()).guessed(true))
    };
    known.clone().zip(known.skip(1)).filter_map(pair).collect()
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    Some(moved(checker, page, claim).unwrap_or_else(silent))
}

fn moved(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (project, symbol) = (checker.project?, claim.key.as_str());
    if checker.mentions.definers_of(symbol).iter().any(|mention| *mention.path == claim.value) {
        return None;
    }
    let (file, homes) = (path::file_named(project, page, &claim.value)?, checker.mentions.homes_of(symbol));
    if homes.is_empty() || homes.contains(&file.as_str()) || is_passed_on(&*project.code(&file)?, symbol) {
        return None;
    }
    // A key that left one `package.json` for another has not moved to the code that reads it.
    let is_in_namesake = |mention: &Mention| *mention.path != file && paths::ends_with(&mention.path, &claim.value);
    if checker.mentions.of(symbol).iter().any(is_in_namesake) {
        return None;
    }
    // A file that never defined it may be meant as a caller.
    let commit = project.last_to_end(&file, |code| !code.definitions_of(symbol).is_empty())?;
    let came_then = |home: &&str| project.past().changes_to(home).any(|change| change.commit == commit);
    let home = match homes[..] {
        [only] => only,
        _ => homes
            .iter()
            .copied()
            .find(came_then)
            .filter(|_| homes.iter().filter(|home| came_then(home)).count() == 1)?,
    };
    // A namesake that was there all along is no new home.
    let before = project.commit_of(Some(&commit.to_string()))?.parents.first().copied()?;
    if project.code_of(home, project.id_at(before, home)).is_some_and(|code| !code.definitions_of(symbol).is_empty()) {
        return Some(Ruling::changed(
            Drift::Likely,
            commit,
            Proof::at(&file).and_saying(format!("is out of date: {file} no longer defines it")),
        ));
    }
    let proof = Proof::at(&file).and_saying(format!("has moved: {symbol} is now defined in {home}"));
    // A note that gives only the end of a path keeps doing so. A line number belongs to the old file.
    let short = file.strip_suffix(&claim.value).and_then(|start| home.strip_prefix(start)).unwrap_or(home);
    let has_line = pattern!(r"^`?(?::|#L| ~| lines? )[0-9]").is_match(&page.text[claim.part.end..]);
    let new = (!has_line && !paths::is_absolute(&claim.value)).then(|| short.to_string());
    Some(Ruling::moved(commit, home, proof).replaced_by(new))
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
