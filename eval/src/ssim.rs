//! The structural similarity of two grey pictures (Wang et al., 2004), with scikit-image's
//! defaults: a sliding window of 7 by 7 pixels, and sample variances. The `image-compare` crate
//! does not divide its variances, so its figures could not be set beside others'.

use image::GrayImage;

const WINDOW: usize = 7;
const AREA: f64 = (WINDOW * WINDOW) as f64;
const C1: f64 = (0.01 * 255.0) * (0.01 * 255.0);
const C2: f64 = (0.03 * 255.0) * (0.03 * 255.0);

/// The sums of a, b, a² + b² and ab.
type Sums = [i32; 4];

fn add(sums: &mut Sums, more: Sums, sign: i32) {
    sums.iter_mut()
        .zip(more)
        .for_each(|(sum, more)| *sum += sign * more);
}

fn window(sums: Sums) -> f64 {
    if sums[2] == 2 * sums[3] {
        return 1.0;
    }
    let [a, b, squares, product] = sums.map(|sum| f64::from(sum) / AREA);
    let sample = AREA / (AREA - 1.0);
    let variances = sample * (squares - a * a - b * b);
    let covariance = sample * (product - a * b);
    (2.0 * a * b + C1) * (2.0 * covariance + C2) / ((a * a + b * b + C1) * (variances + C2))
}

/// The mean over all windows. The pictures have one size.
pub(crate) fn ssim(a: &GrayImage, b: &GrayImage) -> f64 {
    let width = a.width() as usize;
    let height = a.height() as usize;
    let mut columns = vec![Sums::default(); width];
    let mut total = 0.0;
    let mut count = 0_u64;
    for y in 0..height {
        for (row, sign) in [(Some(y), 1), (y.checked_sub(WINDOW), -1)] {
            let Some(start) = row.map(|row| row * width) else {
                continue;
            };
            for (column, (&a, &b)) in columns
                .iter_mut()
                .zip(a.as_raw()[start..].iter().zip(&b.as_raw()[start..]))
            {
                let a = i32::from(a);
                let b = i32::from(b);
                add(column, [a, b, a * a + b * b, a * b], sign);
            }
        }
        let mut sums = Sums::default();
        for x in 0..if y + 1 >= WINDOW { width } else { 0 } {
            add(&mut sums, columns[x], 1);
            if x + 1 >= WINDOW {
                total += window(sums);
                count += 1;
                add(&mut sums, columns[x + 1 - WINDOW], -1);
            }
        }
    }
    if count == 0 {
        f64::from(a == b)
    } else {
        total / count as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_scikit_image() {
        let a = GrayImage::from_fn(40, 30, |x, y| [((x * 7 + y * y) % 256) as u8].into());
        let b = GrayImage::from_fn(40, 30, |x, y| {
            [((x * 7 + y * y + x * y % 23 * u32::from(x > 15)) % 256) as u8].into()
        });
        assert_eq!(
            format!("{:.6} {}", ssim(&a, &b), ssim(&a, &a)),
            "0.853847 1"
        );
    }
}
