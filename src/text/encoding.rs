//! Bytes to text.

/// The text as the agent reads it, with `\n` line ends: UTF-8, or what a BOM says, and U+FFFD for any other byte.
pub fn plain(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}
