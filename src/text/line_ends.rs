//! Gives a text the line ends of an earlier version of it.

use foldhash::HashMap;

/// `text` with CRLF on each line that has it in `model`; a new line follows the model's first. A text that has CR
/// already is left as it is.
pub fn like(model: &[u8], text: Vec<u8>) -> Vec<u8> {
    if text.contains(&b'\r') || !model.contains(&b'\r') {
        return text;
    }
    let lines = || model.split_inclusive(|byte| *byte == b'\n').filter_map(|line| line.strip_suffix(b"\n"));
    let has_cr: HashMap<&[u8], bool> =
        lines().map(|line| line.strip_suffix(b"\r").map_or((line, false), |line| (line, true))).collect();
    let is_usual = lines().next().is_some_and(|first| first.ends_with(b"\r"));
    let ended = text.split_inclusive(|byte| *byte == b'\n').flat_map(|line| match line.strip_suffix(b"\n") {
        Some(bare) if has_cr.get(bare).copied().unwrap_or(is_usual) => [bare, b"\r\n"],
        _ => [line, b""],
    });
    ended.flatten().copied().collect()
}
