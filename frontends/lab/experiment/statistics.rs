//! What is said of many numbers.

/// The normal quantile of a two-sided 95%.
const Z: f64 = 1.959_964;

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub(super) fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// A 95% interval for the mean: Wilson's if the values `are_truths`, each 0 or 1, and else Student's.
pub(super) fn interval(values: &[f64], are_truths: bool) -> Option<[f64; 2]> {
    let (mean, count) = (mean(values)?, values.len() as f64);
    let (centre, half) = if are_truths {
        let room = Z * Z / count;
        ((mean + room / 2.0) / (1.0 + room), Z * ((mean * (1.0 - mean) + room / 4.0) / count).sqrt() / (1.0 + room))
    } else {
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (mean, student(values.len() - 1)? * (squares / (count - 1.0) / count).sqrt())
    };
    Some([centre - half, centre + half])
}

/// The 97.5% quantile of Student's t, to three digits: from a table, and then by Fisher's series. A statistics crate
/// would bring a linear algebra one with it.
fn student(freedom: usize) -> Option<f64> {
    let series = [(Z.powi(3) + Z) / 4.0, (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0, 2.555];
    let far = || series.iter().rev().fold(0.0, |sum, term| (sum + term) / freedom as f64) + Z;
    Some([12.706, 4.303, 3.182, 2.776, 2.571].get(freedom.checked_sub(1)?).copied().unwrap_or_else(far))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_those_of_the_tables() {
        for (freedom, quantile) in [(6, 2.447), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((student(freedom).unwrap() - quantile).abs() < 0.002, "{freedom}");
        }
        let rounded = |values: &[f64], are_truths| {
            interval(values, are_truths).map(|ends| ends.map(|end| (end * 1000.0).round()))
        };
        assert_eq!(rounded(&[1.0; 10], true), Some([722.0, 1000.0]));
        assert_eq!((rounded(&[1.0, 2.0, 3.0], false), rounded(&[5.0], false)), (Some([-484.0, 4484.0]), None));
    }

    #[test]
    fn a_median_is_the_middle() {
        assert_eq!([median(&[]), median(&[9.0, 1.0, 2.0]), median(&[4.0, 1.0])], [None, Some(2.0), Some(2.5)]);
    }
}
