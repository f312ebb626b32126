//! The expected values are NumPy's, from `RandomState`.

use grader_kit::Rng;

fn shuffled(count: u8) -> Vec<u8> {
    let mut items: Vec<u8> = (1..=count).collect();
    Rng::new(42).shuffle(&mut items);
    items
}

#[test]
fn seed_42_draws_as_numpy_does() {
    let mut rng = Rng::new(42);
    let drawn: Vec<usize> = (0..8).map(|_| rng.below(10)).collect();
    assert_eq!(drawn, [6, 3, 7, 4, 6, 9, 2, 6]);
}

#[test]
fn seed_42_shuffles_as_numpy_does() {
    assert_eq!(shuffled(4), [2, 4, 1, 3]);
    assert_eq!(shuffled(9), [8, 2, 6, 1, 9, 3, 5, 4, 7]);
}

#[test]
fn no_choice_draws_nothing() {
    let mut rng = Rng::new(42);
    assert_eq!(rng.below(1), 0);
    rng.shuffle(&mut [7]);
    rng.shuffle::<u8>(&mut []);
    assert_eq!(rng.below(10), 6);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn the_raw_stream_is_mt19937_across_several_refills() {
    assert_eq!(Rng::new(42).below(1 << 32), 1_608_637_542);
    for seed in [0, 1, 42, u32::MAX] {
        let (mut ours, mut theirs) = (Rng::new(seed), rand_mt::Mt::new(seed));
        for _ in 0..2_000 {
            assert_eq!(ours.below(1 << 32), theirs.next_u32() as usize);
        }
    }
}

#[test]
#[should_panic(expected = "no number below 0")]
fn below_zero_says_why_it_panics() {
    Rng::new(42).below(0);
}
