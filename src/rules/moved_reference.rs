use super::{Action, Category, Facts, Finding, Fix, Rule, Severity};
use crate::claims::{Checked, Kind, Verdict};
use crate::text::{links, paths};

pub static RULE: Rule = Rule {
    name: "moved-reference",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A file or folder that history shows was renamed, or split into a folder of its name, and that is still \
        there.",
    why: "The agent looks in the old place, and may create the file there again.",
    example: "src/auth.rs is now src/auth/session.rs (4f2a91c, 2026-09-03, \"Split the auth module\")",
    check,
};

fn check(facts: &Facts) -> Vec<Finding> {
    let moved = facts.unmet_claims().filter(|(_, checked)| checked.verdict() == Verdict::Moved);
    let findings = moved.map(|(note, checked)| match respelled(checked) {
        Some(new) => Finding {
            fix: Some(Fix::Respell { old: checked.text.clone(), new }),
            ..RULE.about_claim(note, checked, &[Action::Fix, Action::Keep])
        },
        None => RULE.about_claim(note, checked, &[Action::Edit, Action::Keep]),
    });
    findings.collect()
}

/// The new path in the note's own manner: with its root, its `./`, its slashes.
fn respelled(checked: &Checked) -> Option<String> {
    let (old, new) = (checked.ruling.proof.path.as_deref()?, checked.ruling.proof.moved_to.as_deref()?);
    let key = &checked.claim.key;
    let (file, place) = key.split_at(key.rfind(':').filter(|at| *at > 1).unwrap_or(key.len()));
    let lead = file.trim_end_matches('/').strip_suffix(old).unwrap_or_default();
    let is_link = matches!(checked.claim.kind, Kind::Link(_));
    if (is_link && lead.is_empty() && file.starts_with("../"))
        || new.contains(|character: char| character == '`' || character.is_control())
    {
        return None;
    }
    let became_folder =
        paths::without_extension(old) != old && paths::extension(new).is_none() && paths::stem(old) == paths::name(new);
    let slash = if key.ends_with('/') || became_folder { "/" } else { "" };
    // A note that gives only the end of a path keeps doing so, where the start has not changed.
    let new = old
        .strip_suffix(file)
        .filter(|start| !is_link && start.ends_with('/'))
        .and_then(|start| new.strip_prefix(start))
        .unwrap_or(new);
    let spelled = format!("{lead}{new}{slash}");
    Some(match is_link {
        true => links::spell(&spelled) + place,
        false if checked.text.replace("\\_", "").contains('\\') => spelled.replace('/', "\\"),
        false => spelled,
    })
}
