//! Turns a note into a lasting document: in the third person, with its reasons and its claims.

use regex::Captures;

use crate::store::{Page, Type};
use crate::text::words::{self, Bag};
use crate::text::{markdown, pattern, shorten};

const MOST_CLAIMS: usize = 5;
const BINDING: [&str; 6] = ["must", "should", "always", "only", "forbidden", "required"];

/// Verbs that a rule starts with, and that follow "I" or "you".
const VERBS: &str = "add ask avoid change edit call check commit create delete do expect get give hate keep know let like list \
    make merge need open prefer push put read rebase review run say see send show start stop tell test think try \
    update use verify wait want work write";

/// A note's statements, and the two labelled paragraphs that the agent gives a rule.
pub struct Parts {
    statements: Vec<String>,
    pub why: Option<String>,
    pub how: Option<String>,
}

impl Parts {
    pub fn of(note: &Page) -> Self {
        let labels: Vec<_> = pattern!(r"(?im)(?:^[ >*#-]*|\*\*)(why|how to apply)(?:\*\*)? *(?::(?:\*\*)?|$)")
            .captures_iter(note.body())
            .collect();
        let start_of = |number: usize| labels.get(number).map_or(note.body().len(), |label| label.get_match().start());
        let under = |name: &str| {
            let number = labels.iter().position(|label| label[1].eq_ignore_ascii_case(name))?;
            let text = note.body()[labels[number].get_match().end()..start_of(number + 1)].trim_start();
            Some(shorten(text.split("\n\n").next()?, usize::MAX)).filter(|text| !text.is_empty())
        };
        let lead = &note.body()[..start_of(0)];
        let sentences = words::each_sentence(lead).map(|range| lead[range].trim());
        let prose = sentences.filter(|sentence| !sentence.starts_with(['#', '|']) && !sentence.contains("```"));
        let (mut statements, mut is_in_list): (Vec<String>, bool) = (Vec::new(), false);
        for sentence in prose.chain([note.description()]) {
            let item = markdown::item_text(sentence);
            // A list means nothing without the words that lead into it: "Forbidden:".
            if let (true, Some(lead_in), Some(item)) = (is_in_list, statements.last_mut(), item) {
                *lead_in += &format!("{} {}", if lead_in.ends_with(':') { "" } else { ";" }, bare(item));
            } else {
                is_in_list = sentence.trim_end_matches('*').ends_with(':');
                statements.push(bare(item.unwrap_or(sentence)) + if is_in_list { ":" } else { "" });
            }
        }
        Self { statements, why: under("why"), how: under("how to apply") }
    }

    /// The first sentence that orders or forbids, or else the first.
    pub fn rule(&self) -> &str {
        let binds = |word: &String| words::is_negation(word) || BINDING.contains(&word.as_str());
        let is_rule = |sentence: &&String| is_order(sentence) || words::all(sentence).iter().any(binds);
        self.statements.iter().find(is_rule).or(self.statements.first()).map_or("", String::as_str)
    }
}

fn bare(sentence: &str) -> String {
    shorten(&sentence.replace("**", ""), usize::MAX).trim_end_matches(['.', '!', ':', '。']).to_string()
}

fn is_order(sentence: &str) -> bool {
    words::all(sentence).first().is_some_and(|first| {
        ["always", "never", "dont", "only"].into_iter().chain(VERBS.split(' ')).any(|verb| verb == first)
    })
}

/// A name or an acronym keeps its capital.
fn lowered(text: &str) -> String {
    let first = words::all(text).into_iter().next();
    let is_common = |word: String| {
        words::root(&word).is_none() || ["any", "every", "before", "after", "if", "whenever", "last"].contains(&&*word)
    };
    match text.chars().next() {
        Some(capital) if is_order(text) || first.is_some_and(is_common) => {
            format!("{}{}", capital.to_lowercase(), &text[capital.len_utf8()..])
        }
        _ => text.to_string(),
    }
}

/// Code and quotations stay as they are.
pub fn third_person(text: &str) -> String {
    let persons = pattern!(concat!(
        r#"(?s)```.*?```|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|[a-z]+://[^ \n]+|\b(?i:phase|part|type|stage|step"#,
        r#"|tier|class|level) I\b|[A-Za-z0-9]+[/_.-][A-Za-z][A-Za-z0-9/_.-]*"#,
        r"|\b(I|[Ww]e|[Yy]ou|[Mm]y|[Mm]ine|me|myself|[Oo]urs?|us|ourselves|[Yy]ours?|yourself)\b(?:['’](m",
        r"|re|ve|ll|d)\b|( (?:always|never|also|usually|really|often|only))? ([a-z]+(?:['’]t)?)\b)?",
    ));
    let rewritten = persons.replace_all(text, |groups: &Captures| {
        let Some(person) = groups.get(1).map(|person| person.as_str().to_lowercase()) else {
            return groups[0].to_string();
        };
        let before = text[..groups.get_match().start()].trim_end_matches([' ', '*', '-']);
        // "us" is a region, too.
        if person == "us"
            && !pattern!(r"\b(?:to|for|with|lets?|gives?|gave|tells?|told|costs?|bit|took|[a-z]+ed)$").is_match(before)
        {
            return groups[0].to_string();
        }
        let noun = match person.as_str() {
            "i" | "me" | "myself" => "the user",
            "my" if pattern!(r"\bI\b[^.!?\n]*$").is_match(before) => "their",
            "our" if pattern!(r"\b[Ww]e\b[^.!?\n]*$").is_match(before) => "its",
            "my" | "mine" => "the user's",
            "we" | "us" | "ourselves" => "the team",
            "our" | "ours" => "the team's",
            "your" | "yours" => "the agent's",
            _ => "the agent",
        };
        let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?', '\n', ':']);
        let noun = if starts_sentence { words::capitalized(noun) } else { noun.to_string() };
        let verb = groups.get(2).or(groups.get(4)).map(|verb| match ["i", "we", "you"].contains(&person.as_str()) {
            true => format!(" {}", conjugated(verb.as_str())),
            false => format!(" {}", third_person(verb.as_str()).to_lowercase()),
        });
        format!("{noun}{}{}", groups.get(3).map_or("", |adverb| adverb.as_str()), verb.unwrap_or_default())
    });
    rewritten.into_owned()
}

fn conjugated(verb: &str) -> String {
    match verb.replace('’', "'").as_str() {
        "m" | "re" | "am" | "are" => "is".into(),
        "ve" | "have" => "has".into(),
        "ll" => "will".into(),
        "d" => "would".into(),
        "were" => "was".into(),
        "don't" => "doesn't".into(),
        "haven't" => "hasn't".into(),
        "aren't" => "isn't".into(),
        "do" | "go" | "push" | "touch" | "fix" | "finish" => format!("{verb}es"),
        "try" | "verify" => format!("{}ies", verb.trim_end_matches('y')),
        _ if VERBS.split(' ').any(|known| known == verb) => format!("{verb}s"),
        _ => verb.to_string(),
    }
}

/// The document's body. The note's two labelled paragraphs become sections, and its words stay.
pub fn draft(note: &Page) -> String {
    let label = pattern!(r"(?im)\s*^[ >#-]*\**(why|how to apply)\**:\** *(.?)");
    let section = |groups: &Captures| {
        format!("\n\n## {}\n\n{}", words::capitalized(&groups[1].to_lowercase()), groups[2].to_uppercase())
    };
    let text = third_person(note.body().trim());
    let text = text.strip_prefix(&format!("# {}", third_person(note.title()))).unwrap_or(&text).trim_start();
    // A `name` is often a file's name, and no title.
    let title = if note.title().contains(' ') { note.title() } else { note.description() };
    let mut body =
        format!("# {}\n\n{}\n", words::capitalized(&third_person(&bare(title))), label.replace_all(text, section));
    let claims = if note.kind() == Some(Type::Feedback) { claims(note) } else { Vec::new() };
    if !claims.is_empty() {
        body += "\n## Claims\n\n";
        body.extend(claims.iter().map(|claim| format!("- {claim}\n")));
    }
    body
}

/// Only an order makes a claim; any other sentence would read as nonsense in this form.
fn claims(note: &Page) -> Vec<String> {
    let parts = Parts::of(note);
    let clause = |text: &str| lowered(&third_person(&bare(text)));
    let (occasion, practice) = match parts.how.as_deref().map(clause) {
        Some(how) if ["when ", "whenever ", "if "].iter().any(|start| how.starts_with(start)) => {
            let rest = how.split_once(' ').map_or("", |(_, rest)| rest);
            let (occasion, practice) = rest.split_once(", ").unzip();
            (occasion.unwrap_or(rest).to_string(), practice.map(String::from))
        }
        how => ("working on this project".to_string(), how),
    };
    let because = parts.why.as_deref().map_or("the user has asked for it".to_string(), clause);
    let mut wanted: Vec<String> = Vec::new();
    for sentence in parts.statements.iter().map(|sentence| clause(sentence)).chain(practice) {
        let is_new = is_order(&sentence) && wanted.iter().all(|known| Bag::of(known) != Bag::of(&sentence));
        if is_new && wanted.len() < MOST_CLAIMS {
            wanted.push(sentence);
        }
    }
    let demand = |sentence: &String| match sentence.strip_prefix("don't ").or(sentence.strip_prefix("do not ")) {
        Some(rest) => format!("that the agent not {rest}"),
        None => format!("that the agent {sentence}"),
    };
    let claim =
        |demand| format!("Users with this workflow profile require {demand} when {occasion}, because {because}.");
    wanted.iter().map(demand).map(claim).collect()
}
