//! Measurements, and their medians.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tokio::time::error::Elapsed;

/// One run's measurements. Each name ends in its unit.
pub type Figures = BTreeMap<&'static str, f64>;

/// The runs of several subjects.
#[derive(Default)]
pub struct Runs(BTreeMap<String, Vec<Figures>>);

impl Runs {
    pub fn add(&mut self, subject: &str, figures: Figures) {
        let told: Vec<_> =
            figures.iter().map(|(name, value)| format!("{name}={value:.2}")).collect();
        eprintln!("{subject}: {}", told.join(" "));
        self.0.entry(subject.into()).or_default().push(figures);
    }

    pub fn median(&self, subject: &str, name: &str) -> Option<f64> {
        let values = self.0.get(subject)?.iter().filter_map(|run| run.get(name).copied());
        percentile(values.collect(), 50)
    }

    fn medians(&self, subject: &str) -> Figures {
        let names = self.0[subject].iter().flat_map(Figures::keys);
        names.filter_map(|&name| Some((name, self.median(subject, name)?))).collect()
    }
}

impl Serialize for Runs {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.keys().map(|subject| (subject, self.medians(subject))))
    }
}

#[derive(Default, Serialize)]
pub struct Results {
    /// The scenario `moves`.
    pub servers: Runs,
    /// All the others.
    pub scenarios: Runs,
    /// What could not be run here, and why.
    pub not_run: BTreeMap<String, String>,
    /// What went wrong, and why. The rest is still measured.
    pub failed: BTreeMap<String, String>,
}

impl Results {
    /// Notes an error, or that a server stopped answering.
    pub fn unless_failed<T>(
        &mut self,
        what: &str,
        outcome: Result<Result<T>, Elapsed>,
    ) -> Option<T> {
        let outcome = outcome.unwrap_or_else(|late| Err(late.into()));
        outcome.map_err(|error| self.failed.insert(what.into(), format!("{error:#}"))).ok()
    }
}

/// By nearest rank, so it is always a value that was measured.
fn percentile(mut values: Vec<f64>, percent: usize) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get((values.len() * percent).div_ceil(100).checked_sub(1)?).copied()
}

pub fn percentile_ms(times: &[Duration], percent: usize) -> f64 {
    percentile(times.iter().copied().map(ms).collect(), percent).unwrap_or(f64::NAN)
}

pub fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn us_each(time: Duration, count: usize) -> f64 {
    time.as_secs_f64() * 1e6 / count as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let times: Vec<_> = (1..=200).rev().map(Duration::from_secs).collect();
        assert_eq!([50, 99, 100].map(|p| percentile_ms(&times, p)), [100e3, 198e3, 200e3]);
        assert!(percentile_ms(&[], 50).is_nan());
    }

    #[test]
    fn each_figure_has_its_own_median() {
        let mut runs = Runs::default();
        for (a, b) in [(9.0, 2.0), (1.0, 3.0), (5.0, 1.0)] {
            runs.add("relay", [("a", a), ("b", b)].into());
        }
        assert_eq!(serde_json::to_string(&runs).unwrap(), r#"{"relay":{"a":5.0,"b":2.0}}"#);
    }
}
