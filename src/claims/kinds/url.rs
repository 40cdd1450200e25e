//! A URL or a repository. It is fetched only with `--online`.

use super::name;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::Fact;
use crate::claims::word::Word;

const FORGES: [&str; 4] = ["github.com/", "gitlab.com/", "codeberg.org/", "bitbucket.org/"];

pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    if !word.text.contains('/') {
        return false;
    }
    let Some(start) = word.text.find("https://").or_else(|| word.text.find("http://")) else {
        let Some(url) = repository(word) else { return false };
        claims.push(word.claim(About::Repository(url)));
        return true;
    };
    // `BASE_URL=https://…` names a variable too.
    if let Some((variable, _)) = word.text.split_once("=http")
        && word.setting == Setting::Code
        && !variable.contains('/')
    {
        name::read(word.narrowed(variable), claims);
    }
    let address = word.narrowed(word.text[start..].split(['<', '>', ']']).next().unwrap_or(word.text)).trimmed();
    let about = if address.text.ends_with(".git") { About::Repository } else { About::Url };
    claims.push(address.claim(about(address.text.to_string())));
    true
}

/// The URL of `github.com/owner/name`, and of "the repo `owner/name`".
fn repository(word: Word) -> Option<String> {
    if FORGES.iter().any(|forge| word.text.strip_prefix(forge).is_some_and(|rest| rest.matches('/').count() == 1)) {
        return Some(format!("https://{}", word.text));
    }
    let has_owner = word.text.split('/').filter(|part| !part.is_empty()).count() == 2;
    (has_owner && word.is_called(&["repo", "repository"])).then(|| format!("https://github.com/{}", word.text))
}

pub fn check(checker: &Checker, claim: &Claim) -> Fact {
    checker
        .answers
        .addresses
        .get(&claim.about)
        .cloned()
        .unwrap_or_else(|| Fact::unverifiable("was not fetched (see --online)"))
}
