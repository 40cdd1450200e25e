//! Git's deltas: an object as pieces of another, and what lies between them.

/// Bytes are compared this many at a time.
const CHUNK: usize = 256;

/// What a delta makes of `base`. `None` if it is damaged, or makes more than `most` bytes.
pub(super) fn apply(base: &[u8], mut delta: &[u8], most: usize) -> Option<Vec<u8>> {
    read_number(&mut delta).filter(|length| *length == base.len())?;
    let length = read_number(&mut delta).filter(|length| *length <= most)?;
    let mut result = Vec::with_capacity(length);
    while let Some(&order) = delta.split_off_first() {
        let part = match order {
            0 => return None,
            1..128 => delta.split_off(..usize::from(order))?,
            _ => {
                // The low bits say which of four bytes of offset and three of length follow.
                let mut numbers = [0; 8];
                for bit in (0..7).filter(|bit| order >> bit & 1 == 1) {
                    numbers[bit] = *delta.split_off_first()?;
                }
                let numbers = u64::from_le_bytes(numbers);
                let (from, count) = (numbers as u32 as usize, (numbers >> 32) as usize);
                base.get(from..)?.get(..if count == 0 { 1 << 16 } else { count })?
            }
        };
        (part.len() <= length - result.len()).then(|| result.extend_from_slice(part))?;
    }
    (result.len() == length).then_some(result)
}

fn read_number(bytes: &mut &[u8]) -> Option<usize> {
    let last = bytes.iter().take(4).position(|byte| *byte < 128)?;
    Some(bytes.split_off(..=last)?.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 127)))
}

/// Seven bits to a byte, the lowest first.
pub(super) fn write_number(into: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        into.push(number as u8 | 128);
        number >>= 7;
    }
    into.push(number as u8);
}

/// How many bytes the two start with in common.
pub(super) fn shared_start(one: &[u8], other: &[u8]) -> usize {
    let chunks = one.chunks_exact(CHUNK).zip(other.chunks_exact(CHUNK));
    let whole = chunks.take_while(|(one, other)| one == other).count() * CHUNK;
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(one, other)| one == other).count()
}

/// Copies what the two share at their start and end, and spells out what lies between.
pub(super) fn between(base: &[u8], new: &[u8]) -> Vec<u8> {
    let head = shared_start(base, new);
    let (old_rest, new_rest) = (&base[head..], &new[head..]);
    let whole = old_rest
        .rchunks_exact(CHUNK)
        .zip(new_rest.rchunks_exact(CHUNK))
        .take_while(|(one, other)| one == other)
        .count()
        * CHUNK;
    let tail = whole
        + old_rest
            .iter()
            .rev()
            .skip(whole)
            .zip(new_rest.iter().rev().skip(whole))
            .take_while(|(one, other)| one == other)
            .count();
    let (old_middle, mut middle) = (&old_rest[..old_rest.len() - tail], &new_rest[..new_rest.len() - tail]);
    let mut delta = Vec::new();
    write_number(&mut delta, base.len());
    write_number(&mut delta, new.len());
    copy(&mut delta, 0, head);
    // An archive changes a tree in two places far apart; what lies between them is shared too.
    let probe = middle.get(CHUNK..CHUNK * 2).and_then(|probe| memchr::memmem::find(old_middle, probe));
    if let Some(from) = probe {
        let run = old_middle[from..]
            .chunks_exact(CHUNK)
            .zip(middle[CHUNK..].chunks_exact(CHUNK))
            .take_while(|(one, other)| one == other)
            .count()
            * CHUNK;
        insert(&mut delta, &middle[..CHUNK]);
        copy(&mut delta, head + from, run);
        middle = &middle[CHUNK + run..];
    }
    insert(&mut delta, middle);
    copy(&mut delta, base.len() - tail, tail);
    delta
}

fn copy(delta: &mut Vec<u8>, from: usize, length: usize) {
    const MOST: usize = 0xff_ffff;
    for start in (0..length).step_by(MOST) {
        delta.push(0xff);
        delta.extend(((from + start) as u32).to_le_bytes());
        delta.extend(&((length - start).min(MOST) as u32).to_le_bytes()[..3]);
    }
}

fn insert(delta: &mut Vec<u8>, bytes: &[u8]) {
    for chunk in bytes.chunks(127) {
        delta.push(chunk.len() as u8);
        delta.extend(chunk);
    }
}
