//! Makes text from a note harmless in a terminal, a table, a commit or a command line.

use std::borrow::Cow;

use serde_json::Value;

use super::{pattern, secrets};

/// Characters that hide text or change its direction.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2064}'
        | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

pub fn is_harmful(character: char) -> bool {
    (character.is_control() && character != '\t')
        || is_invisible(character)
        || matches!(character, '\u{2028}' | '\u{2029}')
}

/// One line, with secrets masked and control characters spelled out.
pub fn line(text: &str) -> Cow<'_, str> {
    let masked = secrets::mask(text);
    if !masked.contains(is_harmful) {
        return masked;
    }
    let mut safe = String::new();
    for character in masked.chars() {
        if is_harmful(character) { safe.extend(character.escape_default()) } else { safe.push(character) }
    }
    safe.into()
}

/// Several lines; a secret that spans lines is masked too.
pub fn lines(text: &str) -> String {
    secrets::mask(text).lines().map(|text| format!("{}\n", line(text))).collect()
}

/// One line that Markdown shows as it is, also in a table's cell.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in line(text).chars() {
        if "\\`*[]<>|".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// JSON with the secrets in its strings masked. It escapes only the ASCII control characters by itself.
pub fn json(mut text: String) -> String {
    if secrets::may_hold_one(&text) {
        // Masking across the quotes could break them.
        let mask = |found: &regex::Captures| match secrets::may_hold_one(&found[0]) {
            true => {
                Value::from(secrets::mask(&serde_json::from_str::<String>(&found[0]).unwrap_or_default())).to_string()
            }
            false => found[0].to_string(),
        };
        text = pattern!(r#""(?:[^"\\]|\\.)*""#).replace_all(&text, mask).into_owned();
    }
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character != '\n' && is_harmful(character) {
            true => escaped.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => escaped.push(character),
        }
    }
    escaped
}

/// One word of a command that the user may paste into a shell.
pub fn argument(text: &str) -> String {
    let dashless = if text.starts_with('-') { format!("./{text}") } else { text.to_string() };
    shell_words::quote(&dashless).into_owned()
}

#[test]
fn json_keeps_its_shape_and_loses_its_secrets() {
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let value =
        |secret: &str| serde_json::json!({ "a": ["\\", format!("\"é\"\n{secret}\\"), "\u{202e}https://x"], "b": 1 });
    let safe = json(format!("{:#}", value(&token)));
    assert_eq!(safe.parse::<Value>().ok(), Some(value(secrets::MASK)));
    assert!(!safe.contains(is_invisible));
}
