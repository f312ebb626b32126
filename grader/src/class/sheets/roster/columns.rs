//! What the titles of a roster mean, as people and learning platforms write them.

use crate::class::sheets::{SheetRow, fold};

pub const NAME_TITLES: [&str; 5] = ["student", "full name", "student name", "username", "name"];
const FIRST_NAME_TITLES: [&str; 4] = ["first name", "firstname", "given name", "forename"];
const LAST_NAME_TITLES: [&str; 4] = ["last name", "lastname", "surname", "family name"];
/// The id in the names of a download, as Canvas's gradebook and Moodle's worksheet have it.
const ID_TITLES: [&str; 2] = ["id", "identifier"];
/// The titles of other columns in which no two people have the same.
const KEY_TITLES: [&str; 18] = [
    "username",
    "user name",
    "login",
    "login id",
    "sis login id",
    "github username",
    "netid",
    "email",
    "e mail",
    "email address",
    "sid",
    "student id",
    "student number",
    "user id",
    "sis user id",
    "id number",
    "idnumber",
    "orgdefinedid",
];
const ROLE_TITLES: [&str; 2] = ["role", "roles"];
const STAFF_ROLES: [&str; 8] = [
    "instructor",
    "teacher",
    "non-editing teacher",
    "ta",
    "teaching assistant",
    "reader",
    "grader",
    "observer",
];
const GROUP_TITLES: [&str; 5] = ["section", "sections", "group", "groups", "status"];

pub struct RosterColumns {
    pub name: Option<usize>,
    pub first_name: Option<usize>,
    pub last_name: Option<usize>,
    pub id: Option<usize>,
    pub role: Option<usize>,
    /// The column `name`, and any other with a whole name.
    pub names: Vec<usize>,
    pub keys: Vec<usize>,
    /// The columns whose titles say nothing here.
    pub unknown: Vec<usize>,
    pub known_count: usize,
    pub is_canvas: bool,
    /// Brightspace puts `#` before ids and usernames.
    pub is_brightspace: bool,
}

impl RosterColumns {
    pub fn of(header: &SheetRow) -> Self {
        let all = |titles: &[&str]| -> Vec<usize> {
            let found = titles.iter().filter_map(|title| header.column(&[title]));
            found.collect()
        };
        let known = [
            &NAME_TITLES[..],
            &FIRST_NAME_TITLES,
            &LAST_NAME_TITLES,
            &ID_TITLES,
            &KEY_TITLES,
            &ROLE_TITLES,
            &GROUP_TITLES,
        ];
        let known = all(&known.concat());
        let unknown: Vec<usize> = (0..header.cells.len())
            .filter(|column| !known.contains(column))
            .collect();
        Self {
            name: header.column(&NAME_TITLES),
            first_name: header.column(&FIRST_NAME_TITLES),
            last_name: header.column(&LAST_NAME_TITLES),
            id: header.column(&ID_TITLES),
            role: header.column(&ROLE_TITLES),
            names: all(&NAME_TITLES),
            keys: all(&KEY_TITLES),
            known_count: header.cells.len() - unknown.len(),
            unknown,
            is_canvas: all(&["student", "id", "section"]).len() == 3,
            is_brightspace: header.column(&["end of line indicator"]).is_some(),
        }
    }

    pub fn has_names(&self) -> bool {
        self.name.is_some() || (self.first_name.is_some() && self.last_name.is_some())
    }

    pub fn tells_who(&self) -> bool {
        self.has_names() || self.id.is_some() || !self.keys.is_empty()
    }
}

pub fn is_staff_role(role: &str) -> bool {
    STAFF_ROLES.contains(&&*fold(role))
}
