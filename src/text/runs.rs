//! Finds the words of a long text quickly.

use std::ops::Range;

/// Calls `visit` with each run of bytes that pass the test. Sixty-four bytes are tested at a time, without a branch:
/// a loop that stops at each word's end spends most of its time on wrong guesses of where that is.
pub fn each(bytes: &[u8], is_member: impl Fn(u8) -> bool, mut visit: impl FnMut(Range<usize>)) {
    let mut start = None;
    for (offset, block) in (0..).step_by(64).zip(bytes.chunks(64)) {
        let mut flags = [0u8; 64];
        flags.iter_mut().zip(block).for_each(|(flag, byte)| *flag = u8::from(is_member(*byte)));
        // The product gathers the lowest bit of each of eight bytes in the highest byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let members = flags.as_chunks().0.iter().rev().fold(0, |members, eight| members << 8 | gather(eight));
        let mut edges = members ^ (members << 1 | u64::from(start.is_some()));
        while edges != 0 {
            let at = offset + edges.trailing_zeros() as usize;
            match start.take() {
                Some(start) => visit(start..at),
                None => start = Some(at),
            }
            edges &= edges - 1;
        }
    }
    if let Some(start) = start {
        visit(start..bytes.len());
    }
}
