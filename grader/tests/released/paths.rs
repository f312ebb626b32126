//! Every item that the first release's library exposed, with its fields, variants and methods.
//! This file fails by not compiling. Generic methods cannot be named without their types.
#![allow(unused)]

/// Without `..`, the struct must have these fields and no others: a program may write it out.
macro_rules! fields {
    ($type:ident: $($field:ident)* ..) => { let _ = |$type { $($field,)* .. }: &$type| (); };
    ($type:ident: $($field:ident)*) => { let _ = |$type { $($field),* }: &$type| (); };
}

macro_rules! variants {
    ($type:ident: $($variant:ident $(($($part:tt)*))? $({$($field:tt)*})?),*) => {
        let _ = |value: &$type| match value {
            $($type::$variant $(($($part)*))? $({$($field)*})? => ()),*
        };
    };
}

macro_rules! methods {
    ($type:ident: $($method:ident)*) => { $(let _ = $type::$method;)* };
}

#[rustfmt::skip]
fn all() {
    { use grader::authoring::add::{NewCase, Added, add}; fields!(NewCase: arguments ..);
      fields!(Added: case answer blocks warnings); }
    { use grader::authoring::bless::{Change, Blessing, plan}; fields!(Change: case part old new);
      methods!(Change: overwrites); fields!(Blessing: changes edit blocks); methods!(Blessing:
      overwrites apply); }
    { use grader::authoring::case_edit::{lock, Part, Edit}; variants!(Part: Returns, After(_),
      File(_)); methods!(Part: all_of dotted_key spell set); fields!(Edit: file ..); methods!(Edit:
      new save); }
    { use grader::authoring::handout::{with_prerequisites, assemble, write}; }
    { use grader::authoring::inventory::{FILE, Inventory, spell, changes_by_itself};
      methods!(Inventory: read is_empty names lists came_with agrees_with); }
    { use grader::authoring::manifests::{plain, of_unit, of_stub, stub_allows, workspace,
      with_members}; }
    { use grader::authoring::own_files::{folder, text, template, kit, for_students}; }
    { use grader::authoring::pipelines::{classroom50, ZipOptions, check_zip_place, gradescope,
      GITHUB, GITLAB, Host, place, put, rust_version}; fields!(Host: file ..); methods!(Host:
      handout pipeline); }
    { use grader::authoring::saved::{FOLDER, new_folder, keep_all, replace}; }
    { use grader::authoring::scaffold::{GITIGNORE, exercise, course}; }
    { use grader::authoring::stubs::{exercise_files, with_manifest, outdated, replace}; }
    { use grader::authoring::tree::{Tree, of_texts, in_folder, is_vacant, names_in, differing,
      write, remove, zipped}; }
    { use grader::authoring::verify::{Proof, verify}; fields!(Proof: gaps cases mistakes); }
    { use grader::build::diagnostic::{Location, Diagnostic}; fields!(Location: file line);
      fields!(Diagnostic: is_error code message rendered locations); methods!(Diagnostic: error
      parse blames_the_code); }
    { use grader::build::rustc::{Target, Library, Profile, Job, Compiled, check_compiler};
      variants!(Target: Library, Program); fields!(Library: name file search); fields!(Profile:
      optimize line_tables); fields!(Job: target name folder root sources libraries profile
      incremental); methods!(Job: compile library); fields!(Compiled: file diagnostics
      reads_outside); }
    { use grader::build::store::{Store, Workplace}; fields!(Store: root sandbox); methods!(Store:
      folder workplace cell temporary_folder); fields!(Workplace: path ..); }
    { use grader::build::together::{JointBuilds}; }
    { use grader::build::toolchain::{Toolchain, Stamp, stamp, grader_stamp, executable};
      fields!(Toolchain: rustc description sysroot ..); methods!(Toolchain: find version host
      std_folder as_seen_from tool); }
    { use grader::build::{Misfit, Built, CompileFailure, Program, Flavor, Package, Recipe, Builder};
      variants!(Misfit: Missing, Private, WrongType); fields!(CompileFailure: folder errors);
      fields!(Program: executable std_folder functions misfits warnings flavor reads_outside);
      methods!(Program: number_of); variants!(Flavor: Plain, Muted, Traceable); fields!(Package:
      name folder sources uses being_edited); fields!(Recipe: package prerequisites functions
      optimize); methods!(Recipe: packages); fields!(Builder: toolchain store ..); methods!(Builder:
      build_together new build build_trusted check_compiler); }
    { use grader::cargo_test::{solutions, exercises}; }
    { use grader::class::change::{Change}; fields!(Change: student exercise_id old new cause);
      methods!(Change: all_between); }
    { use grader::class::desk::{Desk}; fields!(Desk: root ..); methods!(Desk: finish); }
    { use grader::class::file_names::{file_stem}; }
    { use grader::class::gradebooks::canvas::{FILE, Assignment, gradebook}; }
    { use grader::class::gradebooks::gradebook::{Gradebook, Remark}; fields!(Gradebook: csv grades
      remarks); fields!(Remark: what students); }
    { use grader::class::gradebooks::moodle::{FILE, Worksheet}; methods!(Worksheet: read fill); }
    { use grader::class::gradescope::{Job, Standing, warm}; methods!(Job: publish_fault);
      variants!(Standing: Waiting, Undecided, NoWork(_), Fault(_), Marked(_)); }
    { use grader::class::grading::{Options, Graded, grade}; fields!(Options: submissions only roster
      adjustments reveal generator_seed no_sandbox shard min_free_mb); fields!(Graded: output
      exercises_run); }
    { use grader::class::history::{Changes, keep, replace, retire, is_worth_keeping, close};
      fields!(Changes: count first file); }
    { use grader::class::intake::{Contents, Entry, Roll, call_roll}; fields!(Contents: code
      undecided notes); fields!(Entry: student platform_id late path ..); methods!(Entry: single
      read); fields!(Roll: entries strays); }
    { use grader::class::merge::{Shards}; methods!(Shards: open merge); }
    { use grader::class::output::{STUDENTS_FOLDER, STAFF_FOLDER, RESULTS_FOLDER, GRADES_FILE,
      INDEX_FILE, Run, Column, Output}; fields!(Run: format title exercises marked_with reveal shard
      class finished students); methods!(Run: full_marks); fields!(Column: id name max_score);
      fields!(Output: root run ..); methods!(Output: open results result result_path feedback_path);
      }
    { use grader::class::pages::{write}; }
    { use grader::class::result::{FORMAT, StudentResult, Conditions, ExerciseResult, State, Basis,
      Adjustment, Award, Mark}; fields!(StudentResult: format student platform_id late missing notes
      sources_hash marked_with exercises); methods!(StudentResult: total max); fields!(Conditions:
      course_version seed generator_seed toolchain grader confinement); fields!(ExerciseResult: id
      name max_score state adjustment basis sources report report_without_hidden);
      methods!(ExerciseResult: earned mark); variants!(State: Marked, NoFiles, Untouched, Undecided,
      Fault(_)); fields!(Basis: code course); fields!(Adjustment: award reason); variants!(Award:
      Points(_), Deduction(_), Excused); variants!(Mark: Points(_), Excused, Pending);
      methods!(Mark: points); }
    { use grader::class::shard::{Shard}; fields!(Shard: index count); methods!(Shard: holds); }
    { use grader::class::similarity::{FOLDER, lay_out}; }
    { use grader::class::summary::{Summary, Fault}; fields!(Summary: missing undecided faulty
      first_fault changes); fields!(Fault: student why); }
    { use grader::commands::{Cli, main}; }
    { use grader::confine::interruption::{guard_terminal, release_terminal, start_delegate,
      stop_delegate}; }
    { use grader::confine::{Cell, free_bytes, set_mode, Confinement, Sandbox, lacked_a_library,
      signal_name, Bounds, Role, Process, was_killed_from_outside}; methods!(Cell: new home admit
      start take_out is_confined); fields!(Confinement: landlock seccomp other_user);
      methods!(Confinement: candidates); fields!(Sandbox: confinement sysroot ..); methods!(Sandbox:
      new); fields!(Bounds: memory_bytes cpu_time file_bytes); variants!(Role: Compiler, Program);
      methods!(Process: has_ended wait stop cpu_time is_idle threads bytes_written memory_mb
      has_too_much_memory); }
    { use grader::course::api::{Function, Param, Declared, Api, CrateText}; fields!(Function: name
      path signature place params returns); methods!(Function: param inputs seed); fields!(Param:
      name ty); methods!(Param: is_rng is_changeable); fields!(Declared: name place provided
      callable); fields!(Api: declared); methods!(Api: read find callable); fields!(CrateText: name
      folder sources); }
    { use grader::course::arguments::{Argument, read}; fields!(Argument: value reference); }
    { use grader::course::case::{Files, Case, Example, Generate}; fields!(Case: name function group
      hidden hint place number tolerance rules files files_after examples generate); methods!(Case:
      expects_something); fields!(Example: args returns after); methods!(Example: size);
      fields!(Generate: generator with fixed count seed); }
    { use grader::course::case_file::{CaseReader}; fields!(CaseReader: course api has_generators);
      methods!(CaseReader: read); }
    { use grader::course::document::{Node, open, Table, ReadByType}; fields!(Table: file span
      entries); methods!(Table: parse place take take_table take_tables); }
    { use grader::course::edits::{Edit, apply}; }
    { use grader::course::exercise::{Unit, Group, Exercise}; fields!(Unit: step uses_steps
      uses_crates); fields!(Group: name hidden points limits too_slow); fields!(Exercise: unit
      prerequisites settings limits api cases groups explain is_handout); methods!(Exercise:
      has_cases_with_files step group group_of functions function_settings); }
    { use grader::course::grid_text::{MAX_SIDE, GridError, parse, block_side, format};
      fields!(GridError: line message help); }
    { use grader::course::literal::{NamedGrids, take_grids, Literals}; methods!(Literals: new read);
      }
    { use grader::course::mistake::{MISTAKES_FILE, MistakeFile, MistakeEntry, Mistake};
      fields!(MistakeFile: mistake); fields!(Mistake: name function hint place sources); }
    { use grader::course::modules::{Module, range, is_public, parse_crate, Import, imports};
      fields!(Module: file_name prefix public file items ..); methods!(Module: parse);
      fields!(Import: path name); }
    { use grader::course::notation::{Item, listed}; methods!(Item: abridged matches); }
    { use grader::course::problem::{TextFile, Place, Problem, Problems}; fields!(TextFile: path
      text); fields!(Place: file span); methods!(Place: new line); fields!(Problem: place message
      help); methods!(Problem: at); methods!(Problems: add); }
    { use grader::course::rule::{Source, Binding, RuleUse}; variants!(Source: Before(_), After(_),
      Result, Seed); fields!(Binding: source unwrapped); fields!(RuleUse: rule bindings place);
      methods!(RuleUse: marked_grid); }
    { use grader::course::settings::{FORMAT, CourseSettings, ExerciseSettings, LimitSettings,
      GroupSettings, FunctionSettings, AiLabel, Limits}; fields!(CourseSettings: title format seed
      generator_seed limits crates grids); fields!(ExerciseSettings: title uses ai blocks optimize
      limits groups functions); methods!(ExerciseSettings: ai_exceptions); fields!(LimitSettings:
      time_ms memory_mb); fields!(GroupSettings: points hidden_points time_ms too_slow);
      fields!(FunctionSettings: ai hints explain); variants!(AiLabel: None, Support, Material);
      fields!(Limits: time memory_mb); methods!(Limits: DEFAULT GENEROUS with waiting_time); }
    { use grader::course::sources::{MAX_FILES, MAX_BYTES, LIB, Sources}; methods!(Sources: read text
      rust_only same_code write_to); }
    { use grader::course::spelling::{spell, quoted, key, table}; }
    { use grader::course::step::{Step}; fields!(Step: number id name); methods!(Step:
      from_folder_name folder_name exercise_folder solution_folder fixture_folder derived_folder
      stored_stub_folder); }
    { use grader::course::support_crate::{SupportCrate}; fields!(SupportCrate: name folder ..);
      methods!(SupportCrate: new sources find); }
    { use grader::course::types::{MAX_DEPTH, Type, IntType, TextKind, ListKind, MapKind,
      PointerKind, DataType, Origin, ItemPath, Variant, Name}; variants!(Type: Bool, Char, Int(_),
      F32, F64, Text(_), List(_, _), Tuple(_), Map(_, _, _), Data(_), Pointer(_, _), Rng);
      methods!(Type: int grid option result bare is_unit success is_grid accepts spelled);
      fields!(IntType: name signed bits); methods!(IntType: named min max admits);
      variants!(TextKind: String, Str, PathBuf, Path); variants!(ListKind: Vec, Slice, Array(_),
      VecDeque, HashSet, BTreeSet); methods!(ListKind: is_set); variants!(MapKind: HashMap,
      BTreeMap); variants!(PointerKind: Shared, Mutable, Box); fields!(DataType: name origin
      variants); methods!(DataType: variants variant); variants!(Origin: Option, Result, Struct(_),
      Enum(_)); fields!(ItemPath: crate_name within); fields!(Variant: tag fields); variants!(Name:
      Std(_, _), Rng, Course(_)); }
    { use grader::course::value::{Rows, Value, Tag, Size}; variants!(Value: Bool(_), Int(_),
      HugeInt(_), Float(_), Char(_), Text(_), List(_), Tuple(_), Set(_), Map(_), Data(_, _));
      methods!(Value: abridged items unsigned float set map grid as_int as_list as_numbers as_rows
      success parts size matches); fields!(Tag: name field_names); fields!(Size: parts ..); }
    { use grader::course::{COURSE_FILE, Course, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
      fields!(Course: root settings grids steps rules generators ..); methods!(Course: exercise
      exercises draft case_files mistakes_path mistakes read_mistakes outline exercise_settings unit
      find seed cache exercise_files has_solution solution stub select select_one); }
    { use grader::judge::code::{FunctionHead, Code, location_within, panic_location};
      fields!(FunctionHead: name location signature ..); fields!(Code: functions); methods!(Code: of
      function reaches function_around warnings_for); }
    { use grader::judge::draws::{Departure, first_difference, Step}; fields!(Departure: sentence
      step); variants!(Step: New{seed}, Below{bound, position}, Shuffle{count, items, position});
      methods!(Step: of); }
    { use grader::judge::marks::{Marks, KnownMistake, call_key}; methods!(Marks: of digest
      recognise); fields!(KnownMistake: name hint marks); }
    { use grader::judge::rules::{Question, Reply, ask}; fields!(Question: rule function args
      answer); variants!(Reply: Nothing, Found(_), NoContent(_), Failed(_)); }
    { use grader::judge::shapes::{recognise}; }
    { use grader::judge::verdict::{ExerciseStatus, CaseStatus, ExerciseVerdict, GroupVerdict,
      CaseVerdict, Failure, Input, Fault, Subject, Difference, Finding}; variants!(ExerciseStatus:
      Passed, Failed, NotStarted); variants!(CaseStatus: Passed, Wrong, NotStarted, Panicked,
      TimedOut, OutOfMemory, Crashed, NotBuilt, NotRun); methods!(CaseStatus: ran misbehaved);
      fields!(ExerciseVerdict: step folder blocks groups cases compile_failure withheld_points
      notes); methods!(ExerciseVerdict: score max_score passed status first_failure has_only_answers
      without_hidden); fields!(GroupVerdict: name hidden points passed); fields!(CaseVerdict: name
      function group hidden status failure hints mistake behaviour cpu_time); methods!(CaseVerdict:
      name_for_hidden passed); fields!(Failure: input fault location printed findings warnings);
      fields!(Input: signature args seed tolerance files example generated); variants!(Fault:
      Wrong(_), NotStarted{inside}, PrerequisiteNotStarted{folder}, Panicked{message}, Stopped{stop,
      limits, too_slow}, Misfit{misfit, wanted, found}, DoesNotCompile); methods!(Fault:
      is_misbehaviour status); variants!(Subject: Argument(_), Result, After(_), File(_));
      fields!(Difference: subject expected actual); fields!(Finding: sentence cells subject
      location); }
    { use grader::judge::{Judge, Trial}; fields!(Judge: exercise recipe built ask); methods!(Judge:
      decide explain); fields!(Trial: case outcomes); }
    { use grader::marking::clues::{Clues, file_name}; fields!(Clues: mistakes draws); }
    { use grader::marking::generated_file::{FILE_NAME, write, read}; }
    { use grader::marking::summary::{Summary}; fields!(Summary: status score max_score);
      methods!(Summary: of); }
    { use grader::marking::trials::{call_of}; }
    { use grader::marking::{Attempt, WITHHELD_FILE, CaseId, Filter, Work, Marker}; fields!(Attempt:
      recipe built trials verdict ..); fields!(CaseId: function name); methods!(CaseId: of);
      fields!(Filter: function case visible_only among); methods!(Filter: admits narrow);
      variants!(Work: Student, Solution, Variant(_), Submission(_)); methods!(Work: recipe
      has_own_prerequisites); let _ = |it: &Marker| (it.course.seed(), it.builder.toolchain.version().len(), it.generator_seed); methods!(Marker:
      attempt attempt_mistake decide clues diagnose unrepeatable_cases answers_of confine
      confinement summary current_step ask run_cases run_calls new load load_and_build load_one
      mark); }
    { use grader::report::classroom50::{render}; }
    { use grader::report::github::{defuse, annotations, summary}; }
    { use grader::report::gradescope::{Visibility, Results, render}; variants!(Visibility: Visible,
      AfterDueDate, AfterPublished, Hidden); methods!(Results: new note add add_unmarked
      add_not_started render); }
    { use grader::report::html::{THEME, text, prose}; }
    { use grader::report::json::{Report, ExerciseReport, GroupReport, CaseReport, render};
      fields!(Report: format score max_score exercises); fields!(ExerciseReport: id name status
      score max_score withheld_points notes compile_errors groups cases); methods!(ExerciseReport:
      of); fields!(GroupReport: name hidden score max_score); fields!(CaseReport: name call group
      hidden status hints mistake behaviour message location details printed); methods!(CaseReport:
      passed); }
    { use grader::report::junit::{render}; }
    { use grader::report::lesson::{render}; }
    { use grader::report::list::{Listing, Entry}; fields!(Listing: format score max_score
      exercises); methods!(Listing: of current progress rows render); fields!(Entry: id name title
      status score max_score ai ai_by_function); methods!(Entry: of passed); }
    { use grader::report::problems::{render, render_each}; }
    { use grader::report::replay::html::{SIGNATURE, render}; }
    { use grader::report::replay::terminal::{still, frame}; }
    { use grader::report::replay::{Film}; fields!(Film: title notes blocks ..); methods!(Film: new
      steps instructiveness summary next_taking_back); }
    { use grader::report::terminal::call::{written, printed, answer, fault}; }
    { use grader::report::terminal::comparison::{Comparison}; fields!(Comparison: tolerance layout);
      methods!(Comparison: draw); }
    { use grader::report::terminal::failure::{render, draw}; }
    { use grader::report::terminal::footer::{failing_function, hints, render}; }
    { use grader::report::terminal::grid::{Cells, differing, Drawing, window}; fields!(Drawing:
      title rows marked style like); methods!(Drawing: panel); }
    { use grader::report::terminal::page::{GOOD, BAD, NOTICE, LINK, STRONG, FAINT, PROSE_WIDTH,
      paint, plain, pad, clip, Panel, Page}; methods!(Page: new room gap append line heading
      paragraph command explain_dots labelled panels finish); }
    { use grader::report::terminal::side_by_side::{Version, draw}; fields!(Version: title text); }
    { use grader::report::terminal::value::{as_grid, grid_panel, single, quoted_lines}; }
    { use grader::report::terminal::{Layout, Options, width, render, plain, mark}; fields!(Layout:
      width blocks); fields!(Options: width all flags); }
    { use grader::report::unattended::{WIDTH, UNFINISHED, Checked, ScoredGroup, bounded, fault_text,
      headline, drawing, explanation, scored_groups, json}; fields!(ScoredGroup: name hidden passed
      score max_score output); }
    { use grader::report::wording::{headline, stopped, advice, progress, call, signature, duration};
      }
    { use grader::run::codec::{encode, decode}; }
    { use grader::run::outcome::{Outcome, End, Stop, Answer, Printed}; fields!(Outcome: end printed
      time cpu_time draws pictures); methods!(Outcome: answer); variants!(End: Returned(_),
      Panicked(_), Stopped(_), NotRun); variants!(Stop: OutOfTime{memory_mb}, Waited, Flooded,
      OutOfMemory, StackOverflow, TooManyThreads, WroteTooMuch, Exited(_), Killed(_), ReadInput,
      TooLarge, Garbled); methods!(Stop: is_costly); fields!(Answer: returned after files);
      fields!(Printed: total_bytes ..); methods!(Printed: text); }
    { use grader::run::stopwatch::{TICK, MAX_THREADS, MAX_WRITTEN_MB, Audit, Stopwatch};
      fields!(Audit: bytes_heard ..); methods!(Audit: start excess); methods!(Stopwatch: start
      overrun); }
    { use grader::run::{Recording, Call, run}; fields!(Call: function args limits recording files
      wanted_files group printed_room); methods!(Call: new recording); }
    { use grader::student::advice::{Clippy}; methods!(Clippy: find advice); }
    { use grader::student::calls::{Watched, function, own_case, first_call, change_time_limits,
      Caller}; fields!(Watched: case outcome); fields!(Caller: marker exercise recipe);
      methods!(Caller: watch judge); }
    { use grader::student::handin::{Code, Packed, Standing, Risk, pack, standings}; fields!(Packed:
      code earlier); fields!(Standing: step packed risk); variants!(Risk: NoCode,
      FolderEarnsMore{score}, ReadsOutside); }
    { use grader::student::hints::{reveal_next}; }
    { use grader::student::reset::{Reset, reset}; variants!(Reset: NothingToDo, Done(_)); }
    { use grader::student::update::numbering::{step_of, Numbering, Move}; fields!(Numbering: new
      ..); methods!(Numbering: added dropped renumbered); let _ = |_: Move<u8>| (); }
    { use grader::student::update::{Update, Copies, update}; fields!(Update: numbering changed
      newer_stubs saved grader_changed); fields!(Copies: folder names); }
    { use grader::support::digest::{Digest}; methods!(Digest: as_u64); }
    { use grader::support::files::{MAX_TEXT_BYTES, UNFINISHED_PREFIX, BUILD_TAG, read_limited,
      decode, read, recall, read_text, write, write_from, write_if_changed, remove, create_folder,
      temporary_folder, list, walk, resolved, name_of, relative}; }
    { use grader::support::memo::{Memo}; }
    { use grader::support::parallel::{cores, map}; }
    { use grader::support::words::{count, ordinal, join, slug, suggest, shorten, printable}; }
}
