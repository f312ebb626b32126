//! Keeps the JSON Schemas in `grader/schema` in step with the types that read the files.

use super::fixtures::case_file::entry::CaseFile;
use super::fixtures::mistake::MistakeFile;
use super::settings::{CourseSettings, ExerciseSettings};
use crate::support::files;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value as Json;
use std::path::Path;

fn schema_of<T: JsonSchema>() -> String {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
    let schema = settings.into_generator().into_root_schema_for::<T>();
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
        ("course.json", schema_of::<CourseSettings>()),
        ("exercise.json", schema_of::<ExerciseSettings>()),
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
