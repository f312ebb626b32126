//! Attempts at the real course whose answers look like those of another mistake.

use crate::support::{Run, copy_folder, grader_in};
use std::fs;
use std::path::Path;

struct Attempt {
    on: &'static str,
    /// The text of the solution that is replaced.
    old: &'static str,
    new: &'static str,
    says: &'static str,
    never_says: &'static str,
}

const ATTEMPTS: &[Attempt] = &[
    Attempt {
        on: "04_add_one_cell",
        old: "path[0]",
        new: "path[1]",
        says: "look here",
        never_says: "The path is shuffled first",
    },
    Attempt {
        on: "04_add_one_cell",
        old: "] = values[0]",
        new: "] == values[0]",
        says: "unused comparison",
        never_says: "A guess",
    },
    Attempt {
        on: "05_add_few_cells",
        old: "    add_one_cell(grid, index, rng);\n",
        new: "    let at = (index / grid.len(), index % grid.len());\n    let before = grid[at.0][at.1];\n    add_one_cell(grid, index, rng);\n    if before == 0 { return Err(DeadEnd); }\n",
        says: "calls for Ok(GridComplete)",
        never_says: "values differ",
    },
    Attempt {
        on: "07_validation",
        old: "row / 3 * 3",
        new: "row.saturating_sub(1) / 3 * 3",
        says: "block_values",
        never_says: "another order",
    },
    Attempt {
        on: "07_validation",
        old: "if has_repeat(&row_values(grid, line))",
        new: "if has_repeat(&grid[..=line].concat())",
        says: "same answer to all",
        never_says: "placement_valid`",
    },
    Attempt {
        on: "10_backtracking_solver",
        old: "            for &(other_row,",
        new: "            seen.push((row, col, value));\n            for &(other_row,",
        says: "look here",
        never_says: "two empty cells",
    },
    Attempt {
        on: "10_backtracking_solver",
        old: "        grid[row][col] = 0;\n        grader_kit::show(grid);\n    }\n    false",
        new: "        grid[row][col] = 0;\n        return false;\n    }\n    false",
        says: "look here",
        never_says: "once its move has failed",
    },
    Attempt {
        on: "11_puzzle_maker",
        old: "        if can_spare(&puzzle, row, col) {\n            puzzle[row][col] = 0;",
        new: "        puzzle[row][col] = 0;\n        let old = puzzle[row][col];\n        if !has_one_solution(&puzzle) {\n            puzzle[row][col] = old;",
        says: "look here",
        never_says: "your test",
    },
    Attempt {
        on: "13_sequence_rules",
        old: "        if number != 0 && seen",
        new: "        seen.push(number);\n        if number != 0 && seen",
        says: "look here",
        never_says: "for every input",
    },
    Attempt {
        on: "15_forward_checking",
        old: "other != cell && distance",
        new: "distance",
        says: "the cell itself",
        never_says: "too far",
    },
    Attempt {
        on: "17_min_conflicts",
        old: "            best.clear();\n",
        new: "",
        says: "the best swap leaves",
        never_says: "do not list",
    },
];

#[test]
fn no_sentence_is_false_of_the_code() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let copy = tempfile::tempdir().unwrap();
    for folder in ["exercises", "fixtures", "solutions"] {
        copy_folder(&project.join(folder), &copy.path().join(folder));
    }
    for solution in fs::read_dir(project.join("solutions")).unwrap() {
        let name = solution.unwrap().file_name();
        let [from, to] = ["solutions", "exercises"]
            .map(|folder| copy.path().join(folder).join(&name).join("src"));
        if to.exists() {
            copy_folder(&from, &to);
        }
    }
    // A wrong `reach` makes counting endless, and that has a long limit.
    let settings = copy
        .path()
        .join("fixtures/15_forward_checking/exercise.toml");
    let limits = fs::read_to_string(&settings).unwrap();
    fs::write(settings, limits.replace("= 40000", "= 1000")).unwrap();
    // The course's own tests and `verify` need most of the same builds.
    #[cfg(unix)]
    {
        let cache = project.join("target/grader");
        fs::create_dir_all(&cache).unwrap();
        fs::create_dir(copy.path().join("target")).unwrap();
        std::os::unix::fs::symlink(cache, copy.path().join("target/grader")).unwrap();
    }
    for attempt in ATTEMPTS {
        let file = copy
            .path()
            .join(format!("exercises/{}/src/lib.rs", attempt.on));
        let right = fs::read_to_string(&file).unwrap();
        assert_eq!(right.matches(attempt.old).count(), 1, "{}", attempt.old);
        fs::write(&file, right.replace(attempt.old, attempt.new)).unwrap();
        let run = Run::of(&mut grader_in(copy.path(), &["check", attempt.on]));
        run.exits(1)
            .says(attempt.says)
            .never_says(attempt.never_says);
        fs::write(&file, right).unwrap();
    }
}
