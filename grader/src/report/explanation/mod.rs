//! What a report says about a failure, as a list of blocks. The terminal and the pages only lay
//! these out, so both tell the same things in the same words.

pub mod comparison;
pub mod compiler;
pub mod difference;
pub mod failure;
pub mod grid;
pub mod value;

use difference::{ItemDifference, LineDifference};
use grid::{Grid, Mismatch};

#[derive(Hash)]
pub enum Block {
    /// What follows is another matter.
    Gap,
    Paragraph(String),
    /// Of less weight than a paragraph.
    Remark(String),
    Call(String),
    Location(String),
    /// Names the part of an answer that the next blocks are about.
    Heading(String),
    /// The name of a part that the answer lacks.
    Absent(String),
    Value {
        title: String,
        text: String,
    },
    /// One of two values or signatures that stand above each other. Their labels are equally long.
    Side {
        label: &'static str,
        text: String,
    },
    Quote {
        title: String,
        lines: Vec<String>,
    },
    Grids(Vec<Grid>),
    Mismatch(Mismatch),
    /// The place to say how grids show a 0.
    GridLegend,
    Items(ItemDifference),
    Lines(LineDifference),
    /// The compiler's, as it lays them out.
    Warning(Vec<String>),
    Hint(String),
}
