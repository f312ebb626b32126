use crate::harness::record;
use std::fmt::{self, Debug};

// The generator is written out here because the kit has no dependencies, so that one compiler call
// builds it. `tests/rng.rs` holds it against `rand_mt`.
const WORDS: usize = 624;
const SHIFT: usize = 397;

/// A seeded source of random numbers: the same seed always gives the same numbers.
///
/// It is MT19937, drawn from as NumPy's legacy `RandomState` does.
///
/// ```
/// let mut values = [1, 2, 3, 4];
/// grader_kit::Rng::new(42).shuffle(&mut values);
/// assert_eq!(values, [2, 4, 1, 3]);
/// ```
#[derive(Clone)]
pub struct Rng {
    state: [u32; WORDS],
    next: usize,
    draws: u64,
}

impl Rng {
    /// Starts the sequence of numbers that belongs to `seed`.
    #[track_caller]
    pub fn new(seed: u32) -> Self {
        record::new_generator(seed);
        Self::unrecorded(seed)
    }

    /// A number in `0..n`. With `n` = 1 there is no choice, and nothing is drawn.
    ///
    /// # Panics
    /// If `n` is 0.
    #[track_caller]
    pub fn below(&mut self, n: usize) -> usize {
        assert!(n > 0, "rng.below(0): there is no number below 0");
        record::below(n, self.draws);
        self.at_most(n - 1)
    }

    /// Puts `items` in a random order. Fewer than two items draw nothing.
    #[track_caller]
    pub fn shuffle<T: Debug>(&mut self, items: &mut [T]) {
        record::shuffle(items.len(), &items, self.draws);
        let mut last = items.len();
        while last > 1 {
            last -= 1;
            items.swap(last, self.at_most(last));
        }
    }

    pub(crate) fn unrecorded(seed: u32) -> Self {
        let mut state = [seed; WORDS];
        for i in 1..WORDS {
            let mixed = state[i - 1] ^ (state[i - 1] >> 30);
            state[i] = mixed.wrapping_mul(1_812_433_253).wrapping_add(i as u32);
        }
        Self {
            state,
            next: 0,
            draws: 0,
        }
    }

    fn at_most(&mut self, max: usize) -> usize {
        if max == 0 {
            return 0;
        }
        let max = max as u64;
        let mask = u64::MAX >> max.leading_zeros();
        loop {
            let mut bits = u64::from(self.draw());
            if max > u64::from(u32::MAX) {
                bits = (bits << 32) | u64::from(self.draw());
            }
            if bits & mask <= max {
                return (bits & mask) as usize;
            }
        }
    }

    fn draw(&mut self) -> u32 {
        let here = self.next;
        self.next = (here + 1) % WORDS;
        self.draws += 1;
        let joined = (self.state[here] & 0x8000_0000) | (self.state[self.next] & 0x7fff_ffff);
        let twist = if joined & 1 == 1 { 0x9908_b0df } else { 0 };
        let mut word = self.state[(here + SHIFT) % WORDS] ^ (joined >> 1) ^ twist;
        self.state[here] = word;
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^ (word >> 18)
    }
}

impl Debug for Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rng after {} draws", self.draws)
    }
}
