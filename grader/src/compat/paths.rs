//! Released paths that have moved. A module that still exists takes its own from here.

pub mod authoring {
    #[deprecated]
    pub mod inventory {
        pub use crate::course::handout::inventory::{FILE, Inventory, changes_by_itself, spell};
    }
    #[deprecated]
    pub mod manifests {
        pub use crate::course::writing::manifests::{
            of_stub, of_unit, plain, stub_allows, with_members, workspace,
        };
    }
    #[deprecated]
    pub mod own_files {
        pub use crate::support::own_files::{folder, for_students, kit, template, text};
    }
    #[deprecated]
    pub mod saved {
        pub use crate::course::writing::saved::{FOLDER, keep_all, new_folder, replace};
    }
    #[deprecated]
    pub mod stubs {
        pub use crate::course::writing::stubs::{exercise_files, outdated, replace, with_manifest};
    }
    #[deprecated]
    pub mod tree {
        pub use crate::support::tree::{
            Tree, differing, in_folder, is_vacant, names_in, of_texts, remove, write, zipped,
        };
    }
}

pub mod build {
    pub use crate::build::SignatureError as Misfit;
    #[deprecated]
    pub mod diagnostic {
        pub use crate::build::rustc::diagnostic::{Diagnostic, Location};
    }
    #[deprecated]
    pub mod together {
        pub use crate::build::batch::JointBuilds;
    }
    #[deprecated]
    pub mod toolchain {
        pub use crate::build::rustc::toolchain::{
            Stamp, Toolchain, executable, grader_stamp, stamp,
        };
    }
}

pub mod class {
    #[deprecated]
    pub mod change {
        pub use crate::compat::grades::Change;
    }
    #[deprecated]
    pub mod desk {

        #[deprecated]
        pub type Desk = crate::class::output::lock::LockedOutput;
    }
    #[deprecated]
    pub mod file_names {
        pub use crate::class::output::file_names::file_stem;
    }
    #[deprecated]
    pub mod gradescope {
        pub use crate::class::grading::gradescope::{Job, TaskStatus as Standing, warm};
    }
    #[deprecated]
    pub mod history {
        pub use crate::class::output::history::{keep, replace, retire};
        pub use crate::compat::grades::{Changes, close};
        pub use crate::compat::reports::is_worth_keeping;
    }
    #[deprecated]
    pub mod merge {
        pub use crate::class::output::merge::Shards;
    }
    #[deprecated]
    pub mod result {
        pub use crate::checking::staleness::Basis;
        pub use crate::class::output::result::{Adjustment, Award, Conditions, FORMAT, State};
        pub use crate::compat::grades::Mark;
        pub use crate::compat::reports::{ExerciseResult, StudentResult};
    }
    #[deprecated]
    pub mod shard {
        pub use crate::class::grading::shard::Shard;
    }
    #[deprecated]
    pub mod summary {
        pub use crate::class::output::summary::Fault;
        pub use crate::compat::grades::Summary;
    }
}

pub mod confine {

    #[deprecated]
    pub type Cell = crate::confine::Scratch;
}

pub mod course {
    #[deprecated]
    pub mod api {
        pub use crate::course::rust::api::{Api, CrateText, Declared, Function, Param};
    }
    #[deprecated]
    pub mod arguments {
        pub use crate::course::fixtures::arguments::{Argument, read};
    }
    #[deprecated]
    pub mod case {
        pub use crate::course::fixtures::case::{Case, Example, Files, Generate};
    }
    #[deprecated]
    pub mod case_file {
        pub use crate::compat::course::CaseReader;
    }
    #[deprecated]
    pub mod edits {
        pub use crate::course::rust::edits::{Edit, apply};
    }
    #[deprecated]
    pub mod grid_text {
        pub use crate::course::values::grid_text::{
            GridError, MAX_SIDE, block_side, format, parse,
        };
    }
    #[deprecated]
    pub mod literal {
        pub use crate::course::values::from_toml::{Literals, NamedGrids, take_grids};
    }
    #[deprecated]
    pub mod mistake {
        pub use crate::course::fixtures::mistake::{Mistake, MistakeEntry, MistakeFile};
        pub use crate::course::paths::MISTAKES_FILE;
    }
    #[deprecated]
    pub mod modules {
        pub use crate::course::rust::modules::{
            Import, Module, imports, is_public, parse_crate, range,
        };
    }
    #[deprecated]
    pub mod notation {
        pub use crate::course::values::display::{Item, listed};
    }
    #[deprecated]
    pub mod rule {
        pub use crate::course::fixtures::rule::{Binding, RuleUse, Source};
    }
    #[deprecated]
    pub mod sources {
        pub use crate::course::rust::sources::{LIB, MAX_BYTES, MAX_FILES, Sources};
    }
    #[deprecated]
    pub mod spelling {
        pub use crate::course::values::to_toml::{key, quoted, table, to_toml as spell};
    }
    #[deprecated]
    pub mod step {

        #[deprecated]
        pub type Step = crate::course::id::ExerciseId;
    }
    #[deprecated]
    pub mod support_crate {
        pub use crate::course::rust::support_crate::SupportCrate;
    }
    #[deprecated]
    pub mod types {
        pub use crate::course::values::types::{
            DataType, IntType, ItemPath, ListKind, MAX_DEPTH, MapKind, Name, Origin, PointerKind,
            TextKind, Type, Variant,
        };
    }
    #[deprecated]
    pub mod value {
        pub use crate::course::values::value::{Rows, Size, Tag, Value};
    }
}

pub mod judge {
    pub use crate::compat::checking::Judge;
    pub use crate::run::runner::Trial;
    #[deprecated]
    pub mod draws {
        pub use crate::diagnose::draws::{Departure, Step, first_difference};
    }
    #[deprecated]
    pub mod marks {
        pub use crate::diagnose::fingerprint::{KnownMistake, call_key};
        #[deprecated]
        pub type Marks = crate::diagnose::fingerprint::Fingerprint;
    }
    #[deprecated]
    pub mod rules {
        pub use crate::run::rules::{Question, Reply, ask};
    }
    #[deprecated]
    pub mod shapes {
        pub use crate::diagnose::rearranged::recognise;
    }
}

#[deprecated]
pub mod marking {
    pub use crate::checking::{CaseId, Filter, Work};
    #[deprecated]
    pub type Marker<'c> = crate::checking::Checker<'c>;
    pub use crate::course::reference::WITHHELD_FILE;
    pub use crate::judge::decide::Attempt;
    #[deprecated]
    pub mod clues {
        pub use crate::checking::reference::file_name;

        #[deprecated]
        pub type Clues = crate::compat::checking::Clues;
    }
    #[deprecated]
    pub mod generated_file {
        pub use crate::checking::generated_file::{FILE_NAME, read, write};
    }
    #[deprecated]
    pub mod summary {
        pub use crate::checking::Summary;
    }
    #[deprecated]
    pub mod trials {
        pub use crate::run::runner::call_of;
    }
}

pub mod report {
    #[deprecated]
    pub mod classroom50 {
        pub use crate::report::ci::classroom50::render;
    }
    #[deprecated]
    pub mod github {
        pub use crate::report::ci::github::{annotations, defuse, summary};
    }
    #[deprecated]
    pub mod gradescope {
        pub use crate::report::ci::gradescope::{Results, Visibility, render};
    }
    #[deprecated]
    pub mod json {
        pub use crate::compat::reports::{
            CaseReport, ExerciseReport, Report, render_json as render,
        };
        pub use crate::report::ci::json::GroupReport;
    }
    #[deprecated]
    pub mod junit {
        pub use crate::report::ci::junit::render;
    }
    #[deprecated]
    pub mod unattended {
        pub use crate::report::ci::Verdicts as Checked;
        pub use crate::report::ci::shared::{
            ScoredGroup, UNFINISHED, WIDTH, bounded, drawing, explanation, fault_text, headline,
            json, scored_groups,
        };
    }
}

pub mod student {
    #[deprecated]
    pub mod calls {
        pub use crate::compat::checking::Caller;
        pub use crate::compat::course::own_case;
        pub use crate::student::own_calls::{
            CallResult as Watched, change_time_limits, first_call, function,
        };
    }
}

pub mod class_intake {
    pub use crate::class::intake::{Submissions as Roll, find_submissions as call_roll};
}

pub mod course_problem {

    #[deprecated]
    pub type Place = crate::course::problem::Span;
}

pub mod report_replay {

    #[deprecated]
    pub type Film = crate::report::replay::Replay;
}

pub mod report_terminal {
    #[deprecated]
    pub mod footer {
        pub use crate::compat::reports::{hints, render_footer as render};
        pub use crate::report::terminal::next_step::failing_function;
    }
}

pub mod student_handin {
    pub use crate::student::handin::{ExpectedScore as Standing, expected_scores as standings};
}

pub mod student_update_numbering {
    pub use crate::student::update::numbering::exercise_of as step_of;
}
