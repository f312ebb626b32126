//! Names that may be one person's, spelled in two ways.

use crate::class::sheets::letters;
use std::collections::HashMap;

/// A shorter part of a name is in too many others by chance.
const MIN_PART_LETTERS: usize = 3;
/// From so many letters on, two slips still leave a name recognisable.
const LONG_NAME: usize = 6;
/// A longer name is cut, as the number of its pieces grows with the square of its length.
const MAX_LETTERS: usize = 40;

/// People by pieces of their names, so that a look-up does not take longer in a larger class.
#[derive(Default)]
pub struct Likenesses {
    /// The keys are each name, whole and with one letter left out.
    by_typo: HashMap<String, Vec<(usize, String)>>,
    /// The keys are each name, and each of its words.
    by_word: HashMap<String, Vec<usize>>,
    /// The keys are each run of letters in a name.
    by_piece: HashMap<String, Vec<usize>>,
}

impl Likenesses {
    pub fn add(&mut self, person: usize, name: &str) {
        let whole = plain(name);
        for typo in typos(&whole) {
            let bearers = self.by_typo.entry(typo).or_default();
            bearers.push((person, whole.clone()));
        }
        let tables = [
            (&mut self.by_word, words(name)),
            (&mut self.by_piece, pieces(&whole)),
        ];
        for (table, keys) in tables {
            for key in keys {
                table.entry(key).or_default().push(person);
            }
        }
    }

    /// Finds those whose name is a slip of the keys away, or shares a word with this one. The likelier
    /// come first, and some come twice.
    pub fn of(&self, name: &str) -> impl Iterator<Item = usize> {
        let whole = plain(name);
        let searches = [
            (&self.by_piece, words(name)),
            (&self.by_word, pieces(&whole)),
        ];
        let found = searches
            .into_iter()
            .flat_map(|(table, keys)| keys.into_iter().filter_map(|key| table.get(&key)));
        let typos = typos(&whole).into_iter();
        let near = typos.filter_map(|typo| self.by_typo.get(&typo)).flatten();
        let slips = if whole.len() < LONG_NAME { 1 } else { 2 };
        let near = near.filter(move |(_, known)| strsim::osa_distance(known, &whole) <= slips);
        near.map(|(person, _)| person)
            .chain(found.flatten())
            .copied()
    }
}

/// Says whether one of two names has a word that lies in the other, as after a marriage.
pub fn share_a_word(one: &str, other: &str) -> bool {
    let lies_in = |name: &str, other: &str| {
        let other = plain(other);
        words(name).iter().any(|word| other.contains(word))
    };
    lies_in(one, other) || lies_in(other, one)
}

/// Spells a name in ASCII letters and digits, without an address's host, which a whole class shares.
fn plain(name: &str) -> String {
    let mut plain = letters(&deunicode::deunicode(mailbox(name)));
    plain.truncate(MAX_LETTERS);
    plain
}

fn mailbox(name: &str) -> &str {
    name.split_once('@').map_or(name, |(mailbox, _)| mailbox)
}

fn typos(name: &str) -> Vec<String> {
    let shorter = (0..name.len()).map(|at| [&name[..at], &name[at + 1..]].concat());
    let all = [name.to_owned()].into_iter().chain(shorter);
    all.filter(|typo| typo.len() > 1).collect()
}

fn words(name: &str) -> Vec<String> {
    let words = mailbox(name).split(|c: char| !c.is_alphanumeric());
    let all = [name].into_iter().chain(words).map(plain);
    all.filter(|word| word.len() >= MIN_PART_LETTERS).collect()
}

fn pieces(name: &str) -> Vec<String> {
    let from = |start| (start + MIN_PART_LETTERS..=name.len()).map(move |end| &name[start..end]);
    (0..name.len()).flat_map(from).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::Likenesses;

    #[test]
    fn slips_and_shared_words_are_alike_in_either_direction() {
        for (one, other, are_alike) in [
            ("adah", "ada", true),
            ("bo", "bob", true),
            ("jhon", "john", true),
            ("Jürgen Weiß", "juergen_weiss", true),
            ("King, Ada", "smithada", true),
            ("Ada King", "aking", true),
            ("Bo Li", "Bo Lin", true),
            ("bo", "cy", false),
            ("ada", "dan", false),
            ("ada@uni.example", "bob@uni.example", false),
            ("Ada King", "Cy Fox", false),
        ] {
            for (known, sought) in [(one, other), (other, one)] {
                let mut likenesses = Likenesses::default();
                likenesses.add(7, known);
                let found = likenesses.of(sought).next();
                assert_eq!(found, are_alike.then_some(7), "{known}, {sought}");
            }
        }
    }
}
