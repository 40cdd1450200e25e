//! Answers that never change, each worked out on first use and shared among threads.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

pub struct OnceMap<Key, Value>(Mutex<HashMap<Key, Value>>);

impl<Key, Value> Default for OnceMap<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Hash + Eq, Value: Clone> OnceMap<Key, Value> {
    /// No lock is held during `work`, so it may ask again. If two threads work on one key, the first answer stays.
    pub fn get_or<Asked>(&self, key: &Asked, work: impl FnOnce() -> Value) -> Value
    where
        Key: Borrow<Asked>,
        Asked: Hash + Eq + ToOwned<Owned = Key> + ?Sized,
    {
        if let Some(known) = self.answers().get(key) {
            return known.clone();
        }
        let value = work();
        self.answers().entry(key.to_owned()).or_insert(value).clone()
    }

    fn answers(&self) -> MutexGuard<'_, HashMap<Key, Value>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
