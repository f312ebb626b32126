//! Finds work on an exercise in files that are not built. `check`, `handin` and `grade` all ask
//! here, so a student is warned of what would leave a grade empty.

use super::id::ExerciseId;
use super::root::Course;
use super::rust::built_files::Roots;
use super::rust::progress::{Progress, Stub, WrittenFunction};
use super::rust::sources::{LIB, MAIN, Sources};
use memchr::memmem;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// Of all the files that are looked at for one student.
pub(crate) const MAX_SEARCHED_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Hash)]
pub(crate) struct Misplaced {
    pub id: ExerciseId,
    pub path: String,
    /// The first that it has, and that the built code has not, or has in another version.
    pub function: String,
    /// The file of the exercise that the function is handed out in, or reached from.
    pub belongs_in: &'static str,
    /// Whether the built code has work too, and so is what counts.
    pub is_beside_work: bool,
}

/// What a file's name says about its content, the likeliest to be code first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    /// Also under a name such as `lib.rs.txt` or `lib.rs (copy)`.
    Rust,
    Text,
}

impl FileKind {
    /// `None` for a file that no one would write code in, and for an editor's backup.
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next()?.to_lowercase();
        let is_rs =
            |ending: &str| ending.split(|c: char| !c.is_alphanumeric()).next() == Some("rs");
        if name.ends_with(['~', '#']) {
            None
        } else if name.split('.').skip(1).any(is_rs) {
            Some(Self::Rust)
        } else {
            (name.ends_with(".txt") || !name.contains('.')).then_some(Self::Text)
        }
    }
}

pub(crate) struct Finder<'a> {
    course: &'a Course,
    code: &'a BTreeMap<ExerciseId, Sources>,
    /// Few students have a file that needs these. An exercise whose stub cannot be read is absent.
    compared: OnceCell<BTreeMap<&'a ExerciseId, Compared>>,
}

struct Compared {
    stub: Stub,
    is_started: bool,
    built: Vec<WrittenFunction>,
}

impl<'a> Finder<'a> {
    pub fn new(course: &'a Course, code: &'a BTreeMap<ExerciseId, Sources>) -> Self {
        Self {
            course,
            code,
            compared: OnceCell::new(),
        }
    }

    pub fn is_started(&self, id: &ExerciseId) -> bool {
        self.compared().get(id).is_some_and(|one| one.is_started)
    }

    /// The exercises that files could not be searched for, as their stubs cannot be read.
    pub fn unsearched(&self) -> impl Iterator<Item = &ExerciseId> {
        let is_absent =
            |id: &&ExerciseId| self.compared.get().is_some_and(|all| !all.contains_key(id));
        self.course.exercise_ids.iter().filter(is_absent)
    }

    /// The work in a file that is not built. `home` is the exercise whose folder it lies in.
    pub fn search(&self, path: &str, home: Option<&ExerciseId>, content: &[u8]) -> Vec<Misplaced> {
        let has = |word: &[u8]| memmem::find(content, word).is_some();
        // The second is UTF-16.
        if !has(b"fn") && !has(b"f\0n") {
            return Vec::new();
        }
        let all = self.compared();
        let found = WrittenFunction::all_in(&content.into(), |name| {
            all.values().any(|one| one.stub.has(name))
        });
        // Exercises can have functions of one name. The folder tells which is meant, or else the
        // file's other functions do.
        let likelihood = |(&id, one): (&&'a ExerciseId, &Compared)| {
            let own = found.iter().filter(|function| one.stub.has(&function.name));
            (id, (home == Some(id), own.count()))
        };
        let likelihood: BTreeMap<_, _> = all.iter().map(likelihood).collect();
        let misplaced = all.iter().filter_map(|(&id, one)| {
            let is_anothers = |function: &WrittenFunction| {
                let mut rivals = all
                    .iter()
                    .filter(|(_, other)| other.stub.has(&function.name));
                rivals.any(|(other, _)| likelihood[other] > likelihood[id])
            };
            let is_new =
                |function: &WrittenFunction| all.values().all(|one| !one.built.contains(function));
            // A scratch file may well copy a function of a finished exercise.
            let is_elsewhere = one.is_started && home.is_some_and(|home| home != id);
            // Any scratch file has a `main`, so only its folder can say that it is this one.
            let is_only_main = one.stub.roots == Roots::Program;
            let may_be_its_main = home.map_or(is_only_main, |home| home == id);
            let mut work = found.iter().filter(|function| {
                !is_elsewhere
                    && one.stub.is_work(function)
                    && (may_be_its_main || !function.name.is_main())
            });
            let first = work.find(|function| is_new(function) && !is_anothers(function))?;
            Some(Misplaced {
                id: id.clone(),
                path: path.into(),
                function: first.name.function.clone(),
                belongs_in: match one.stub.roots {
                    Roots::Program => MAIN,
                    Roots::Both if first.name.is_main() => MAIN,
                    _ => LIB,
                },
                is_beside_work: one.is_started,
            })
        });
        misplaced.collect()
    }

    fn compared(&self) -> &BTreeMap<&'a ExerciseId, Compared> {
        let compare = |id: &'a ExerciseId| {
            let stub = Stub::new(&self.course.stub(id).ok()?, self.course.roots(id));
            let super::rust::progress::StubComparison {
                progress,
                functions: built,
            } = stub.compare(self.code.get(id).unwrap_or(&Sources::default()));
            let compared = Compared {
                stub,
                is_started: progress == Progress::Started,
                built,
            };
            Some((id, compared))
        };
        let ids = self.course.exercise_ids.iter();
        self.compared
            .get_or_init(|| ids.filter_map(compare).collect())
    }
}
