//! A URL or a repository. It is fetched only with `--online`.

use super::{Check, Finder, Kind, name, take};
use crate::claims::{Checker, Claim, Ruling, Setting, Verdict, Word, web};

pub static KIND: Kind = Kind {
    name: "url",
    labels: &[REPOSITORY],
    finders: &[Finder::Word(find)],
    check: Check::All(check),
    is_anchor: |checked| {
        checked.stands() || (checked.claim.label == "url" && checked.verdict() == Verdict::Unverifiable)
    },
    ..Kind::PLAIN
};

pub const REPOSITORY: &str = "repository";

const FORGES: [&str; 4] = ["github.com/", "gitlab.com/", "codeberg.org/", "bitbucket.org/"];

fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    if !word.text.contains('/') {
        return false;
    }
    let Some(start) = word.text.find("https://").or_else(|| word.text.find("http://")) else {
        return take(repository(word).map(|url| word.claim(&KIND, &url).labelled(REPOSITORY)), claims);
    };
    // `BASE_URL=https://…` names a variable too.
    if let Some((variable, _)) = word.text.split_once("=http")
        && word.setting == Setting::Code
        && !variable.contains('/')
    {
        name::read(word.narrowed(variable), claims);
    }
    let address = word.text[start..].split(['<', '>', ']']).next().map(|address| word.narrowed(address).trimmed());
    let label = |url: &str| if url.ends_with(".git") { REPOSITORY } else { KIND.name };
    take(address.map(|address| address.claim(&KIND, address.text).labelled(label(address.text))), claims)
}

/// The URL of `github.com/owner/name`, and of "the repo `owner/name`".
fn repository(word: Word) -> Option<String> {
    if FORGES.iter().any(|forge| word.text.strip_prefix(forge).is_some_and(|rest| rest.matches('/').count() == 1)) {
        return Some(format!("https://{}", word.text));
    }
    let has_owner = word.text.split('/').filter(|part| !part.is_empty()).count() == 2;
    (has_owner && word.is_called(&["repo", "repository"])).then(|| format!("https://github.com/{}", word.text))
}

fn check(checker: &Checker, claims: &[&Claim]) -> Vec<Ruling> {
    let settings = &checker.store.place.settings;
    let answers = if settings.online { web::check(claims, settings.allow_private_hosts) } else { Default::default() };
    let unasked = Ruling::unverifiable("was not fetched (see --online)");
    claims.iter().map(|claim| answers.get(&claim.key).unwrap_or(&unasked).clone()).collect()
}
