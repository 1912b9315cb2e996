//! Each property, on its samples and on seeded manglings of them.

use fastrand::Rng;

fn mangled(samples: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = samples[random.usize(..samples.len())].clone();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..4).pow(3));
        let other = &samples[random.usize(..samples.len())];
        let new = match random.u8(..12) {
            0 => {
                bytes.truncate(start);
                continue;
            }
            1..=3 => Vec::new(),
            4 => b"18446744073709551615".into(),
            5 | 6 => other[random.usize(..other.len())..]
                .iter()
                .take(random.usize(..60))
                .copied()
                .collect(),
            7 => vec![random.u8(..)],
            _ => Vec::from_iter(random.choice(*b"\r\n\"',;:<>{}()/%# 09\0\xff")),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

#[test]
fn every_property_holds() {
    for property in leanwarc_fuzz::ALL {
        let (samples, mut random) = ((property.samples)(), Rng::with_seed(1));
        let is_taken = |bytes: &[u8]| {
            std::panic::catch_unwind(|| (property.check)(bytes))
                .unwrap_or_else(|_| panic!("{}: {}", property.name, bytes.escape_ascii()))
        };
        for (at, sample) in samples.iter().enumerate() {
            assert!(
                is_taken(sample),
                "{}: sample {at} is refused",
                property.name
            );
        }
        for _ in 0..400 {
            is_taken(&mangled(&samples, &mut random));
        }
    }
}
