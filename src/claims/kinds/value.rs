//! The value of a constant or a setting: `MAX_TRIES = 3`, "`ttl` is 15", "3 tries (`MAX_TRIES`)", or a row of a table.

use std::ops::Range;
use std::sync::Arc;

use super::literal::{agreement, number, respelled};
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting, Value};
use crate::claims::fact::{Drift, Fact, Proof, Verdict};
use crate::claims::sentence;
use crate::claims::word::Word;
use crate::project::source;
use crate::project::{Code, Name};
use crate::store::{Page, Statement};
use crate::text::secrets;
use crate::text::{Cue, paths, pattern};

/// A name in more files than this is no one setting.
const MOST_FILES: usize = 40;

/// The name stands in backticks, alone or with its value.
pub fn find_in_code(span: Word) -> Vec<Claim> {
    let name = pattern!(
        r"^(?:(?:export |pub )?(?:const|let|var|static) )?(?:[A-Za-z_]+(?:\.|::))*([A-Za-z_][A-Za-z0-9_]{2,})"
    );
    let name = name.captures(span.text).and_then(|groups| groups.get(1));
    Vec::from_iter(name.and_then(|name| after_name(span.narrowed(name.as_str()))))
}

pub fn find_in_statement(statement: &Statement, claims: &[Claim]) -> Vec<Claim> {
    let in_prose = claims.iter().filter(|claim| claim.name().is_some() && claim.setting == Setting::Prose);
    let names = in_prose.map(|name| Word::at(statement.page, name.range.clone(), Setting::Prose));
    let mut found: Vec<Claim> =
        names.filter(|word| !word.text.contains(['.', '(', '-'])).filter_map(after_name).collect();
    found.extend(in_row(statement));
    found.extend(before_name(statement));
    found
}

/// Where the literal lies that starts at an offset. A sum, a range or a choice is no one value.
fn literal_at(page: &Page, start: usize) -> Option<Range<usize>> {
    let line = page.text[start..].split('\n').next()?;
    let literal = pattern!(
        r#"^(-?[0-9]+(?:[_,][0-9]{3})*(?:\.[0-9]+)?|"[^"`]+"|'[^'`]+'|[Tt]rue|[Ff]alse)(?:[`*);|]|[.,]? |[.,]?$|[a-z%]{1,3}\b)"#
    );
    let length = literal.captures(line)?.get(1)?.end();
    let goes_on = pattern!(r"^`? *(?:[*+/×–<>→-]+ *`?[0-9A-Z(]|(?:or|to|and) `?[0-9])").is_match(&line[length..]);
    (!goes_on).then_some(start..start + length)
}

fn claim_of(whole: Word, name: &str, part: Range<usize>, is_plain: bool) -> Claim {
    let value = Value { name: Name::in_code(name), literal: whole.page.text[part.clone()].to_string(), is_plain };
    whole.claim(About::Value(value)).correcting(part).guessed(true)
}

fn after_name(name: Word) -> Option<Claim> {
    let gap = Cue::ValueAfter.pattern().find(name.after())?.end();
    let part = literal_at(name.page, name.range().end + gap)?;
    let whole = Word::at(name.page, name.start..part.end, name.setting);
    let is_order = Cue::Assigning.is_in(&whole.around().before);
    (!is_order).then(|| claim_of(whole, name.text, part, true))
}

/// A cell that has only a name, and a later one under a heading such as "Value" or "Default".
fn in_row(statement: &Statement) -> Option<Claim> {
    let cells = statement.cells();
    let only_name = pattern!(r"^[ *]*`(?:[A-Za-z_]+(?:\.|::))*([A-Za-z_][A-Za-z0-9_]{2,})`[ *]*$");
    let name = cells.iter().find_map(|cell| Some(cell.start + only_name.captures(cell.text)?.get(1)?.start()))?;
    let value = cells.iter().find(|cell| cell.start > name && Cue::ValueHeader.is_in(&cell.header.to_lowercase()))?;
    let start = value.start + value.text.len() - value.text.trim_start_matches([' ', '`', '*']).len();
    let part = literal_at(statement.page, start)?;
    let whole = Word::at(statement.page, name..part.end, Setting::Code);
    Some(claim_of(whole, whole.text.split('`').next()?, part, false))
}

/// "A charge is tried 3 times (`MAX_TRIES`)."
fn before_name(statement: &Statement) -> Option<Claim> {
    if !statement.text().contains(" (`") {
        return None;
    }
    let pattern = pattern!(r"(?:^|[ *])([0-9][0-9_,.]*\**(?: ?[A-Za-z%]+){0,2}\** \(`([A-Za-z_][A-Za-z0-9_]{2,})`\))");
    let groups = pattern.captures(statement.text())?;
    let whole = Word::at(statement.page, statement.in_page(groups.get(1)?.range()), Setting::Code);
    if statement.page.outline().is_literal(whole.start) {
        return None;
    }
    Some(claim_of(whole, &groups[2], literal_at(statement.page, whole.start)?, false))
}

/// A file that gives the name a value.
struct Assigner<'a> {
    path: &'a str,
    code: Arc<Code>,
}

fn assigners<'a>(checker: &Checker<'a>, name: &Name, sentence: &str) -> Option<Vec<Assigner<'a>>> {
    let project = checker.project?;
    let files = Some(checker.mentions().files_with(name)).filter(|files| files.len() <= MOST_FILES)?;
    let read = |path| Some(Assigner { path, code: project.code(path)? });
    let mut assigners: Vec<Assigner> =
        files.into_iter().filter_map(read).filter(|file| !file.code.values_of(&name.text).is_empty()).collect();
    let mut prefer = |is_wanted: &dyn Fn(&str) -> bool| {
        if assigners.iter().any(|file| is_wanted(file.path)) {
            assigners.retain(|file| is_wanted(file.path));
        }
    };
    // A test's own value is no answer, but the settings of a test environment are one.
    prefer(&|path| !source::is_test(path) || path.ends_with("ml"));
    prefer(&|path| sentence.contains(paths::name(path)));
    Some(assigners)
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, value: &Value) -> Option<Fact> {
    let project = checker.project?;
    let name = value.name.text.as_str();
    let sentence = sentence::at(page, claim.range.start);
    let files = assigners(checker, &value.name, sentence)?;
    let has_unit = pattern!(r"^[`*]* ?[A-Za-z%]").is_match(&page.text[claim.part.end..]);
    let factor_in = |code: &Code| {
        code.values_of(name).into_iter().flatten().find_map(|actual| agreement(&value.literal, actual, has_unit))
    };
    if let Some(file) = files.iter().find(|file| factor_in(&file.code).is_some()) {
        return Some(Fact::holds_at(file.path));
    }

    let values: Vec<Option<&str>> = files.iter().flat_map(|file| file.code.values_of(name)).collect();
    let is_only =
        |first: &&str| values.iter().all(|other| other.is_some_and(|other| agreement(first, other, false).is_some()));
    let only_value = values.first()?.filter(is_only);
    let says = |path: &str, value: &str| {
        Proof::at(path).and_saying(format!("is out of date: {path} has {}", secrets::mask(value)))
    };
    for Assigner { path, code } in &files {
        let Some(commit) = project.commit_that_ended(path, |old| factor_in(old).is_some()) else { continue };
        let Some(actual) = only_value else {
            return Some(Fact::changed(
                commit,
                Drift::Plain,
                says(path, code.values_of(name).first()?.unwrap_or("a computed value")),
            ));
        };
        let factor = factor_in(&*project.code_of(path, project.history.change_to(path, commit)?.old)?)?;
        let fact = Fact::proven_by(commit, Verdict::Contradicted, says(path, actual));
        return Some(fact.replaced_by(respelled(&value.literal, actual, factor)));
    }

    // The project never agreed, so only a constant's one definition is beyond doubt.
    let ([Assigner { path, .. }], [Some(actual)]) = (&files[..], &values[..]) else { return None };
    let is_comparable = value.is_plain && !has_unit && number(actual).is_some() && number(&value.literal).is_some();
    let is_sure = is_comparable
        && project.limit.is_none()
        && !name.contains(char::is_lowercase)
        && !paths::name(path).contains("env")
        && !Cue::Change.is_in(&sentence.to_lowercase())
        && checker.homes_of(&value.name) == [*path];
    is_sure.then(|| {
        Fact::new(Verdict::Contradicted, says(path, actual)).replaced_by(respelled(&value.literal, actual, 1.0))
    })
}
