//! The value of a constant or a setting: `MAX_TRIES = 3`, or "`ttl` is 15".

use super::{Finder, Kind, name, silent};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Setting, Verdict, Word};
use crate::project::definitions::Code;
use crate::project::source::{self, NameKind};
use crate::store::Page;
use crate::text::{Cue, markdown, paths, pattern};

pub static KIND: Kind = Kind {
    name: "value",
    finders: &[Finder::Code(find), Finder::Beside(find_in_prose)],
    names: |_| Some(NameKind::Symbol),
    check_in_page,
    is_anchor: |_| false,
    ..Kind::PLAIN
};

/// A name in more files than this is no one setting.
const MOST_FILES: usize = 40;

/// What turns one unit of time or size into another, or a share into percent.
const FACTORS: [f64; 11] = [1e3, 60.0, 6e4, 3600.0, 3.6e6, 86400.0, 8.64e7, 1024.0, 1_048_576.0, 1e6, 0.01];

/// The name stands in backticks, alone or with its value.
fn find(span: Word) -> Vec<Claim> {
    let name = pattern!(
        r"^(?:(?:export |pub )?(?:const|let|var|static) )?(?:[A-Za-z_]+(?:\.|::))*([A-Za-z_][A-Za-z0-9_]{2,})"
    );
    let name = name.captures(span.text).and_then(|groups| groups.get(1));
    Vec::from_iter(name.and_then(|name| read(span.narrowed(name.as_str()))))
}

fn find_in_prose(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    let names = claims.iter().filter(|claim| claim.is(&name::KIND) && claim.setting == Setting::Prose);
    let words = names.map(|name| Word::at(page, name.range.clone(), Setting::Prose));
    words.filter(|word| !word.text.contains(['.', '(', '-'])).filter_map(read).collect()
}

fn read(name: Word) -> Option<Claim> {
    let gap = Cue::ValueAfter.pattern().find(name.after())?.end();
    let after = &name.after()[..gap + name.after()[gap..].split('\n').next()?.len()];
    let literal = pattern!(
        r#"^(-?[0-9]+(?:[_,][0-9]{3})*(?:\.[0-9]+)?|"[^"`]+"|'[^'`]+'|[Tt]rue|[Ff]alse)(?:[`*);]|[.,]? |[.,]?$|[a-z%]{1,3}\b)"#
    );
    let value = literal.captures(&after[gap..])?.get(1)?;
    let start = name.start + name.text.len() + gap;
    let (part, rest) = (start..start + value.end(), &after[gap + value.end()..]);
    // A sum, a range or a choice is no one value.
    if pattern!(r"^`? *(?:[*+/×–<>→-]+ *`?[0-9A-Z(]|(?:or|to|and) `?[0-9])").is_match(rest) {
        return None;
    }
    let whole = Word::at(name.page, name.start..part.end, name.setting);
    let is_order = Cue::Assigning.is_in(&whole.halves().0);
    (!is_order).then(|| whole.claim(&KIND, name.text).saying(value.as_str()).correcting(part).guessed(true))
}

fn number(literal: &str) -> Option<f64> {
    let factor = |part: &str| {
        pattern!("^-?[0-9]+(?:\\.[0-9]+)?(?:e[0-9]+)?")
            .find(&part.replace(['_', ','], ""))?
            .as_str()
            .parse::<f64>()
            .ok()
    };
    literal
        .trim_matches(['"', '\''])
        .split(" * ")
        .map(factor)
        .product::<Option<f64>>()
        .filter(|_| literal.matches('.').count() < 2 && !literal.starts_with("0x"))
}

/// What the code's value is of the note's, where the two agree. `has_unit`: the note may count in another unit.
fn agreement(claimed: &str, actual: &str, has_unit: bool) -> Option<f64> {
    match number(claimed).zip(number(actual)) {
        Some((claimed, actual)) => {
            let mut factors = [1.0].into_iter().chain(FACTORS.into_iter().filter(|_| has_unit));
            factors.find(|factor| (claimed * factor - actual).abs() < 1e-9)
        }
        None => claimed.trim_matches(['"', '\'']).eq_ignore_ascii_case(actual.trim_matches(['"', '\''])).then_some(1.0),
    }
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (files, homes) = (checker.mentions.files_with(&claim.key), checker.mentions.homes_of(&claim.key));
    let recall = || checker.recall((page, claim), &files, homes, || check(checker, page, claim, &files));
    Some((files.len() <= MOST_FILES).then(recall).flatten().unwrap_or_else(silent))
}

fn check(checker: &Checker, page: &Page, claim: &Claim, files: &[&str]) -> Option<Ruling> {
    let (project, name) = (checker.project?, claim.key.as_str());
    let assigns = |path: &&&str| {
        let look = || project.code(path).is_some_and(|code| !code.values_of(name).is_empty());
        checker.memo.recall(("assigns", project.state_of(path), name), look)
    };
    let mut files = Vec::from_iter(files.iter().filter(assigns).filter_map(|path| Some((*path, project.code(path)?))));
    // A test's own value is no answer, but the settings of a test environment are one.
    let counts = |path: &str| !source::is_test(path) || path.ends_with("ml");
    if files.iter().any(|(path, _)| counts(path)) {
        files.retain(|(path, _)| counts(path));
    }
    let sentence =
        markdown::covering(page.sentences(), claim.range.start).map_or("", |range| &page.text[range.clone()]);
    if files.iter().any(|(path, _)| sentence.contains(paths::name(path))) {
        files.retain(|(path, _)| sentence.contains(paths::name(path)));
    }
    let has_unit = pattern!(r"^[`*]* ?[A-Za-z%]").is_match(&page.text[claim.part.end..]);
    let factor_in = |code: &Code| {
        code.values_of(name).into_iter().flatten().find_map(|actual| agreement(&claim.value, actual, has_unit))
    };
    if let Some((path, _)) = files.iter().find(|(_, code)| factor_in(code).is_some()) {
        return Some(Ruling::holds_at(path));
    }
    let values: Vec<Option<&str>> = files.iter().flat_map(|(_, code)| code.values_of(name)).collect();
    let only = values
        .first()
        .copied()?
        .filter(|first| values.iter().all(|other| other.is_some_and(|other| agreement(first, other, false).is_some())));
    let ended = files
        .iter()
        .find_map(|(path, code)| Some((*path, code, project.last_to_end(path, |old| factor_in(old).is_some())?)));
    let says = |path: &str, value: &str| {
        Proof::at(path).and_saying(format!("is out of date: {path} has {}", crate::text::secrets::mask(value)))
    };
    match (only, ended) {
        (Some(value), Some((path, _, commit))) => {
            let before = project.past().changes_to(path).find(|change| change.commit == commit)?.old;
            let factor = factor_in(&*project.code_of(path, before)?)?;
            Some(
                Ruling::by(Verdict::Contradicted, commit, says(path, value))
                    .replaced_by(respelled(claim, value, factor)),
            )
        }
        (None, Some((path, code, commit))) => Some(Ruling::changed(
            Drift::Plain,
            commit,
            says(path, code.values_of(name).first()?.unwrap_or("a computed value")),
        )),
        // The project never agreed, so only a constant's one definition is beyond doubt.
        (Some(value), None) => {
            let ([(path, _)], [_]) = (&files[..], &values[..]) else { return None };
            let is_constant = checker.mentions.homes_of(name) == [*path]
                && !name.contains(char::is_lowercase)
                && !paths::name(path).contains("env");
            let is_comparable = !has_unit && number(value).and(number(&claim.value)).is_some();
            let is_plain =
                is_constant && is_comparable && project.limit.is_none() && !Cue::Change.is_in(&sentence.to_lowercase());
            is_plain.then(|| {
                Ruling::new(Verdict::Contradicted, says(path, value)).replaced_by(respelled(claim, value, 1.0))
            })
        }
        (None, None) => None,
    }
}

/// The new value in the note's own unit and quotes.
fn respelled(claim: &Claim, value: &str, factor: f64) -> Option<String> {
    match (number(&claim.value), number(value)) {
        (Some(_), Some(_))
            if factor == 1.0
                && pattern!("^[0-9_.]+$").is_match(value)
                && claim.value.contains('_') == value.contains('_') =>
        {
            Some(value.into())
        }
        (Some(_), Some(new)) => {
            Some((new / factor).to_string()).filter(|new| new.len() < 12 && !claim.value.starts_with(['"', '\'']))
        }
        (None, None)
            if crate::text::secrets::mask(value) == value
                && pattern!(r#"^["']?[A-Za-z0-9_./:-]{1,40}["']?$"#).is_match(value) =>
        {
            let quote = claim.value.chars().take(1).filter(|first| !first.is_alphabetic()).collect::<String>();
            Some(format!("{quote}{}{quote}", value.trim_matches(['"', '\''])))
        }
        _ => None,
    }
}
