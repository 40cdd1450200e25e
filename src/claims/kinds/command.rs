//! A command in backticks: a program on PATH, and the tasks and other entries that it names. It is never run.

use crate::claims::claim::{About, Claim, Configured, Part};
use crate::claims::fact::Fact;
use crate::claims::word::Word;
use crate::project::config::{self, Call, Row};
use crate::text::{paths, pattern};

/// Words that start another program, as in `uv run nox`.
const STARTERS: &str = "sudo time npx bunx uvx pipx uv poetry pdm bundle run exec python python3 -m corepack";

pub fn find(span: Word) -> Vec<Claim> {
    span.split(|character| "&;|".contains(character)).flat_map(read).collect()
}

fn read(command: Word) -> Vec<Claim> {
    let words = command.text.split_whitespace().skip_while(|word| *word == "$" || word.contains('='));
    let is_end = |word: &&str| *word == "--" || word.starts_with(['#', '>', '(']);
    let words = Vec::from_iter(words.take_while(|word| !is_end(word)).map(|word| command.narrowed(word)));
    let [program, _, ..] = words[..] else { return Vec::new() };
    let starters = words.iter().take_while(|word| is_among(STARTERS, word.text)).count();
    let mut claims = Vec::new();
    for start in 0..=starters {
        for row in config::rows() {
            claims.extend(row.calls.iter().find_map(|call| named_by(row, call, &words[start..])).unwrap_or_default());
        }
    }
    if is_name(program.text) && claims.iter().all(|claim| claim.range.start != program.start) {
        claims.push(program.claim(About::Program(program.text.to_string())).guessed(true));
    }
    claims
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
        && word.chars().all(|character| character.is_alphanumeric() || "-_:".contains(character))
}

fn opens_quote(word: Word) -> bool {
    word.text.starts_with(['"', '\'']) && !word.text.ends_with(['"', '\''])
}

/// The words of a command after its program.
#[derive(Default)]
struct Arguments<'a> {
    plain: Vec<Word<'a>>,
    /// The values of the options that name entries.
    named: Vec<Word<'a>>,
    part: Option<Part>,
    /// An option that the row does not know may have taken the next word as its value.
    has_other_option: bool,
}

impl<'a> Arguments<'a> {
    fn of(call: &Call, words: &[Word<'a>]) -> Self {
        let mut arguments = Self::default();
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            let (option, attached) = match word.text.split_once('=') {
                Some((option, value)) => (option, Some(word.narrowed(value))),
                // `-Pslow` is `-P slow`.
                None => match word.text.split_at_checked(2) {
                    Some((option, value)) if is_among(&call.options, option) && !value.is_empty() => {
                        (option, Some(word.narrowed(value)))
                    }
                    _ => (word.text, None),
                },
            };
            // `--features "zip gzip"` is one list.
            let opens_list = is_among(&call.options, option) && words.clone().next().is_some_and(opens_quote);
            if opens_list {
                let length = words.clone().position(|word| word.text.ends_with(['"', '\''])).map_or(1, |last| last + 1);
                let names =
                    words.by_ref().take(length).flat_map(|word| word.split(|character| "\"',".contains(character)));
                arguments.named.extend(names);
                continue;
            }
            let mut value =
                || attached.or_else(|| words.next()).map(|word| word.narrowed(word.text.trim_matches(['"', '\''])));
            if is_among(&call.options, option) {
                arguments.named.extend(value().into_iter().flat_map(|list| list.split(|character| character == ',')));
            } else if is_among(&call.folder_options, option) {
                arguments.part = value().map(|folder| Part::Path(folder.text.to_string()));
            } else if is_among(&call.package_options, option) {
                arguments.part = value().map(|package| Part::Package(package.text.to_string()));
            } else if option.starts_with('-') {
                arguments.has_other_option = true;
            } else if attached.is_none() {
                arguments.plain.push(word);
            }
        }
        arguments
    }
}

/// `None` where the command is no such call.
fn named_by(row: &'static Row, call: &Call, words: &[Word]) -> Option<Vec<Claim>> {
    let (program, rest) = words.split_first()?;
    let is_one_of = |choices: &str, word: &str| choices.split('|').any(|choice| choice == word);
    let runs_it =
        |command: &&String| is_one_of(command.split(' ').next().unwrap_or_default(), paths::name(program.text));
    if !call.commands.iter().any(|command| runs_it(&command)) {
        return None;
    }
    let arguments = Arguments::of(call, rest);
    let after_verbs = call.commands.iter().filter(runs_it).find_map(|command| {
        let verbs = Vec::from_iter(command.split(' ').skip(1));
        let (given, after) = arguments.plain.split_at_checked(verbs.len())?;
        verbs.iter().zip(given).all(|(verb, word)| is_one_of(verb, word.text)).then_some(after)
    })?;
    let is_other = |word: &Word| is_among(&call.unless, word.text.split('=').next().unwrap_or_default());
    if rest.iter().filter(|word| word.text.starts_with('-')).chain(after_verbs.first()).any(is_other) {
        return None;
    }
    let names = if call.is_program {
        std::slice::from_ref(program)
    } else if !call.options.is_empty() {
        &arguments.named
    } else if call.is_list {
        after_verbs
    } else {
        after_verbs.get(..1)?
    };
    let form = call.argument.as_ref().map_or(pattern!(r"^([@A-Za-z0-9][A-Za-z0-9_:./-]*)$"), |form| form.get());
    let mut claims = Vec::new();
    for (number, word) in names.iter().enumerate() {
        let Some(list) = form.captures(word.text).and_then(|groups| groups.get(1)) else { continue };
        for name in word.narrowed(list.as_str()).split(|character| character == ',') {
            let entry = Configured { row, name: name.text.to_string(), part: arguments.part.clone() };
            let is_first_task = number == 0 && row.is_of_tasks() && call.options.is_empty();
            let is_sure = is_first_task && row.is_complete && is_name(name.text) && !arguments.has_other_option;
            let claim = name.claim(About::Configured(entry)).guessed(!is_sure);
            let start = if is_first_task { program.start } else { name.start };
            claims.extend((!row.is_built_in(name.text)).then_some(Claim { range: start..name.range().end, ..claim }));
        }
    }
    Some(claims)
}

pub fn check_program(program: &str) -> Fact {
    let file_name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    match std::env::split_paths(&path).any(|folder| folder.join(&file_name).is_file()) {
        true => Fact::holds("is on PATH"),
        false => Fact::unverifiable("is not on PATH here"),
    }
}
