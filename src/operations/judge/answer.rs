//! Reads the verdicts out of a model's answer, which may have prose and fences around its JSON.

use serde_json::Value;

use crate::decision::verdict::Verdict;
use crate::text::{pattern, shorten};

pub const MOST_BYTES: usize = 1 << 20;
const MOST_VERDICTS: usize = 2000;

#[derive(serde::Serialize)]
pub struct Rejected {
    pub note: String,
    pub why: String,
}

/// One that is malformed costs the others nothing.
pub type Verdicts = Vec<Result<Verdict, Rejected>>;

pub fn read(answer: &str) -> Result<Verdicts, String> {
    if answer.len() > MOST_BYTES {
        return Err(format!("the answer has more than {} KB", MOST_BYTES >> 10));
    }
    let unwrapped = inside_json(answer);
    let answer = unwrapped.as_deref().unwrap_or(answer);
    // An answer may quote the format, or a note, before it gives its own list.
    let last = start_of_list().find_iter(answer).last().map(|key| key.end() - 1);
    let list_at = |start: usize| serde_json::Deserializer::from_str(&answer[start..]).into_iter::<Vec<Value>>().next();
    let list = match last.and_then(list_at) {
        Some(Ok(list)) if list.len() <= MOST_VERDICTS => list,
        Some(Ok(_)) => return Err(format!("the answer has more than {MOST_VERDICTS} verdicts")),
        Some(Err(cause)) => return Err(format!("the answer's JSON is broken: {cause}")),
        None => return Err(format!("the answer has no list of \"verdicts\": {}", shorten(answer, 80))),
    };
    let one = |mut value: Value| {
        // A model may write the word as JSON's own `true` or `false`.
        if let Some(word) = value["verdict"].as_bool() {
            value["verdict"] = word.to_string().into();
        }
        let note = shorten(value["note"].as_str().unwrap_or_default(), 200);
        serde_json::from_value(value).map_err(|cause| {
            let cause = cause.to_string().replace(
                "data did not match any variant of untagged enum Receipt",
                "a receipt has none of the three forms",
            );
            Rejected { note, why: format!("the verdict cannot be read: {}", shorten(&cause, 200)) }
        })
    };
    Ok(list.into_iter().map(one).collect())
}

fn start_of_list() -> &'static regex::Regex {
    pattern!(r#""verdicts"\s*:\s*\["#)
}

/// An agent's own JSON, or its stream of events, has the model's answer as one of its strings.
fn inside_json(output: &str) -> Option<String> {
    if start_of_list().is_match(output) {
        return None;
    }
    let strings = output.lines().flat_map(|line| pattern!(r#""(?:[^"\\]|\\.)*""#).find_iter(line));
    let texts = strings.filter_map(|string| serde_json::from_str::<String>(string.as_str()).ok());
    texts.filter(|text| start_of_list().is_match(text)).last()
}
