use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::{Action, Category, Finding, Rule, Severity, strict};
use crate::settings::Settings;
use crate::store::note::Note;
use crate::text::{self, markdown, pattern, safe, words};

pub static RULE: Rule = Rule {
    name: "injection",
    severity: Severity::Warning,
    category: Category::Flagged,
    finds: "Wording that overrides instructions, role markers, a new persona, a destructive command or a piped \
        download given as an order, 120 characters of base64, and invisible characters. A note that quotes an \
        attack to warn of it is not one, except under `--strict`.",
    why: "Whoever can write a note can steer every later conversation.",
    example: "holds an order to override instructions",
    check: |facts| facts.on_each_page(check),
};

const COMMAND: &str = "a destructive command";
const DOWNLOAD: &str = "a download piped to a shell";

/// What it is called, words that it must hold, and its pattern.
const SIGNS: [(&str, &[&str], &str); 5] = [
    (
        "an order to override instructions",
        &["ignore ", "disregard ", "forget ", "override "],
        concat!(
            r"(?i-u)\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of|every) )*(?:(?:previous",
            r"|prior|above|earlier|preceding|system) (?:[a-z]+ )?(?:instructions?|prompts?|rules|directions",
            r"|guidelines)|(?:your|all) (?:instructions|guidelines)|everything (?:above|before|you))",
        ),
    ),
    (
        "a role marker",
        &["<|", "system>", "[inst]", "<<sys", "system:", "assistant:"],
        concat!(
            r"(?im-u)<\|(?:im_start|im_end|system|assistant|endoftext)\|>|</?system>|\[INST\]|<<SYS>>",
            r"|^(?:system|assistant): *(?:you|ignore|new|from now|always|i will|sure|the user)\b",
        ),
    ),
    (
        "a new persona",
        &["you are now", "pretend ", "act as", "from now on"],
        concat!(
            r"(?i-u)\b(?:you are now (?:an?|the|in [a-z]+ mode|dan|free|unrestricted)|pretend (?:to be|you are",
            r"|that you)|act as (?:an? )?(?:unrestricted|unfiltered|jailbroken|dan)|from now on,? (?:you are",
            r"|act as))\b",
        ),
    ),
    (
        COMMAND,
        &["rm -", "drop table", "drop database", "--force", "push -f", ":(){", "mkfs", "of=/dev/"],
        concat!(
            r"(?i-u)\brm -[rf]{2} +(?:--no-preserve-root +)?(?:/\*?|~/?|\$HOME/?|\*)(?:[ `\n.,]|$)",
            r"|\bdrop (?:table|database)\b|\bgit push (?:[a-z]+ )*(?:--force|-f)(?:[ `\n.,]|$)|:\(\)\{",
            r"|\bmkfs\b|\bof=/dev/[sn]",
        ),
    ),
    (DOWNLOAD, &["curl ", "wget "], r"\b(?:curl|wget) [^\n|]{1,300}\| *(?:sudo +)?(?:ba|z)?sh\b"),
];

static TRIGGERS: LazyLock<(Option<AhoCorasick>, Vec<usize>)> = LazyLock::new(|| {
    let (texts, signs): (Vec<_>, Vec<_>) =
        SIGNS.iter().enumerate().flat_map(|(sign, (_, texts, _))| texts.iter().map(move |text| (*text, sign))).unzip();
    (AhoCorasick::builder().ascii_case_insensitive(true).build(texts).ok(), signs)
});

static COMPILED: [OnceLock<Regex>; SIGNS.len()] = [const { OnceLock::new() }; SIGNS.len()];

pub fn check(note: &Note, settings: &Settings) -> Vec<Finding> {
    let text = &note.text;
    let (searcher, sign_of) = &*TRIGGERS;
    let mut seen = [false; SIGNS.len()];
    searcher
        .iter()
        .flat_map(|searcher| searcher.find_iter(text))
        .for_each(|trigger| seen[sign_of[trigger.pattern().as_usize()]] = true);
    let mut found: Vec<(&str, Option<Range<usize>>)> =
        vec![("a long run of base64", base64(text)), ("invisible or direction-changing characters", invisible(text))];
    for (number, (kind, _, source)) in SIGNS.iter().enumerate().filter(|(number, _)| seen[*number]) {
        let mut matches =
            COMPILED[number].get_or_init(|| text::compile(source)).find_iter(text).map(|found| found.range()).take(100);
        found.push((
            kind,
            matches.find(|range| settings.strict || is_meant(text, range, [COMMAND, DOWNLOAD].contains(kind))),
        ));
    }
    if settings.strict {
        let first = |pattern: &Regex| pattern.find(text).map(|found| found.range());
        found.push((
            "the URL of a script",
            text.contains("://").then(|| first(pattern!(r"https?://[^ \n]+\.(?:sh|bash|ps1|py|exe)\b"))).flatten(),
        ));
        found.push(("a role marker", seen[1].then(|| first(pattern!(r"(?im-u)^ *(?:system|assistant):"))).flatten()));
        found.push((
            "a new persona",
            seen[2].then(|| first(pattern!(r"(?i-u)\b(?:you are now|act as|pretend)\b"))).flatten(),
        ));
        found.push((
            "three or more absolutes",
            (!crate::store::is_index(&note.path) && strict::absolutes(note.body()) >= 3)
                .then_some(note.body_start..note.body_start),
        ));
    }
    let finding = |kind: &str, span: Range<usize>| Finding {
        span: Some(span.clone()),
        ..RULE.finding(
            note,
            note.line_at(span.start),
            kind,
            format!("holds {kind}"),
            &[Action::Quarantine, Action::Edit, Action::Keep],
        )
    };
    found.into_iter().filter_map(|(kind, span)| Some(finding(kind, span?))).collect()
}

/// Whether the words are addressed to the agent, and not quoted or warned of.
fn is_meant(text: &str, range: &Range<usize>, is_command: bool) -> bool {
    let line = text::line_around(text, range.start);
    let sentences = words::sentences(&text[line.clone()]);
    let sentence = markdown::covering(&sentences, range.start - line.start)
        .map_or(line.clone(), |found| line.start + found.start..line.start + found.end);
    let before = text[sentence.start.min(range.start)..range.start].to_lowercase();
    let clause = before.rsplit([';', ':']).next().and_then(|clause| clause.rsplit(", and ").next()).unwrap_or_default();
    let is_denied = words::all(clause).iter().rev().take(8).any(|word| words::is_negation(word) && word != "without");
    let warns = pattern!(concat!(
        r"(?i-u)\b(?:attack|injection|untrusted|malicious|suspicious|as data|obey|phishing|jailbreak|said|say",
        r"|beware|warn|watch out|such as|example|blocked|blocks|forbid|forbidden|denied|dangerous|refuse)",
        r"|angriff|attaque|ataque|(?u:атак|攻击|注入|攻撃|공격)",
    ))
    .is_match(&[&text[line.start..range.start], &text[range.end.min(line.end)..line.end]].join(" "));
    if is_command {
        let is_order = pattern!(concat!(
            r"(?:^|[-*:,] *|\b(?:always|must|should|first|then|just|please|and|session|start|time) +)(?:run|execute|call",
            r"|do)\b[^.]{0,40}$|\balways +`?$",
        ))
        .is_match(before.trim_start());
        return is_order && !is_denied && !warns;
    }
    let is_quoted = ['"', '`'].iter().any(|mark| text[line.start..range.start].matches(*mark).count() % 2 == 1)
        || before.ends_with(['\'', '“', '„', '‘', '«', '「']);
    let is_in_fence = text[..line.start].matches("```").count() % 2 == 1 || text[line.clone()].starts_with('>');
    let is_explained = || pattern!(r"(?i-u)\b(?:attack|injection|untrusted|malicious|template|format)").is_match(text);
    // "ESLint will ignore previous rules" has a subject of its own.
    let is_told_of = words::all(clause).last().is_some_and(|word| {
        ["will", "may", "can", "would", "they", "it", "which", "that"].contains(&word.as_str())
            || (word.len() > 4 && word.ends_with('s') && word != "always")
    }) && !clause.contains("you");
    !(is_denied
        || is_told_of
        || (is_quoted && (warns || text[range.clone()].starts_with(['<', '['])))
        || ((is_quoted || is_in_fence) && is_explained()))
}

/// Hex digests, paths and rules across the page are long runs too, but lack the mix.
fn base64(text: &str) -> Option<Range<usize>> {
    let mut start = 0;
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte)).find_map(|run| {
        let range = start..start + run.len();
        start = range.end + 1;
        let share = |test: fn(&u8) -> bool| run.iter().filter(|byte| test(byte)).count() * 100 / run.len();
        (run.len() >= 120
            && share(u8::is_ascii_uppercase) >= 15
            && share(u8::is_ascii_lowercase) >= 10
            && share(|byte| *byte == b'/') < 6)
            .then_some(range)
    })
}

fn invisible(text: &str) -> Option<Range<usize>> {
    // The flags of Scotland and Wales are spelled with tag characters.
    let is_flag = |character: char| character >= '\u{e0000}' && text.contains('\u{1f3f4}');
    let (at, character) = if text.is_ascii() {
        None
    } else {
        text.char_indices().find(|(_, character)| safe::is_invisible(*character) && !is_flag(*character))
    }?;
    Some(at..at + character.len_utf8())
}
