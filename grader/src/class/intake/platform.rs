//! The names that Moodle and Canvas give to what they put in a download.

const ANONYMOUS: &str = "anon_";
const ANONYMOUS_ID_CHARS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Moodle,
    Canvas,
}

#[derive(Debug, PartialEq)]
pub struct PlatformLabel<'n> {
    pub platform: Platform,
    /// The name as it stands there, which is empty under the anonymous grading of an older Canvas.
    pub student: &'n str,
    /// It is the same as `student` if that is anonymous.
    pub id: &'n str,
    /// Canvas's number for the file.
    pub attachment: Option<&'n str>,
    pub late: bool,
    /// The student's own name for the file. Moodle's folders have none.
    pub file: Option<&'n str>,
}

impl<'n> PlatformLabel<'n> {
    pub fn read(name: &'n str) -> Option<Self> {
        (Self::moodle(name).or_else(|| Self::anonymous(name))).or_else(|| Self::canvas(name))
    }

    /// Reads `NAME_ID_assignsubmission_PLUGIN`, then perhaps `_FILE`.
    fn moodle(name: &'n str) -> Option<Self> {
        let (owner, rest) = name.split_once("_assignsubmission_")?;
        let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_id(id))?;
        let is_zipped_folder = rest.ends_with(".zip") && !rest.contains('_');
        let file = rest.split_once('_').map(|(_plugin, file)| file);
        Some(Self {
            platform: Platform::Moodle,
            student,
            id,
            attachment: None,
            late: false,
            file: file
                .or(is_zipped_folder.then_some(rest))
                .filter(|file| !file.is_empty()),
        })
    }

    /// Reads Canvas's `LATE_anon_ID_ATTACHMENT_FILE`.
    fn anonymous(name: &'n str) -> Option<Self> {
        let unmarked = name.strip_prefix("LATE_").or(name.strip_prefix("late_"));
        let (student, rest) = (unmarked.unwrap_or(name))
            .split_at_checked(ANONYMOUS.len() + ANONYMOUS_ID_CHARS)
            .filter(|(student, _)| anonymous_id(student).is_some())?;
        let (attachment, file) = upload(rest.strip_prefix('_')?)?;
        Some(Self {
            platform: Platform::Canvas,
            student,
            id: student,
            attachment: Some(attachment),
            late: unmarked.is_some(),
            file: Some(file).filter(|file| !file.is_empty()),
        })
    }

    /// Reads `NAME_late_USER_ATTACHMENT_FILE`.
    fn canvas(name: &'n str) -> Option<Self> {
        let mut starts = std::iter::once(0).chain(name.match_indices('_').map(|(at, _)| at + 1));
        starts.find_map(|start| {
            let (id, rest) = name[start..].split_once('_').filter(|(id, _)| is_id(id))?;
            let (attachment, file) = upload(rest)?;
            let owner = &name[..start.saturating_sub(1)];
            let (before, last) = owner.rsplit_once('_').unwrap_or(("", owner));
            let late = last.eq_ignore_ascii_case("late");
            Some(Self {
                platform: Platform::Canvas,
                student: if late { before } else { owner },
                id,
                attachment: Some(attachment),
                late,
                file: Some(file).filter(|file| !file.is_empty()),
            })
        })
    }
}

/// Splits Canvas's `ATTACHMENT_FILE`. Text and links have no attachment.
fn upload(rest: &str) -> Option<(&str, &str)> {
    match rest {
        "text.html" | "link.html" => Some((rest, rest)),
        _ => rest.split_once('_').filter(|(id, _)| is_id(id)),
    }
}

/// Gives the `Xy7Qz` of a student called `anon_Xy7Qz`.
pub fn anonymous_id(student: &str) -> Option<&str> {
    let is_id = |id: &&str| {
        id.len() == ANONYMOUS_ID_CHARS && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    student.strip_prefix(ANONYMOUS).filter(is_id)
}

/// A leading zero belongs to a date or an exercise's number.
fn is_id(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}
