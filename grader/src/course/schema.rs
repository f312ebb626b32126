//! Keeps the JSON Schemas in `grader/schema` in step with the types that read the files.

use super::constraints::ConstraintEntry;
use super::fixtures::case_file::entry::CaseFile;
use super::fixtures::mistake::MistakeFile;
use super::rubric::Rubric;
use super::settings::{CourseSettings, ExerciseSettings, SearchSettings, TestSettings};
use crate::support::files;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value as Json;
use std::path::Path;

/// Settings for one exercise.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "it only describes the file, which is read in parts"
)]
struct ExerciseFile {
    #[schemars(flatten)]
    settings: ExerciseSettings,
    #[schemars(flatten)]
    search: SearchSettings,
    #[schemars(flatten)]
    rubric: Rubric,
    /// By the name of a file in tests/, without `.rs`.
    tests: Option<std::collections::BTreeMap<String, TestSettings>>,
}

/// Settings for a whole course.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes the file")]
struct CourseFile {
    #[schemars(flatten)]
    settings: CourseSettings,
    #[schemars(flatten)]
    search: SearchSettings,
}

fn schema_of<T: JsonSchema>() -> String {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    // This key too is read apart from those beside it.
    if let Some(keys) = schema.pointer_mut("/definitions/FunctionSettings/properties") {
        keys["forbid"] =
            schemars::schema_for!(ConstraintEntry).as_value()["properties"]["forbid"].clone();
    }
    serde_json::to_string_pretty(&schema).unwrap() + "\n"
}

/// TOML has no null, so an editor must not offer it.
fn without_null(schema: &mut Schema) {
    if let Some(Json::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Json::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if schema.get("default").is_some_and(Json::is_null) {
        schema.remove("default");
    }
}

#[test]
fn the_committed_schemas_are_up_to_date() {
    let schemas = [
        ("course.json", schema_of::<CourseFile>()),
        ("exercise.json", schema_of::<ExerciseFile>()),
        ("cases.json", schema_of::<CaseFile>()),
        ("mistakes.json", schema_of::<MistakeFile>()),
    ];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema");
    for (name, schema) in schemas {
        let path = folder.join(name);
        if std::env::var("SNAPSHOTS").is_ok_and(|action| action == "overwrite") {
            files::write_if_changed(&path, &schema).unwrap();
        }
        assert!(
            files::read_text(&path).is_ok_and(|committed| committed == schema),
            "grader/schema/{name} is out of date; refresh it with \
             `SNAPSHOTS=overwrite cargo test -p grader --lib schema`"
        );
    }
}
