//! Whether those who are not in a Canvas download have really handed nothing in.

use super::list::Listed;
use super::matching::Link;
use crate::class::intake::{Entry, Origin};
use unicode_normalization::UnicodeNormalization;

/// Why someone without a submission gets no grade, and not 0.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Anonymous,
    Groups,
}

impl Doubt {
    /// With the submission that raises it.
    pub fn of<'e>(
        entries: &'e [Entry],
        links: &[Link],
        listed: &[Listed],
        no_groups: bool,
    ) -> Option<(Self, &'e Entry)> {
        let row = |link: &Link| match *link {
            Link::Row(row) => Some(&listed[row]),
            _ => None,
        };
        let all = || entries.iter().zip(links);
        let shares_ids = all().any(|(entry, link)| {
            row(link).is_some_and(|it| it.id.is_some() && it.id == entry.platform_id)
        });
        let doubt = |entry: &Entry, link: &Link| match (&entry.origin, row(link)) {
            (Origin::Anonymous, None) => Some(Self::Anonymous),
            _ if no_groups => None,
            // A group's file has the group's name, and the id of one member.
            (Origin::Canvas, Some(listed)) if !is_named_after(entry, listed) => Some(Self::Groups),
            (Origin::Canvas, None) if *link == Link::None && !shares_ids => Some(Self::Groups),
            _ => None,
        };
        all().find_map(|(entry, link)| Some((doubt(entry, link)?, entry)))
    }

    pub fn note(self) -> &'static str {
        match self {
            Self::Anonymous => "may have handed in under an anonymous name",
            Self::Groups => "may have handed in with a group",
        }
    }

    pub fn notice(self, submission: &str, students: &str) -> String {
        match self {
            Self::Anonymous => format!(
                "`{submission}` is anonymous, so there is no grade, and no 0, for {students} of \
                 the roster. To join them, add a column with each one's anonymous id."
            ),
            Self::Groups => format!(
                "`{submission}` is no name on the roster, so it is taken for a group's. Canvas's \
                 download holds one member of each group, so there is no grade, and no 0, for \
                 {students} outside it. If this is not group work, add --no-groups."
            ),
        }
    }
}

/// Canvas joins the parts of a name, in an order that the roster need not have.
fn is_named_after(entry: &Entry, listed: &Listed) -> bool {
    let sorted = |name: &str| {
        let letters = name.nfd().filter(|c| c.is_alphanumeric());
        let mut letters = Vec::from_iter(letters.flat_map(char::to_lowercase));
        letters.sort_unstable();
        letters
    };
    let name = sorted(entry.plain_name());
    listed.all_names().any(|known| sorted(known) == name)
}
