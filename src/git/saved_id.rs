//! An [`Id`] in serde, for `#[serde(with = ...)]`. Git2 has no such feature.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Id;

pub fn serialize<S: Serializer>(id: &Id, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(id.as_bytes())
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Id, D::Error> {
    Id::from_bytes(<&[u8]>::deserialize(deserializer)?).map_err(Error::custom)
}

#[derive(Serialize, Deserialize)]
struct Saved(#[serde(with = "self")] Id);

pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(id: &Option<Id>, serializer: S) -> Result<S::Ok, S::Error> {
        id.map(Saved).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Id>, D::Error> {
        Ok(Option::<Saved>::deserialize(deserializer)?.map(|saved| saved.0))
    }
}

pub mod list {
    use super::*;

    pub fn serialize<S: Serializer>(ids: &[Id], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(ids.iter().copied().map(Saved))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Id>, D::Error> {
        Ok(Vec::<Saved>::deserialize(deserializer)?.into_iter().map(|saved| saved.0).collect())
    }
}
