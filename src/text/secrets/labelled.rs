//! A value after a label for a password, key, token or secret: in prose, a table, a command or a config file.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::{Secret, value};
use crate::text::pattern;

const PASSWORDS: &str = "password|passwort|passwd|passphrase|passcode|kennwort|wachtwoord|senha|mot de passe|contraseña\
    |hasło|heslo|şifre|Şifre|parola|jelszó|lösenord|salasana|adgangskode|kata sandi|mật khẩu|пароль|Пароль|κωδικός\
    |Κωδικός|كلمة المرور|كلمة السر|رمز عبور|סיסמה|पासवर्ड|รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호";

/// These are ordinary words too: "the first pass", "pwd".
const SHORT_PASSWORDS: &str = "pass|pwd|pw";

const KEYS: &str = "key|token|secret|credential|schlüssel|clé|jeton|clave|chave|ключ|Ключ|токен|Токен|секрет|Секрет\
    |مفتاح|密钥|密鑰|秘钥|金鑰|令牌|キー|トークン|シークレット|키|토큰|시크릿";

/// A shorter key guards nothing, and is more likely an id.
const SHORTEST_KEY: usize = 12;
const SHORTEST_PASSWORD: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Password,
    ShortPassword,
    Key,
}

/// How plainly the text gives the value to the label.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tie {
    /// `password abc`
    Beside,
    /// `password: abc`, "the password is `abc`"
    Stated,
    /// `DB_PASSWORD=abc`, `--password=abc`
    Assigned,
}

fn all_labels() -> impl Iterator<Item = (&'static str, Label)> {
    let lists = [(PASSWORDS, Label::Password), (SHORT_PASSWORDS, Label::ShortPassword), (KEYS, Label::Key)];
    lists.into_iter().flat_map(|(words, label)| words.split('|').map(move |word| (word, label)))
}

static FINDER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let words = all_labels().map(|(word, _)| word);
    AhoCorasick::builder().ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(words).ok()
});

static LABELS: LazyLock<Vec<Label>> = LazyLock::new(|| all_labels().map(|(_, label)| label).collect());

pub(super) fn has_label(text: &str) -> bool {
    FINDER.as_ref().is_none_or(|finder| finder.is_match(text))
}

pub(super) fn find(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    for word in FINDER.iter().flat_map(|finder| finder.find_iter(text)) {
        let Some(label) = label_at(text, word.range(), LABELS[word.pattern()]) else { continue };
        let kind = if label == Label::Key { "a key or token" } else { "a password" };
        let mut values = Vec::from_iter(value_after(text, word.range()));
        values.extend(next_word(text, word.end()).map(|word| (word, Tie::Beside)));
        values.extend(on_later_line(text, word.range()).map(|value| (value, Tie::Beside)));
        if label != Label::ShortPassword {
            values.extend(value_before(text, word.start()).map(|value| (value, Tie::Beside)));
            values.extend(set_off_nearby(text, word.end(), label).map(|value| (value, Tie::Beside)));
            values.extend(later_cells(text, word.end()).into_iter().map(|cell| (cell, Tie::Beside)));
        }
        values.dedup_by(|(one, _), (other, _)| one == other);
        values.extend(column_under(text, word.range()).into_iter().map(|cell| (cell, Tie::Stated)));
        values.retain(|(range, tie)| is_secret(&text[range.clone()], label, *tie));
        found.extend(values.into_iter().map(|(range, _)| Secret { kind, range, is_example: false }));
    }
    found
}

/// The last bytes before an offset, on its line.
fn just_before(text: &str, offset: usize) -> &str {
    let start = (offset.saturating_sub(40)..offset).find(|at| text.is_char_boundary(*at)).unwrap_or(offset);
    text[start..offset].rsplit('\n').next().unwrap_or_default()
}

/// What the word labels, if anything secret: not in "bypass", "monkey", "primary key" or "next page token".
fn label_at(text: &str, word: Range<usize>, label: Label) -> Option<Label> {
    let before = just_before(text, word.start);
    let is_glued =
        before.ends_with(|last: char| last.is_ascii_lowercase()) && text[word.clone()].starts_with(char::is_lowercase);
    let is_public = pattern!(concat!(
        r"(?i-u)(?:public|pub|publishable|primary|foreign|cache|idempotency|partition|sort|routing|object|s3|storage",
        r"|lookup|translation|site|host|gpg|pgp|page|continuation|design|mon|hot|by|com)[ _-]?$",
    ));
    match label {
        Label::Password => Some(label),
        _ if is_public.is_match(before) => None,
        // `DB_PASS` can only be a password.
        Label::ShortPassword if before.ends_with('_') && text[word].starts_with(char::is_uppercase) => {
            Some(Label::Password)
        }
        Label::ShortPassword if is_glued => None,
        _ => Some(label),
    }
}

fn value_after(text: &str, label: Range<usize>) -> Option<(Range<usize>, Tie)> {
    let after = &text[label.end..];
    // `KEY_ID` and `password_file` are about the secret.
    let is_about =
        pattern!(r"^[ _-]?(?i-u:id|name|file|path|hash|url|uri|type|length|size|prefix|fingerprint|address)s?\b");
    if after.starts_with(|next: char| next.is_ascii_lowercase() && next != 's') || is_about.is_match(after) {
        return None;
    }
    let gap = pattern!(concat!(
        r#"^s?(?:[_-][A-Za-z0-9]{1,12}){0,2}["'`*_\]]*(?: ?[(（][^()\n]{1,30}[)）])?"#,
        r"(?:(?<aside>(?: [\p{L}0-9`.@-]+){1,5}?)??[`*]*[ \t]*",
        r"(?<sign>=>|:=|[=:：＝|→—>]|->| -| (?:is|was|ist|lautet|est|es|é|been)(?: now| (?:re)?set to| changed to)?:? |[为是は는은][:：]?))?",
        r#"[* \t]*(?<break>\n(?:\n?[ \t]*```[a-z]*\n)?[ \t]*)?(?<quote>["'`“「]?)"#,
    ))
    .captures(after)?;
    let start = label.end + gap.get_match().end();
    let (sign, is_quoted) = (gap.name("sign").map(|sign| sign.as_str()), !gap["quote"].is_empty());
    let name = just_before(text, label.end);
    let is_in_query = pattern!(r"[?&][A-Za-z_-]+$").is_match(name);
    let range = start..start + value_length(&text[start..], is_quoted, is_in_query);
    let is_for_shell =
        pattern!(r"(?:[A-Z]{4}|--[a-z-]+|(?-u:\b)(?:pass|pwd?))$").is_match(name) && after.starts_with('=');
    let tie = match sign {
        _ if gap.get_match().is_empty() && text[label].is_ascii() => return None,
        _ if gap.name("break").is_some() && sign != Some(":") => return None,
        _ if gap.name("break").is_some() => Tie::Beside,
        Some(_) if gap.name("aside").is_some() && !is_quoted => Tie::Beside,
        Some("=") if is_for_shell => Tie::Assigned,
        Some("=" | ":" | "：" | "＝" | "|" | ":=") => Tie::Stated,
        Some(word) if word.contains(char::is_alphabetic) => Tie::Stated,
        _ if is_quoted || name.contains("--") => Tie::Stated,
        _ => Tie::Beside,
    };
    Some((range, tie))
}

/// In "--token abc --yes" and "the token abc is valid", what reads like an aside before a sign is the value.
fn next_word(text: &str, label_end: usize) -> Option<Range<usize>> {
    let start = label_end + pattern!(r#"^ +(?:--(?:body|value)[ =]|-b )?\(?["'`]?"#).find(&text[label_end..])?.end();
    Some(start..start + value_length(&text[start..], false, false))
}

/// Under a heading that ends in the label, or as the `value:` of a `name:` in YAML.
fn on_later_line(text: &str, label: Range<usize>) -> Option<Range<usize>> {
    let after = &text[label.end..];
    let as_value = pattern!(r#"^["']?\n[ \t]*value: *["']?"#).find(after);
    let gap = as_value.or_else(|| {
        let gap = pattern!(r"^s?\n\n?(?:```[a-z]*\n)?[`*]*").find(after)?;
        text[crate::text::line_around(text, label.start)].starts_with('#').then_some(gap)
    })?;
    let start = label.end + gap.end();
    Some(start..start + value_length(&text[start..], false, false))
}

/// "`abc` is the admin password", "`abc` (user / password)".
fn value_before(text: &str, label_start: usize) -> Option<Range<usize>> {
    let from = (label_start.saturating_sub(160)..label_start).find(|at| text.is_char_boundary(*at))?;
    let before = &text[from..label_start];
    let lead = pattern!(r"(?-u)`([!-_a-~]+)`\**(?: (?:is|was) (?:the|our|my) (?:[\w-]+ ){0,3}| \(\w+ ?/ ?)$");
    let value = before.contains('`').then(|| lead.captures(before))??.get(1)?;
    Some(from + value.start()..from + value.end())
}

/// A value in backticks or in bold a few words on, whatever the language of those words: "Das Passwort lautet `abc`".
fn set_off_nearby(text: &str, label_end: usize, label: Label) -> Option<Range<usize>> {
    let gap = pattern!(r"^(?:,? (?<last>[A-Za-zÀ-ÿА-я]+)){1,9} (?:\*\*`?|`)").captures(&text[label_end..])?;
    // "Key" and "token" have other meanings, so the sentence must say what it is.
    if label == Label::Key && !["is", "was"].contains(&&gap["last"]) {
        return None;
    }
    let start = label_end + gap.get_match().end();
    Some(start..start + value_length(&text[start..], false, false))
}

/// The values that stand alone in the rest of a row which starts with a label: `| API key | prod | abc |`.
fn later_cells(text: &str, label_end: usize) -> Vec<Range<usize>> {
    if !pattern!(r"^[`* ]*\|").is_match(&text[label_end..]) {
        return Vec::new();
    }
    let row = crate::text::line_around(text, label_end);
    if text[row.start..label_end].matches('|').count() != 1 {
        return Vec::new();
    }
    let (mut cells, mut cell_start) = (Vec::new(), label_end);
    for cell in text[label_end..row.end].split_inclusive('|') {
        let start = cell_start + cell.len() - cell.trim_start_matches([' ', '*', '`']).len();
        let end = start + value_length(&text[start..row.end], false, false);
        cell_start += cell.len();
        if text[end..cell_start].trim_matches([' ', '*', '`']) == "|" {
            cells.push(start..end);
        }
    }
    cells
}

/// A value has no space, and no letter of another script. Outside quotes it ends before the sentence's own signs.
fn value_length(text: &str, is_quoted: bool, is_in_query: bool) -> usize {
    let is_in_value = |byte: &u8| byte.is_ascii_graphic() && !b"\"'`".contains(byte) && !(is_in_query && *byte == b'&');
    let value = &text[..text.bytes().take(4096).take_while(is_in_value).count()];
    if is_quoted {
        // More words in the quotes make it a sentence.
        return if text[value.len()..].starts_with(' ') { 0 } else { value.len() };
    }
    let value = pattern!(r"\||</|\\n|;[A-Za-z ]+=").split(value).next().unwrap_or_default();
    value.trim_end_matches(['.', ',', ';', ':', ')', '*', '\\']).len()
}

/// The cells below a label that stands in the head of a table.
fn column_under(text: &str, label: Range<usize>) -> Vec<Range<usize>> {
    if !pattern!(r"^s?[`* ]*(?:\([^()\n]*\) *)?\|").is_match(&text[label.end..]) {
        return Vec::new();
    }
    let head = crate::text::line_around(text, label.start);
    let mut rows = text[head.end..].split_inclusive('\n').skip(1);
    let Some(rule) = rows.next().filter(|rule| pattern!(r"^[ |:]*-[ |:-]*\n?$").is_match(rule)) else {
        return Vec::new();
    };
    let column = text[head.start..label.start].matches('|').count();
    let (mut cells, mut row_start) = (Vec::new(), head.end + 1 + rule.len());
    for row in rows.take_while(|row| row.contains('|')) {
        let cell_start: usize = row.split_inclusive('|').take(column).map(str::len).sum();
        let cell = row[cell_start..].trim_start_matches([' ', '*', '`', '"']);
        let start = row_start + row.len() - cell.len();
        cells.push(start..start + value_length(cell, false, false));
        row_start += row.len();
    }
    cells
}

fn is_secret(text: &str, label: Label, tie: Tie) -> bool {
    let shortest = if label == Label::Key { SHORTEST_KEY } else { SHORTEST_PASSWORD };
    let is_time_or_shortcut =
        pattern!(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.+Z-]+$|^(?i-u:ctrl|cmd|alt|shift)\+").is_match(text);
    if text.len() < shortest || is_time_or_shortcut || value::is_placeholder(text) || value::is_reference(text) {
        return false;
    }
    // "All tests pass: 3f2a9c1" names a commit, and `token 0x…` a contract.
    let is_id = pattern!(r"^(?:[0-9a-f]{7,12}|[0-9a-f]{40})$").is_match(text);
    match label {
        Label::Key => {
            value::is_random(text) && !pattern!(r"^0x[0-9A-Fa-f]{40}$").is_match(text) && !(is_id && tie == Tie::Beside)
        }
        Label::ShortPassword if is_id => false,
        // `pass=Tulip2031`, but neither `pass=0.9512` nor `pass=second`.
        Label::ShortPassword if tie == Tie::Assigned && text.starts_with(char::is_alphabetic) => {
            value::is_random(text) || is_chosen_by_a_person(text, Tie::Stated)
        }
        Label::ShortPassword => value::is_random(text),
        Label::Password if tie == Tie::Beside => value::is_random(text) && !is_id,
        Label::Password => value::is_random(text) || is_chosen_by_a_person(text, tie),
    }
}

/// A weak password: a word with a number or a sign, or digits alone. A plain word counts only in an assignment.
fn is_chosen_by_a_person(text: &str, tie: Tie) -> bool {
    let is_technical = pattern!(concat!(
        r"(?i-u)pass(?:word|wd)?[0-9]?$|password|crypt|argon|sha-?[0-9]|pbkdf|base64|utf-?8|oauth|string|char|min|max",
        r"|^[0-9]{1,4}[-+/]|^[0-9.]+[a-z]{1,4}$|[<>{}\[\]()=,:/]|^[-#@]",
    ));
    let is_mixed = text.contains(|character: char| character.is_ascii_digit() || "!@#$%^&*".contains(character));
    let is_phrase = pattern!(r"^[a-z]{4,}(?:-[a-z]{4,}){3,}$").is_match(text);
    let is_name =
        text.contains('_') || pattern!(r"^(?:required|optional|prompt|undefined|hidden|masked)$").is_match(text);
    !value::is_stock(text)
        && !value::is_repetitive(text)
        && !is_technical.is_match(text)
        && (is_mixed || is_phrase || (tie == Tie::Assigned && !is_name))
}
