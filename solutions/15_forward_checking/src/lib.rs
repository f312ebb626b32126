//! 15 Forward checking: keep track of where each number can still go, and search less.
//!
//! Boards are square, of side N from 1 to 9. Cells hold 0 to N², and clues may break the rules.
//! In a set of cells, bit `row * N + col` stands for the cell (row, col).
//! The lesson is in README.md. Check your work with `grader check 15`.

use grader_kit::Grid;
use std::thread;

/// How much work a search did.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Stats {
    /// How often a number was written into an empty cell. Clues do not count.
    pub placements: usize,
    /// How many of those placements were taken back.
    pub undos: usize,
}

/// The positions of the bits that are 1 in `set`, ascending.
pub fn members(set: u128) -> Vec<usize> {
    let mut positions = Vec::new();
    let mut rest = set;
    while rest != 0 {
        let lowest = rest.trailing_zeros() as usize;
        positions.push(lowest);
        rest &= !(1 << lowest);
    }
    positions
}

/// The set of other cells whose distance from `cell` is `steps`, or less by an even number.
///
/// `cell` is an index on a board of side `size`, and `steps` is from 1 to 80.
pub fn reach(cell: usize, steps: usize, size: usize) -> u128 {
    let mut set = 0;
    for other in 0..size * size {
        let distance = (cell / size).abs_diff(other / size) + (cell % size).abs_diff(other % size);
        if other != cell && distance <= steps && distance % 2 == steps % 2 {
            set |= 1 << other;
        }
    }
    set
}

/// Any one solution that keeps the clues, or `None` if there is none.
pub fn solve(board: &Grid) -> Option<Grid> {
    solve_with_stats(board, &mut Stats::default())
}

/// How many solutions keep the clues.
pub fn count_solutions(board: &Grid) -> usize {
    match Search::new(board) {
        Some(mut search) => search.count(usize::MAX, &mut Stats::default()),
        None => 0,
    }
}

/// Like `solve`, and counts the search's work in `stats`, which starts at zero.
pub fn solve_with_stats(board: &Grid, stats: &mut Stats) -> Option<Grid> {
    let mut search = Search::new(board)?;
    (search.count(1, stats) == 1).then_some(search.board)
}

/// Like `count_solutions`, with the work shared among `threads` threads, from 1 to 8.
pub fn count_on_threads(board: &Grid, threads: usize) -> usize {
    let jobs = split(board);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for share in jobs.chunks(jobs.len().div_ceil(threads)) {
            workers.push(scope.spawn(move || share.iter().map(count_solutions).sum::<usize>()));
        }
        let mut total = 0;
        for worker in workers {
            total += worker.join().expect("counting does not panic");
        }
        total
    })
}

/// One or more boards, such that each solution of `board` solves exactly one of them.
fn split(board: &Grid) -> Vec<Grid> {
    let size = board.len();
    let numbers = board.concat();
    let mut jobs = Vec::new();
    if let Some(missing) = (1..=numbers.len() as u8).find(|number| !numbers.contains(number)) {
        for cell in (0..numbers.len()).filter(|&cell| numbers[cell] == 0) {
            let mut job = board.clone();
            job[cell / size][cell % size] = missing;
            jobs.push(job);
        }
    }
    if jobs.is_empty() {
        jobs.push(board.clone());
    }
    jobs
}

/// A half-filled board. Lists by number have an unused item 0.
struct Search {
    board: Grid,
    /// For each number, the cells where it can still go.
    domains: Vec<u128>,
    placed: Vec<bool>,
    /// The domains that were narrowed, as (number, domain before), oldest first.
    trail: Vec<(usize, u128)>,
    /// `reaches[cell][steps]`, worked out once.
    reaches: Vec<Vec<u128>>,
}

impl Search {
    /// Places the clues. Gives `None` if they leave some number without a cell.
    fn new(board: &Grid) -> Option<Self> {
        let size = board.len();
        let cells = size * size;
        let reaches_from = |cell| (0..cells).map(|steps| reach(cell, steps, size)).collect();
        let mut search = Self {
            board: board.clone(),
            domains: vec![(1 << cells) - 1; cells + 1],
            placed: vec![false; cells + 1],
            trail: Vec::new(),
            reaches: (0..cells).map(reaches_from).collect(),
        };
        for (cell, clue) in board.concat().into_iter().enumerate() {
            if clue != 0 && !search.place_clue(usize::from(clue), cell) {
                return None;
            }
        }
        Some(search)
    }

    fn place_clue(&mut self, number: usize, cell: usize) -> bool {
        let allowed = !self.placed[number] && self.domains[number] & (1 << cell) != 0;
        allowed && self.place(number, cell)
    }

    /// Writes `number`, and narrows the other domains. Gives `false` if one becomes empty.
    fn place(&mut self, number: usize, cell: usize) -> bool {
        self.write(cell, number);
        self.placed[number] = true;
        for other in 1..self.domains.len() {
            let before = self.domains[other];
            let after = before & self.reaches[cell][number.abs_diff(other)];
            if !self.placed[other] && after != before {
                self.trail.push((other, before));
                self.domains[other] = after;
                if after == 0 {
                    return false;
                }
            }
        }
        true
    }

    /// Takes back a placement that was made when the trail's length was `mark`.
    fn undo(&mut self, number: usize, cell: usize, mark: usize) {
        for (other, before) in self.trail.drain(mark..) {
            self.domains[other] = before;
        }
        self.placed[number] = false;
        self.write(cell, 0);
    }

    fn write(&mut self, cell: usize, number: usize) {
        let size = self.board.len();
        self.board[cell / size][cell % size] = number as u8;
        grader_kit::show(&self.board);
    }

    /// The number still to be placed that has the fewest cells left.
    fn tightest(&self) -> Option<usize> {
        (1..self.domains.len())
            .filter(|&number| !self.placed[number])
            .min_by_key(|&number| self.domains[number].count_ones())
    }

    /// Counts solutions up to `limit`. If it gets that far, the last one stays on the board.
    fn count(&mut self, limit: usize, stats: &mut Stats) -> usize {
        let Some(number) = self.tightest() else {
            return 1;
        };
        let mut found = 0;
        for cell in members(self.domains[number]) {
            let mark = self.trail.len();
            stats.placements += 1;
            if self.place(number, cell) {
                found += self.count(limit - found, stats);
            }
            if found == limit {
                break;
            }
            self.undo(number, cell, mark);
            stats.undos += 1;
        }
        found
    }
}
