//! A duration that is configured as a number of seconds.

use std::time::Duration;

use miette::Result;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let is_valid = (0.0..=86_400.0).contains(&seconds);
        is_valid.then(|| Self(Duration::from_secs_f64(seconds))).ok_or("expected seconds from 0 to 86400")
    }
}
