//! The ID of a ticket, a person or a channel. `show` lists it, and nothing can check it.

use crate::claims::claim::{About, Claim, Setting};
use crate::claims::word::Word;

const STANDARDS: [&str; 6] = ["UTF", "SHA", "ISO", "RFC", "AES", "GPT"];

pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    let text = word.text;
    let all = |text: &str, test: fn(&u8) -> bool| !text.is_empty() && text.as_bytes().iter().all(test);
    let (board, number) = text.split_once('-').unwrap_or_default();
    let is_key = board.len() > 1 && all(board, u8::is_ascii_uppercase) && all(number, u8::is_ascii_digit);
    let handle = text.strip_prefix(['#', '@']).unwrap_or_default();
    let is_handle = word.setting == Setting::Prose && all(handle, |byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    let is_channel = (9..=11).contains(&text.len())
        && text.starts_with("C0")
        && all(text, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_id = ((is_key && !STANDARDS.contains(&board)) || is_handle || is_channel) && word.setting != Setting::Fence;
    if is_id {
        claims.push(word.claim(About::Ticket(text.to_string())));
    }
    is_id
}
