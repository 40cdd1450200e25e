//! The only module that reads the clock.

use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, Local, NaiveDate, TimeDelta, Utc};
use jiff::tz::{TimeZone, TimeZoneDatabase};

#[derive(Clone)]
pub struct Clock {
    pub today: NaiveDate,
    now: DateTime<Utc>,
    zone: Option<TimeZone>,
}

impl Clock {
    pub fn new(today: Option<NaiveDate>, zone: Option<TimeZone>) -> Self {
        let now = Utc::now();
        let mut clock = Self { today: now.date_naive(), now, zone };
        clock.today = today.unwrap_or_else(|| clock.day_of(now.timestamp()));
        if let Some(day) = today {
            clock.now = day.and_time(now.time()).and_utc();
        }
        clock
    }

    /// The user's calendar day at a Unix time.
    pub fn day_of(&self, seconds: i64) -> NaiveDate {
        let seconds = seconds.clamp(0, 1 << 37);
        let time = DateTime::from_timestamp(seconds, 0).unwrap_or_default();
        match &self.zone {
            Some(zone) => {
                let offset = zone.to_offset(jiff::Timestamp::from_second(seconds).unwrap_or_default());
                (time + TimeDelta::seconds(offset.seconds().into())).date_naive()
            }
            None => time.with_timezone(&Local).date_naive(),
        }
    }

    pub fn days_since(&self, day: NaiveDate) -> i64 {
        (self.today - day).num_days()
    }

    pub fn utc_stamp(&self) -> String {
        self.now.format("%Y-%m-%dT%H:%M:%SZ").to_string()
    }

    pub fn nanoseconds(&self) -> u32 {
        self.now.timestamp_subsec_nanos()
    }
}

/// From jiff's copy of the zones: loading chrono-tz's tables costs every start two milliseconds.
pub fn zone_named(name: &str) -> Option<TimeZone> {
    Some(name).filter(|name| !name.is_empty()).and_then(|name| TimeZoneDatabase::bundled().get(name).ok())
}

pub fn unix_now() -> i64 {
    Utc::now().timestamp()
}

pub fn unix_seconds(time: SystemTime) -> i64 {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    i64::try_from(since_epoch.as_secs()).unwrap_or(i64::MAX)
}

pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn has_run(&self, time: Duration) -> bool {
        self.0.elapsed() >= time
    }
}
