//! Finds work on an exercise in files that are not built, so that work is never silently lost.
//!
//! `check`, `handin` and `grade` all ask here, so a student is warned of what would leave a grade
//! empty. Misplaced work empties a grade only if the built code has none.

use super::id::ExerciseId;
use super::root::Course;
use super::rust::built_files::Roots;
use super::rust::progress::{FunctionName, Progress, Stub, WrittenFunction};
use super::rust::sources::{LIB, MAIN, Sources};
use memchr::memmem;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// The most bytes that are searched for one student, in all files together.
pub(crate) const MAX_SEARCHED_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Hash)]
pub(crate) struct Misplaced {
    pub id: ExerciseId,
    pub path: String,
    /// The file's first function that the built code lacks, or has in another version.
    pub function: String,
    /// The file of the exercise that the function is handed out in, or reached from.
    pub belongs_in: &'static str,
    /// Whether the built code has work too, and so is what counts.
    pub is_beside_work: bool,
}

/// What a file's name says about its content, the likeliest to be code first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    /// This includes names such as `lib.rs.txt` and `lib.rs (copy)`.
    Rust,
    Text,
}

impl FileKind {
    /// A file that no one would write code in has no kind, nor has an editor's backup.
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

/// Searches the files of one student.
pub(crate) struct MisplacedFinder<'a> {
    course: &'a Course,
    code: &'a BTreeMap<ExerciseId, Sources>,
    /// Few students have a file that needs these. An exercise whose stub cannot be read is absent.
    exercises: OnceCell<Vec<BuiltExercise>>,
}

impl<'a> MisplacedFinder<'a> {
    pub fn new(course: &'a Course, code: &'a BTreeMap<ExerciseId, Sources>) -> Self {
        Self {
            course,
            code,
            exercises: OnceCell::new(),
        }
    }

    pub fn is_started(&self, id: &ExerciseId) -> bool {
        let mut exercises = self.exercises().iter();
        exercises.any(|exercise| exercise.id == *id && exercise.is_started)
    }

    /// The exercises that files could not be searched for, as their stubs cannot be read.
    pub fn unsearched(&self) -> impl Iterator<Item = &ExerciseId> {
        self.course.exercise_ids.iter().filter(|id| {
            let searched = self.exercises.get();
            searched.is_some_and(|all| all.iter().all(|exercise| exercise.id != **id))
        })
    }

    /// Finds the work in a file that is not built. `home` is the exercise whose folder it lies in.
    pub fn search(&self, path: &str, home: Option<&ExerciseId>, content: &[u8]) -> Vec<Misplaced> {
        if memmem::find(content, "fn".as_bytes()).is_none() && !holds_in_utf16(content, "fn ") {
            return Vec::new();
        }
        UnbuiltFile::read(path, home, content, self.exercises()).misplaced()
    }

    fn exercises(&self) -> &[BuiltExercise] {
        let compare = |id: &ExerciseId| {
            let stub = Stub::new(&self.course.stub(id).ok()?, self.course.roots(id));
            let code = self.code.get(id).cloned().unwrap_or_default();
            Some(BuiltExercise::new(id.clone(), stub, &code))
        };
        let ids = self.course.exercise_ids.iter();
        self.exercises
            .get_or_init(|| ids.filter_map(compare).collect())
    }
}

/// What the built files of one exercise hold.
struct BuiltExercise {
    id: ExerciseId,
    stub: Stub,
    is_started: bool,
    functions: Vec<WrittenFunction>,
}

impl BuiltExercise {
    fn new(id: ExerciseId, stub: Stub, code: &Sources) -> Self {
        let comparison = stub.compare(code);
        Self {
            id,
            stub,
            is_started: comparison.progress == Progress::Started,
            functions: comparison.functions,
        }
    }

    fn file_for(&self, function: &FunctionName) -> &'static str {
        match self.stub.roots {
            Roots::Program => MAIN,
            Roots::Both if function.is_main() => MAIN,
            Roots::Both | Roots::Library => LIB,
        }
    }
}

struct UnbuiltFile<'f> {
    path: &'f str,
    home: Option<&'f ExerciseId>,
    content: &'f [u8],
    exercises: &'f [BuiltExercise],
    /// The file's functions that some exercise's stub has too.
    functions: Vec<WrittenFunction>,
}

impl<'f> UnbuiltFile<'f> {
    fn read(
        path: &'f str,
        home: Option<&'f ExerciseId>,
        content: &'f [u8],
        exercises: &'f [BuiltExercise],
    ) -> Self {
        let is_wanted =
            |name: &FunctionName| exercises.iter().any(|exercise| exercise.stub.has(name));
        Self {
            path,
            home,
            content,
            exercises,
            functions: WrittenFunction::all_in(&content.into(), is_wanted),
        }
    }

    fn misplaced(&self) -> Vec<Misplaced> {
        let misplaced = |exercise: &BuiltExercise| {
            let function = self
                .work_on(exercise)
                .or_else(|| self.unreadable_work_on(exercise))?;
            Some(Misplaced {
                id: exercise.id.clone(),
                path: self.path.into(),
                function: function.function.clone(),
                belongs_in: exercise.file_for(function),
                is_beside_work: exercise.is_started,
            })
        };
        self.exercises.iter().filter_map(misplaced).collect()
    }

    fn work_on(&self, exercise: &BuiltExercise) -> Option<&FunctionName> {
        // A scratch file may well copy a function of a finished exercise.
        if exercise.is_started && self.home.is_some_and(|home| *home != exercise.id) {
            return None;
        }
        let likelihood = self.likelihood(exercise);
        let likelier: Vec<_> = self
            .exercises
            .iter()
            .filter(|other| self.likelihood(other) > likelihood)
            .collect();
        let work = self.functions.iter().find(|function| {
            exercise.stub.is_work(function)
                && self.may_belong_to(exercise, &function.name)
                && !self
                    .exercises
                    .iter()
                    .any(|built| built.functions.contains(function))
                && !likelier.iter().any(|other| other.stub.has(&function.name))
        });
        work.map(|function| &function.name)
    }

    /// The grader reads only UTF-8, but Windows may save text as UTF-16. If such a file names a
    /// function that nothing else has written, a 0 could be wrong.
    fn unreadable_work_on<'e>(&self, exercise: &'e BuiltExercise) -> Option<&'e FunctionName> {
        exercise.stub.function_names().find(|name| {
            !exercise.is_started
                && self.may_belong_to(exercise, name)
                && holds_in_utf16(self.content, &format!("fn {}", name.function))
        })
    }

    /// Any scratch file has a `main`, so only its folder can say that it is an exercise's.
    fn may_belong_to(&self, exercise: &BuiltExercise, function: &FunctionName) -> bool {
        let may_be_its_main = match self.home {
            Some(home) => *home == exercise.id,
            None => exercise.stub.roots == Roots::Program,
        };
        may_be_its_main || !function.is_main()
    }

    /// Exercises can have functions of one name. The folder tells which is meant, or else the
    /// file's other functions do.
    fn likelihood(&self, exercise: &BuiltExercise) -> impl Ord + use<> {
        let functions = self.functions.iter();
        let shared = functions.filter(|function| exercise.stub.has(&function.name));
        (self.home == Some(&exercise.id), shared.count())
    }
}

/// Without its last zero, the text is found in either order of bytes.
fn holds_in_utf16(content: &[u8], text: &str) -> bool {
    let mut bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.pop_if(|last| *last == 0);
    memmem::find(content, &bytes).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURES: &str = "fn crop() { todo!() } fn mirror() { todo!() }";
    const SYMMETRY: &str = "fn crop() { todo!() }";

    fn unstarted(folder: &str, stub: &str) -> BuiltExercise {
        let id = ExerciseId::from_folder_name(folder).unwrap();
        let stub = Sources::from_texts([(LIB, stub)]);
        BuiltExercise::new(id, Stub::new(&stub, Roots::Library), &stub)
    }

    /// Each exercise that the file has work on, with the function.
    fn work_in(content: &[u8], home: Option<&str>) -> Vec<String> {
        let exercises = [
            unstarted("01_pictures", PICTURES),
            unstarted("02_symmetry", SYMMETRY),
        ];
        let home = home.and_then(ExerciseId::from_folder_name);
        let found = UnbuiltFile::read("lib.rs", home.as_ref(), content, &exercises).misplaced();
        let described = |work: &Misplaced| format!("{} {}", work.id.name, work.function);
        found.iter().map(described).collect()
    }

    #[test]
    fn a_function_that_two_exercises_have_is_taken_for_the_likelier() {
        let crop = b"fn crop() { 1 }";
        assert_eq!(work_in(crop, None), ["pictures crop", "symmetry crop"]);
        assert_eq!(work_in(crop, Some("02_symmetry")), ["symmetry crop"]);
        let both = b"fn crop() { 1 } fn mirror() { 1 }";
        assert_eq!(work_in(both, None), ["pictures crop"]);
    }

    #[test]
    fn work_in_another_encoding_is_not_lost() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16 = |text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            assert_eq!(
                work_in(&utf16("fn mirror() { 1 }"), None),
                ["pictures mirror"]
            );
            assert_eq!(work_in(&utf16("fn main() { mirror() }"), None), [""; 0]);
        }
        let latin_1 = b"// caf\xe9\nfn mirror() { 1 }";
        assert_eq!(work_in(latin_1, None), ["pictures mirror"]);
    }
}
