//! Reads what an `Err` holds, which in an expected value may be left open.

use super::{Read, TomlReader};
use crate::course::document::Node;
use crate::course::values::to_toml::{LITERAL_KEY, WILDCARD};
use crate::course::values::types::Type;
use crate::course::values::value::Value;

impl TomlReader<'_> {
    /// For values that answers are compared with.
    pub(crate) fn expecting(self, has_wildcards: bool) -> Self {
        Self {
            has_wildcards,
            ..self
        }
    }

    pub(super) fn error(self, node: &Node, wanted: &Type) -> Read {
        if self.has_wildcards && node.get_ref().as_str() == Some(WILDCARD) {
            return Ok(Value::AnyError);
        }
        if matches!(wanted, Type::OpaqueError(_)) {
            let message = format!("cases cannot spell an error of type `{wanted}`");
            let help = "write `{ Err = \"*\" }` for any error; or look into it in drivers.rs";
            return self.refuse(node, message, help);
        }
        let only_entry = node.get_ref().as_table().filter(|table| table.len() == 1);
        // The error's own type may have a field of that name.
        match (
            self.read(node, wanted),
            only_entry.and_then(|table| table.get(LITERAL_KEY)),
        ) {
            (Err(_), Some(literal)) => self.read(literal, wanted),
            (read, _) => read,
        }
    }
}
