//! A claim as the cache keeps it.

use std::ops::Range;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::kinds::KINDS;
use super::{Claim, Setting};

type Saved<'a, Text> = (&'a str, &'a str, Text, Text, [usize; 4], Setting, bool);

impl Serialize for Claim {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { kind, label, key, value, range, part, setting, is_guess } = self;
        let saved: Saved<&str> =
            (kind.name, label, key, value, [range.start, range.end, part.start, part.end], *setting, *is_guess);
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Claim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (kind, label, key, value, ends, setting, is_guess) = Saved::<String>::deserialize(deserializer)?;
        let kind = KINDS.iter().find(|known| known.name == kind).ok_or_else(|| Error::custom("unknown kind"))?;
        let label = kind.labels.iter().chain([&kind.name]).find(|known| **known == label);
        let label = label.ok_or_else(|| Error::custom("unknown label"))?;
        let [range, part]: [Range<usize>; 2] = [ends[0]..ends[1], ends[2]..ends[3]];
        Ok(Self { kind, label, key, value, range, part, setting, is_guess })
    }
}
