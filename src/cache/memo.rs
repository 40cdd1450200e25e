//! The answers of one audit, for the next. A question holds all that its answer rests on, so no answer is ever out of
//! date: after a change, another question is asked.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// With fewer answers, an audit is not worth a file.
const FEWEST_ANSWERS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unasked,
    Recalled,
    New,
}

/// The default one starts empty, and is not saved.
#[derive(Default)]
pub struct Memo {
    /// The store's folder, and the topic.
    home: Option<(PathBuf, &'static str)>,
    /// Each as JSON, by the hash of its question.
    answers: Mutex<Answers>,
}

type Answers = HashMap<u64, (Arc<[u8]>, State)>;

impl Memo {
    pub fn open(root: &Path, topic: &'static str) -> Self {
        let (bytes, mut answers) = (super::read(root, topic).unwrap_or_default(), Answers::default());
        let mut rest = &bytes[..];
        while let Some((key, tail)) = rest.split_first_chunk()
            && let Some(end) = memchr::memchr(b'\n', tail)
        {
            answers.insert(u64::from_le_bytes(*key), (tail[..end].into(), State::Unasked));
            rest = &tail[end + 1..];
        }
        Self { home: Some((root.to_path_buf(), topic)), answers: Mutex::new(answers) }
    }

    /// What `work` answers. `question` is a name for the work, and everything that the work reads.
    pub fn recall<Answer: Serialize + DeserializeOwned>(
        &self,
        question: impl Hash,
        work: impl FnOnce() -> Answer,
    ) -> Answer {
        let key = super::hash(question);
        if let Some(answer) = self.answer_under(key) {
            return answer;
        }
        let answer = work();
        if let Ok(bytes) = serde_json::to_vec(&answer) {
            self.answers().insert(key, (bytes.into(), State::New));
        }
        answer
    }

    /// The answer to a question, if there is one already.
    pub fn answer_to<Answer: DeserializeOwned>(&self, question: impl Hash) -> Option<Answer> {
        self.answer_under(super::hash(question))
    }

    fn answer_under<Answer: DeserializeOwned>(&self, key: u64) -> Option<Answer> {
        // The lock is let go before the answer is parsed.
        let known = self.answers().get_mut(&key).map(|(answer, state)| {
            if *state == State::Unasked {
                *state = State::Recalled;
            }
            answer.clone()
        });
        serde_json::from_slice(&known?).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.answers().is_empty()
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps only what was asked for, so the file does not grow with time.
    pub fn save(&self) {
        let answers = self.answers();
        let has_changed = answers.values().any(|(_, state)| *state != State::Recalled);
        let Some((root, topic)) = self.home.as_ref().filter(|_| has_changed && answers.len() >= FEWEST_ANSWERS) else {
            return;
        };
        let mut bytes = Vec::new();
        for (key, (answer, _)) in answers.iter().filter(|(_, (_, state))| *state != State::Unasked) {
            [&key.to_le_bytes()[..], answer, b"\n"].iter().for_each(|part| bytes.extend_from_slice(part));
        }
        super::write(root, topic, bytes);
    }
}
