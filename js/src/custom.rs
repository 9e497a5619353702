//! An instance that has the table of a custom game, in place of a built-in one.

use std::cell::RefCell;

use noughts::internal::{ApiError, CustomFile};

use crate::refused;

thread_local! {
    static TABLE: RefCell<Option<CustomFile>> = const { RefCell::new(None) };
}

pub fn open(bytes: Vec<u8>) -> Result<String, ApiError> {
    TABLE.set(Some(CustomFile::from_bytes(bytes).and_then(CustomFile::checked).map_err(ApiError::Broken)?));
    Ok(String::new())
}

pub fn stats() -> Result<String, ApiError> {
    with_table(|table| serde_json::to_string(table.stats())).map_err(refused)
}

/// Takes the digits of a state, and gives the JSON of its entry, or null if the file has none.
pub fn look_up(request: &[u8]) -> Result<String, ApiError> {
    let state = str::from_utf8(request).map_err(refused)?.parse().map_err(refused)?;
    let Some(entry) = with_table(|table| table.get(state)).map_err(ApiError::Broken)? else {
        return Ok("null".to_owned());
    };
    let plies = entry.plies().map_or_else(|| "null".to_owned(), |plies| plies.to_string());
    Ok(format!(r#"{{"value":{},"score":{},"plies":{plies}}}"#, entry.value().sign(), entry.score()))
}

fn with_table<T>(work: impl FnOnce(&CustomFile) -> T) -> T {
    TABLE.with_borrow(|table| work(table.as_ref().expect("open comes first")))
}
