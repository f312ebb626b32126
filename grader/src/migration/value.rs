//! Values and tolerances within the verdicts that 6c750f1 stored.
//!
//! That release stored a panic, an open error and the like as structs under names that no Rust
//! type can have. It stored a tolerance as one number, which was negative if it was absolute.

use serde_json::{Value as Json, json};

/// Converts a stored value in place. `null`, which stands for no value, stays as it is.
pub(super) fn upgrade_value(value: &mut Json) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(upgrade_value),
        // An object has one key, which is its kind. A map's pairs are arrays of two values.
        Json::Object(tagged) => {
            tagged.values_mut().for_each(upgrade_value);
            if let Some(Json::Array(data)) = tagged.get("data")
                && let [Json::String(name), field_names, fields] = &data[..]
            {
                *value = from_data(name, field_names, fields);
            }
        }
        _ => {}
    }
}

fn from_data(name: &str, field_names: &Json, fields: &Json) -> Json {
    let text = fields[0].as_str().unwrap_or_default();
    match name {
        "panic!" => json!({ "panic": text }),
        "any error" => json!({ "any_error": {} }),
        "an error" => json!({ "opaque_error": text }),
        "plain rows" => json!({ "plain_rows": fields }),
        _ => json!({ "data": { "name": name, "field_names": field_names, "fields": fields } }),
    }
}

/// Converts a stored tolerance in place.
pub(super) fn upgrade_tolerance(tolerance: &mut Json) {
    let Some(amount) = tolerance.as_f64() else {
        return;
    };
    *tolerance = if amount < 0.0 {
        json!({ "absolute": -amount })
    } else {
        json!({ "relative_or_absolute": amount })
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{Tolerance, Value};

    fn upgraded(mut stored: Json) -> Value {
        upgrade_value(&mut stored);
        serde_json::from_value(stored).unwrap()
    }

    #[test]
    fn structs_with_impossible_names_become_variants() {
        let data = |name: &str, fields: Json| json!({ "data": [name, [], fields] });
        assert_eq!(upgraded(data("panic!", json!([]))), Value::panic(""));
        assert_eq!(upgraded(data("panic!", json!(["no"]))), Value::panic("no"));
        let any_error = data("any error", json!([]));
        assert_eq!(upgraded(data("Err", json!([any_error]))), Value::any_err());
        let opaque = upgraded(data("an error", json!(["Eof"])));
        assert_eq!(opaque, Value::OpaqueError("Eof".into()));
        let rows = upgraded(data("plain rows", json!([[0, 1], [2]])));
        assert!(rows.is_plain_rows());
        assert_eq!(rows.as_rows(), Some(vec![vec![0, 1], vec![2]]));
    }

    #[test]
    fn structs_are_converted_at_any_depth() {
        let point = json!({ "data": ["Point", ["x"], [{ "char": "a" }]] });
        let stored = json!([{ "map": [[{ "tuple": [1, "data"] }, { "set": [point] }]] }]);
        let printed = upgraded(stored).to_string();
        assert_eq!(printed, r#"[{(1, "data"): {Point { x: 'a' }}}]"#);
    }

    #[test]
    fn a_negative_tolerance_is_absolute() {
        let upgraded = |amount: f64| {
            let mut stored = json!(amount);
            upgrade_tolerance(&mut stored);
            serde_json::from_value::<Tolerance>(stored).unwrap()
        };
        assert_eq!(upgraded(-0.5), Tolerance::Absolute(0.5));
        assert_eq!(upgraded(0.5), Tolerance::RelativeOrAbsolute(0.5));
    }
}
