//! Medians and 95% confidence intervals.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

const RESAMPLES: usize = 2000;
/// With fewer sites than this, there are too few ways to draw them.
const MIN_SITES: usize = 10;
/// The normal distribution has 95% of its weight within this many standard deviations.
const Z: f64 = 1.959_964;

/// A figure with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The figure of this corpus.
    pub value: f64,
    /// The interval's lower end. One page gives none.
    pub low: Option<f64>,
    /// Its upper end.
    pub high: Option<f64>,
}

/// A figure over the pages.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Distribution {
    /// The mean.
    pub mean: Estimate,
    /// The median.
    pub median: Estimate,
    /// The least.
    pub min: f64,
    /// The most.
    pub max: f64,
}

/// A figure over the repeats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The median.
    pub median: f64,
    /// The least.
    pub min: f64,
    /// The most.
    pub max: f64,
    /// The mean, with Student's interval on a logarithmic scale, where it cannot reach below zero.
    /// For a speed, it is the geometric mean.
    pub mean: Estimate,
}

fn median(values: &mut [f64]) -> Option<f64> {
    let count = values.len();
    let (below, middle, _) =
        (count > 0).then(|| values.select_nth_unstable_by(count / 2, f64::total_cmp))?;
    let other = below
        .iter()
        .copied()
        .reduce(f64::max)
        .filter(|_| count.is_multiple_of(2));
    Some(middle.midpoint(other.unwrap_or(*middle)))
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn range(values: &[f64]) -> Option<(f64, f64)> {
    values
        .iter()
        .copied()
        .reduce(f64::min)
        .zip(values.iter().copied().reduce(f64::max))
}

/// Half the width of Student's interval for the mean of `values`. One value gives none.
fn margin_of_mean(values: &[f64]) -> Option<f64> {
    /// By degrees of freedom, from 1. Beyond them, the first term of the series in 1/n is within
    /// 0.03.
    const STUDENT: [f64; 10] = [
        12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228,
    ];
    let (count, mean) = (values.len() as f64, mean(values)?);
    let beyond = Z + (Z.powi(3) + Z) / (4.0 * (count - 1.0));
    let factor = STUDENT.get(values.len().checked_sub(2)?).unwrap_or(&beyond);
    let squares = values.iter().map(|value| (value - mean).powi(2));
    Some(factor * (squares.sum::<f64>() / (count - 1.0) / count).sqrt())
}

impl Spread {
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        let value = mean(&values)?;
        let (min, max) = range(&values)?;
        let margin = margin_of_mean(&values);
        // The standard error of a mean's logarithm is its own over the mean.
        let factor = margin.map(|margin| (margin / value.max(f64::MIN_POSITIVE)).exp());
        Some(Self {
            median: median(&mut values)?,
            min,
            max,
            mean: Estimate::within_factor(value, factor),
        })
    }

    /// With the geometric mean, which is the one that suits ratios: a round that is twice as fast
    /// and one that is half as fast cancel out. Speeds with a zero among them have only the plain one.
    pub(crate) fn of_speeds(speeds: impl IntoIterator<Item = f64>) -> Option<Self> {
        let speeds = Vec::from_iter(speeds);
        let plain = Self::of(speeds.iter().copied())?;
        if plain.min <= 0.0 {
            return Some(plain);
        }
        let logarithms = Vec::from_iter(speeds.iter().map(|speed| speed.ln()));
        let value = mean(&logarithms)?.exp();
        let factor = margin_of_mean(&logarithms).map(f64::exp);
        let mean = Estimate::within_factor(value, factor);
        Some(Self { mean, ..plain })
    }
}

impl Estimate {
    /// A figure that was measured once, and so has no interval.
    pub fn single(value: f64) -> Self {
        Self {
            value,
            low: None,
            high: None,
        }
    }

    /// `change` applied to the value and to both ends. It must keep their order.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            value: change(self.value),
            low: self.low.map(&change),
            high: self.high.map(&change),
        }
    }

    /// A figure whose interval reaches by `factor` to each side.
    fn within_factor(value: f64, factor: Option<f64>) -> Self {
        let (low, high) = factor.map(|by| (value / by, value * by)).unzip();
        Self { value, low, high }
    }

    /// The ratio of two totals over a `population` of units, from the two figures of each unit in a
    /// random sample. `None` if the second figures add up to nothing.
    pub fn ratio(sample: &[(f64, f64)], population: usize) -> Option<Self> {
        let (above, below): (Vec<_>, Vec<_>) = sample.iter().copied().unzip();
        let size = mean(&below).filter(|size| *size > 0.0)?;
        let value = mean(&above)? / size;
        let residuals: Vec<_> = sample.iter().map(|(y, x)| y - value * x).collect();
        let unsampled = (1.0 - sample.len() as f64 / population as f64).max(0.0);
        let margin = if unsampled == 0.0 {
            Some(0.0)
        } else {
            margin_of_mean(&residuals).map(|margin| margin * unsampled.sqrt() / size)
        };
        Some(Self {
            value,
            low: margin.map(|margin| value - margin),
            high: margin.map(|margin| value + margin),
        })
    }

    /// A share of trials, with Wilson's interval. Unlike resampling, that allows for failures when
    /// none was seen.
    pub(crate) fn share(count: usize, of: usize) -> Option<Self> {
        let value = count as f64 / of as f64;
        let trials = of as f64;
        let centre = value + Z * Z / (2.0 * trials);
        let margin = Z * (value * (1.0 - value) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
        let end = |end: f64| Some((end / (1.0 + Z * Z / trials)).clamp(0.0, 1.0));
        (of > 0).then(|| Self {
            value,
            low: end(centre - margin),
            high: end(centre + margin),
        })
    }
}

/// Draws corpora like the one at hand. The pages of a site share their scripts, so sites are drawn
/// whole.
pub(crate) struct Bootstrap {
    units: Vec<Vec<usize>>,
    pub draws_sites: bool,
    seed: u64,
}

impl Bootstrap {
    /// `sites` has the site of each page.
    pub fn new<'a>(sites: impl Iterator<Item = &'a str>, seed: u64) -> Self {
        let mut by_site = BTreeMap::<_, Vec<_>>::new();
        sites
            .enumerate()
            .for_each(|(at, site)| by_site.entry(site).or_default().push(at));
        let draws_sites = by_site.len() >= MIN_SITES;
        let units = match draws_sites {
            true => by_site.into_values().collect(),
            false => by_site
                .into_values()
                .flatten()
                .map(|page| vec![page])
                .collect(),
        };
        Self {
            units,
            draws_sites,
            seed,
        }
    }

    /// A figure of the pages that have a value, with its percentile interval.
    fn estimate<T: Copy>(
        &self,
        values: &[Option<T>],
        figure: impl Fn(&mut [T]) -> Option<f64>,
    ) -> Option<Estimate> {
        let units = self.units.iter().map(|pages| {
            pages
                .iter()
                .filter_map(|&page| *values.get(page)?)
                .collect::<Vec<_>>()
        });
        let units: Vec<_> = units.filter(|unit| !unit.is_empty()).collect();
        let value = figure(&mut units.concat())?;
        let mut random = Rng::with_seed(self.seed);
        let mut drawn = Vec::new();
        let figures = (0..if units.len() > 1 { RESAMPLES } else { 0 }).filter_map(|_| {
            drawn.clear();
            (0..units.len())
                .for_each(|_| drawn.extend_from_slice(&units[random.usize(..units.len())]));
            figure(&mut drawn)
        });
        let mut figures: Vec<_> = figures.collect();
        figures.sort_by(f64::total_cmp);
        let tail = figures.len() / 40;
        Some(Estimate {
            value,
            low: figures.get(tail).copied(),
            high: figures.iter().rev().nth(tail).copied(),
        })
    }

    pub fn distribution(&self, values: impl Iterator<Item = Option<f64>>) -> Option<Distribution> {
        let values: Vec<_> = values.collect();
        let (min, max) = range(&values.iter().flatten().copied().collect::<Vec<_>>())?;
        let mean = self.estimate(&values, |values| mean(values))?;
        let median = self.estimate(&values, median)?;
        Some(Distribution {
            mean,
            median,
            min,
            max,
        })
    }

    /// The sum of each page's first figure over that of its second.
    pub fn ratio(&self, pairs: impl Iterator<Item = (f64, f64)>) -> Option<Estimate> {
        self.estimate(&pairs.map(Some).collect::<Vec<_>>(), |pairs| {
            let (above, below) = pairs
                .iter()
                .fold((0.0, 0.0), |all, own| (all.0 + own.0, all.1 + own.1));
            (below > 0.0).then(|| above / below)
        })
    }

    /// The share of all bytes that is gone, from each page's bytes before and after.
    pub fn saving(&self, sizes: impl Iterator<Item = (u64, u64)>) -> Option<Estimate> {
        self.estimate(&sizes.map(Some).collect::<Vec<_>>(), |sizes| {
            let (before, after) = sizes
                .iter()
                .fold((0, 0), |all, size| (all.0 + size.0, all.1 + size.1));
            saving(before, after)
        })
    }
}

/// The share of `before` that is gone.
pub(crate) fn saving(before: u64, after: u64) -> Option<f64> {
    (before > 0).then(|| 1.0 - after as f64 / before as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(estimate: Estimate) -> String {
        format!(
            "{:.3} {:.3} {:.3}",
            estimate.value,
            estimate.low.unwrap(),
            estimate.high.unwrap()
        )
    }

    #[test]
    fn intervals_are_those_of_the_textbooks() {
        assert_eq!(ends(Estimate::share(81, 263).unwrap()), "0.308 0.255 0.366");
        assert_eq!(ends(Estimate::share(20, 20).unwrap()), "1.000 0.839 1.000");
        let spread = Spread::of([4.0, 1.0, 2.0, 9.0]).unwrap();
        assert_eq!(
            (spread.median, ends(spread.mean).as_str()),
            (3.0, "4.000 0.971 16.476")
        );
        assert_eq!(
            (
                Spread::of([7.0]).unwrap().mean.low,
                Spread::of([]),
                Estimate::share(0, 0)
            ),
            (None, None, None)
        );
    }

    #[test]
    fn a_fast_round_and_a_slow_one_cancel_out() {
        let mean = |speeds: [f64; 3]| Spread::of_speeds(speeds).unwrap().mean;
        assert_eq!(ends(mean([0.5, 1.0, 2.0])), "1.000 0.179 5.596");
        assert_eq!(mean([0.0, 1.0, 2.0]).value, 1.0);
    }

    #[test]
    fn pages_of_one_site_count_as_one_draw() {
        let width = |site_of: fn(usize) -> usize| {
            let sites: Vec<_> = (0..400).map(|page| site_of(page).to_string()).collect();
            let values = (0..400).map(|page| Some(f64::from(page / 25 % 2)));
            let mean = Bootstrap::new(sites.iter().map(String::as_str), 1)
                .distribution(values)
                .unwrap()
                .mean;
            mean.high.unwrap() - mean.low.unwrap()
        };
        // The standard error of a half is 0.5 over the root of the number of draws.
        assert!((width(|page| page) - 2.0 * Z * 0.5 / 20.0).abs() < 0.01);
        assert!((width(|page| page / 25) - 2.0 * Z * 0.5 / 4.0).abs() < 0.07);
    }
}
