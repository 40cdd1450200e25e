//! Bytes to text and back, without loss.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Charset {
    Utf8,
    Utf16 {
        big_endian: bool,
    },
    /// Every byte has a character here, so any other file survives the round trip too.
    Windows1252,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    charset: Charset,
    bom: &'static [u8],
}

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

/// The text with its own line ends, and how to write it back.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    if let Some((text, encoding)) = decode_utf16(bytes) {
        return (text.into(), encoding);
    }
    let (bom, rest) = bytes.strip_prefix(UTF8_BOM).map_or((&[][..], bytes), |rest| (UTF8_BOM, rest));
    match std::str::from_utf8(rest) {
        Ok(text) => (text.into(), Encoding { charset: Charset::Utf8, bom }),
        Err(_) => (WINDOWS_1252.decode_without_bom_handling(rest).0, Encoding { charset: Charset::Windows1252, bom }),
    }
}

fn decode_utf16(bytes: &[u8]) -> Option<(String, Encoding)> {
    let (big_endian, bom): (bool, &'static [u8]) = match bytes {
        [0xff, 0xfe, ..] => (false, b"\xff\xfe"),
        [0xfe, 0xff, ..] => (true, b"\xfe\xff"),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => (false, b""),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => (true, b""),
        _ => return None,
    };
    let (pairs, []) = bytes[bom.len()..].as_chunks::<2>() else { return None };
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()?;
    Some((text, Encoding { charset: Charset::Utf16 { big_endian }, bom }))
}

/// The text with `\n` line ends: what every reader works on.
pub fn plain(bytes: &[u8]) -> String {
    let (text, _) = decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.bom.to_vec();
        match self.charset {
            Charset::Utf8 => bytes.extend(text.as_bytes()),
            Charset::Utf16 { big_endian: true } => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Charset::Utf16 { big_endian: false } => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            // A character that the charset lacks becomes `&#NNN;`, which Markdown reads back.
            Charset::Windows1252 => bytes.extend(WINDOWS_1252.encode(text).0.iter()),
        }
        bytes
    }
}
