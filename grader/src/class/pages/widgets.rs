//! Small pieces that the sections of the overview share.

use crate::support::words::join;

/// A link that narrows the list of students to these. `label` and `why` are HTML without tags.
pub fn link_to(students: &[u32], label: &str, why: &str) -> String {
    match students {
        [] => label.into(),
        _ => format!(
            "<a href=\"#students\" data-students=\"{}\" data-why=\"{why}\">{label}</a>",
            join(students, " ")
        ),
    }
}

pub fn bar(part: usize, whole: usize) -> String {
    let width = (part * 100).div_ceil(whole.max(1));
    format!("<span class=\"bar\"><span style=\"width:{width}%\"></span></span>")
}
