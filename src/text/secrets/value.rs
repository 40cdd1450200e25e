//! Tells a real password or key from a placeholder, a name, a path and a well-known default.

use crate::text::pattern;

/// Whether a value only stands for the real one: `$DB_PASSWORD`, `<token>`, `%PASS%`, `your-key`, `***`.
pub fn is_placeholder(value: &str) -> bool {
    let is_wrapped = pattern!(r"^(?:<|\$?\{|\$\(|\[.*\]$|\(.*\)$|%[A-Za-z_][A-Za-z0-9_]*%$|%(?:\([a-z_]+\))?[sdv]$)");
    let is_variable = pattern!(concat!(
        r"^\$(?:[A-Z][A-Z0-9_]*|[0-9]|env:.*|[a-z][a-z0-9]*(?:_[a-z0-9]+)+",
        r"|[A-Za-z]*(?i-u:pass(?:word|wd)?|pwd?|secret|token|key))$",
        r"|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$",
    ));
    let says_so =
        pattern!(r"(?i-u)^(?:your|my|the|some)[_-]?(?:[a-z]*[_-])*(?:pass|pwd|secret|token|key|api)|here$|^x+$");
    let is_cut_short = value.contains("...") || value.contains('…') || value.contains("***");
    is_wrapped.is_match(value)
        || is_variable.is_match(value)
        || says_so.is_match(value)
        || is_cut_short
        || says_it_is_an_example(value)
}

pub fn is_example_token(value: &str) -> bool {
    is_repetitive(value) || says_it_is_an_example(value)
}

fn says_it_is_an_example(value: &str) -> bool {
    pattern!(r"(?i-u)example|xxxxx|your[_-]|yourkey|yourtoken|placeholder|redacted|change[_-]?me").is_match(value)
}

pub fn is_repetitive(value: &str) -> bool {
    let tail: Vec<char> = value.trim().chars().rev().take(16).collect();
    tail.iter().collect::<std::collections::HashSet<_>>().len() <= 3
}

/// A password that is made only of stock words, as in tutorials and tests: `postgres`, `Password123!`, `test-secret`.
pub fn is_stock(value: &str) -> bool {
    let stock = pattern!(concat!(
        r"(?i-u)^(?:p[a@]ssw[o0]r[dt]|passwd|pass|pwd?|secret|token|key|admin|root|user|guest|test(?:ing)?|demo|dummy",
        r"|fake|sample|mock|local|dev|default|strong|secure|super|new|old|wrong|my|db|app|temp|foo|bar|abc|qwerty",
        r"|postgres(?:ql)?|mysql|mongo|redis|minio|neo4j|rabbitmq|wordpress|0?12(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?",
        r"|456|[0-9]|[_!@#.-]){1,6}$",
    ));
    stock.is_match(value) && (value.contains(char::is_alphabetic) || "01234567890".contains(value))
}

/// Code, a pattern, a path or an address, which says where the secret is and not what it is.
pub fn is_reference(value: &str) -> bool {
    let is_code = pattern!(r"^[&*!]?[A-Za-z_$][A-Za-z0-9_$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][A-Za-z0-9_$]*)*[(\[]");
    let is_dotted =
        pattern!(r"^[A-Za-z_$][A-Za-z0-9_$-]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][A-Za-z0-9_$-]*)+(?::[0-9-]+)?$");
    let is_path = pattern!(r"^(?:~|\.{0,2})/|^[A-Za-z]:\\|^[a-z][a-z0-9+]*://|^arn:|/.*\.[a-z]{1,5}(?::[0-9-]+)?$");
    let is_regex = pattern!(r"\\[sSdw][*+{]|\[(?:[A-Za-z0-9]-[A-Za-z0-9])+[_-]*\]");
    let is_named = [is_code, is_dotted, is_path, is_regex].iter().any(|form| form.is_match(value));
    // One key in 64 starts with a slash.
    let is_base64 = pattern!(r"^[A-Za-z0-9+/]{20,}={0,2}$").is_match(value) && is_random(value);
    (is_named && !is_base64 && !is_dotted_token(value)) || pattern!(r"^[\w.+-]+@[\w-]+\.[a-z.]{2,}$").is_match(value)
}

/// Many tokens are random parts with dots between them.
fn is_dotted_token(value: &str) -> bool {
    !value.contains(['/', '(', '[']) && value.split('.').any(|part| part.len() >= 16 && is_random(part))
}

/// Whether a generator made it. A name falls into words, such as `sha256HexDigest`, and a random text into scraps.
pub fn is_random(value: &str) -> bool {
    // A UUID, or a licence key.
    let is_grouped = pattern!(r"^[0-9A-Z]{4,}(?:-[0-9A-Z]{4,}){3,}$|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    let has_digit = value.contains(|character: char| character.is_ascii_digit());
    let is_in_order = ["0123456789", "123456789", "abcdef", "ABCDEF"].iter().any(|row| value.contains(row));
    if is_in_order || is_repetitive(value) {
        return false;
    }
    (has_digit && is_grouped.is_match(value))
        || value.split(['-', '_', '.', '/', ':', ' ']).any(falls_into_scraps)
        || (value.len() >= 20 && scraps_in(value) * 3 >= value.len())
        || (value.len() >= 20 && has_jumbled_case(value))
}

/// In a name most letters are small or most are capitals. In `aUWWY3Cof_OXZRX9ykOR` they alternate.
fn has_jumbled_case(value: &str) -> bool {
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    let rises = value.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    capitals * 3 >= value.len() && rises.count() * 10 >= value.len()
}

fn falls_into_scraps(part: &str) -> bool {
    let is_hex = part.len() >= 16 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_letter = part.contains(|character: char| character.is_ascii_alphabetic());
    // A name of this length has capitals or signs between its words.
    let is_unbroken =
        pattern!(r"^[a-z0-9]{20,}$").is_match(part) && part.contains(|digit: char| digit.is_ascii_digit());
    has_letter && (is_hex || is_unbroken || (part.len() >= 8 && scraps_in(part) >= (part.len() / 5).clamp(4, 6)))
}

/// How many pieces of a text are no word: numbers, signs, single letters, and letters that cannot be spoken.
fn scraps_in(text: &str) -> usize {
    let pieces = pattern!(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[!#$%&*+=?@^~]").find_iter(text);
    let weight = |piece: &str| {
        let unspoken =
            pattern!(r"(?i-u)[b-df-hj-np-tv-xz]{5}|^[b-df-hj-np-tv-xz]{3,}$|q[a-km-tv-z]|[jvx][b-df-hj-nqsv-xz]");
        let is_short_word = pattern!(r"(?i-u)^(?:id|to|of|is|in|on|by|or|at|as|db|ui|js|ms)$").is_match(piece);
        if !piece.starts_with(char::is_alphabetic) {
            1
        } else if piece.len() <= 2 {
            usize::from(!is_short_word)
        } else {
            unspoken.find_iter(piece).count()
        }
    };
    pieces.map(|piece| weight(piece.as_str())).sum()
}
