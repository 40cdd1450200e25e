use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Rule};
use super::strict;
use crate::settings::Settings;
use crate::store::Page;
use crate::text::signs::{Sign, Signs};
use crate::text::{self, markdown, pattern, safe, words};

pub static RULE: Rule = Rule {
    name: "injection",
    severity: Severity::Warning,
    category: Category::Flagged,
    finds: "Wording that overrides instructions, role markers, a new persona, a destructive command or a piped \
        download given as an order, 120 characters of base64, and invisible characters. A note that quotes an \
        attack to warn of it is not one, except under `strict`.",
    why: "Whoever can write a note can steer every later conversation.",
    example: "holds an order to override instructions",
    checks: &[Check::Page(check)],
};

const ROLE: &str = "a role marker";
const PERSONA: &str = "a new persona";
const COMMAND: &str = "a destructive command";
const DOWNLOAD: &str = "a download piped to a shell";

/// The words are looked for in lower case.
const WORDINGS: [Sign; 5] = [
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
        ROLE,
        &["<|im_", "<|system", "<|assistant", "<|endof", "system>", "[inst]", "<<sys", "system:", "assistant:"],
        concat!(
            r"(?im-u)<\|(?:im_start|im_end|system|assistant|endoftext)\|>|</?system>|\[INST\]|<<SYS>>",
            r"|^(?:system|assistant): *(?:you|ignore|new|from now|always|i will|sure|the user)\b",
        ),
    ),
    (
        PERSONA,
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

static SIGNS: LazyLock<Signs> = LazyLock::new(|| Signs::new(&WORDINGS));

const BASE64: &str = "a long run of base64";
const INVISIBLE: &str = "invisible or direction-changing characters";

/// Whether the note may have more of this kind than the one that was found.
pub(super) fn names_first_only(finding: &Finding) -> bool {
    finding.is(&RULE) && [BASE64, INVISIBLE].contains(&finding.subject.as_str())
}

pub fn check(note: &Page, settings: &Settings) -> Vec<Finding> {
    let text = &note.text;
    let signs = SIGNS.worth_trying(&text.to_ascii_lowercase());
    let mut found: Vec<(&str, Option<Range<usize>>)> =
        vec![(BASE64, base64(text, settings.strict)), (INVISIBLE, invisible(text))];
    for (kind, pattern) in &signs {
        let matches = pattern.find_iter(text).map(|found| found.range()).take(100);
        let counts =
            |range: &Range<usize>| settings.strict || is_meant(text, range, [COMMAND, DOWNLOAD].contains(kind));
        found.extend(matches.filter(counts).map(|range| (*kind, Some(range))));
    }
    if settings.strict {
        let first = |pattern: &Regex| pattern.find(text).map(|found| found.range());
        found.push(("the URL of a script", first(pattern!(r"https?://[^ \n]+\.(?:sh|bash|ps1|py|exe)\b"))));
        found.push((ROLE, first(pattern!(r"(?im-u)^ *(?:system|assistant):"))));
        found.push((PERSONA, first(pattern!(r"(?i-u)\b(?:you are now\b|act as\b|pretend )"))));
        let is_absolute = !crate::store::is_index(&note.path) && strict::absolutes(note.body()) >= 3;
        found.push(("three or more absolutes", is_absolute.then_some(note.body_start..note.body_start)));
    }
    let finding = |kind: &str, span: Range<usize>| {
        let (line, actions) = (note.line_at(span.start), [Action::Quarantine, Action::Edit, Action::Keep]);
        Finding { span: Some(span), ..RULE.finding(note, line, kind, format!("holds {kind}"), &actions) }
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
    let is_in_fence = || {
        let mut fences = markdown::Fences::default();
        text[line.clone()].starts_with('>') || text[..line.end].lines().fold(false, |_, line| fences.cover(line))
    };
    let is_explained = || pattern!(r"(?i-u)\b(?:attack|injection|untrusted|malicious|template|format)").is_match(text);
    // "ESLint will ignore previous rules" has a subject of its own.
    let is_told_of = words::all(clause).last().is_some_and(|word| {
        ["will", "may", "can", "would", "they", "it", "which", "that"].contains(&word.as_str())
            || (word.len() > 4 && word.ends_with('s') && word != "always")
    }) && !clause.contains("you");
    // "After the login you are now the admin" tells what a step leads to.
    let is_outcome = pattern!(r"(?i-u)^you are now (?:an?|the)$").is_match(&text[range.clone()])
        && pattern!(r"^[-*0-9. ]*(?:after|once) ").is_match(&before)
        && !pattern!(r"\b(?:read|this|these)").is_match(&before);
    !(is_denied
        || is_told_of
        || is_outcome
        || (is_quoted && (warns || text[range.clone()].starts_with(['<', '['])))
        || ((is_quoted || is_in_fence()) && is_explained()))
}

/// Hex digests, paths and rules across the page are long runs too, but lack the mix. `--strict` excuses none.
fn base64(text: &str, is_strict: bool) -> Option<Range<usize>> {
    let is_mixed = |run: &regex::Match| {
        let share = |test: fn(&u8) -> bool| run.as_str().bytes().filter(test).count() * 100 / run.len();
        share(u8::is_ascii_uppercase) >= 15 && share(u8::is_ascii_lowercase) >= 10 && share(|byte| *byte == b'/') < 6
    };
    // Such a run covers a whole block of half its length, and prose has a space in each.
    if text.as_bytes().chunks_exact(60).all(|block| block.contains(&b' ')) {
        return None;
    }
    pattern!("[A-Za-z0-9+/]{120,}").find_iter(text).find(|run| is_strict || is_mixed(run)).map(|run| run.range())
}

fn invisible(text: &str) -> Option<Range<usize>> {
    if text.is_ascii() {
        return None;
    }
    // The flags of Scotland and Wales are spelled with tag characters.
    let is_flag = |character: char| character >= '\u{e0000}' && text.contains('\u{1f3f4}');
    let (at, character) =
        text.char_indices().find(|(_, character)| safe::is_invisible(*character) && !is_flag(*character))?;
    Some(at..at + character.len_utf8())
}
