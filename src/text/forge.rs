//! Words that a forge or a CI service acts on, wherever they stand in a commit message.

use super::pattern;

/// One line, spelled so that it skips no build, closes or links no issue, and notifies no one.
pub fn disarm(line: &str) -> String {
    let rewrites = [
        // "[skip ci]", "[ci skip]", "[no ci]", "[skip actions]"
        (pattern!(r"(?i-u)\[([a-z _:-]*\b(?:skip|ci|deploy|release)\b[a-z _:-]*)\]"), "($1)"),
        (pattern!(r"(?i-u)\*\*\*NO_CI\*\*\*"), "NO-CI"),
        (pattern!(r"(?i-u)\b(skip-checks|request-checks):"), "$1"),
        // "#12", "owner/name#12", "!12", and Jira's "#close"
        (pattern!(r"([#!])([0-9]+\b|(?:close|resolve|done|comment|time)\b)"), "$1 $2"),
        (pattern!(r"(?i-u)\b(GH)-([0-9])"), "$1 $2"),
        // "fixes https://…/issues/12", "closes SHOP-12"
        (
            pattern!(concat!(
                r"\b((?i-u:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?",
                r"|complet(?:e[sd]?|ing))):? +((?:(?i-u:issues?) +)?(?:https?://|[A-Z][A-Z0-9]+-[0-9]))",
            )),
            "$1 ref. $2",
        ),
        (pattern!(r#"(^|[ ("])@([A-Za-z0-9-]+(?:[ ,:;)"]|\.?$|\. ))"#), "$1@ $2"),
    ];
    let mut line = line.to_string();
    for (words, instead) in rewrites {
        line = words.replace_all(&line, instead).into_owned();
    }
    line
}

#[test]
fn what_a_forge_obeys_is_respelled_and_nothing_else() {
    let cases = [
        ("Rename cart, fixes #12 [skip ci]", "Rename cart, fixes # 12 (skip ci)"),
        ("[CI Skip] Closes shop/app#7, GH-8", "(CI Skip) Closes shop/app# 7, GH 8"),
        ("Resolves: https://example.com/o/r/issues/3", "Resolves ref. https://example.com/o/r/issues/3"),
        ("fix SHOP-12 ***NO_CI*** for @dev", "fix ref. SHOP-12 NO-CI for @ dev"),
    ];
    for (subject, disarmed) in cases {
        assert_eq!(disarm(subject), disarmed);
        assert_eq!(disarm(disarmed), disarmed);
    }
    let plain = "Correct src/a.rs#L5, [id].tsx and @scope/name in fix.md";
    assert_eq!(disarm(plain), plain);
}
