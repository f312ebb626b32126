//! {title}

/// Twice `number`. This comment stays in the stub, so it states the contract.
pub fn {name}(number: i64) -> i64 {
    2 * number
}
