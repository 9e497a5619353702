//! The exception that each of the library's errors becomes.

use std::fmt::Display;
use std::io;
use std::path::Path;

use noughts::audit::AuditError;
use noughts::{AnswerError, GenerateError, Origin, TableError};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

mod class {
    pyo3::import_exception!(noughts._errors, DamagedTableError);
    pyo3::import_exception!(noughts._errors, GenerateError);
    pyo3::import_exception!(noughts._errors, MissingTableError);
    pyo3::import_exception!(noughts._errors, SearchError);
}

/// An exception that `?` can make from the library's errors too.
pub struct Raised(PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

pub fn bad_value(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The message of `error`, whose advice is in the command's flags.
pub fn with_keywords(error: impl Display) -> String {
    let spellings = [
        ("--to-move x", "to_move=\"x\""),
        ("--to-move o", "to_move=\"o\""),
        ("--budget", "budget"),
        ("--symbols X,O,EMPTY", "symbols=\"X,O,EMPTY\""),
        ("this --game", "this game"),
        ("write --game ", "write game="),
        ("with --game ", "with game="),
    ];
    spellings.iter().fold(error.to_string(), |message, (flag, keyword)| message.replace(flag, keyword))
}

/// The subclass of `OSError` that Python itself would raise.
fn os_error(cause: &io::Error, path: &Path, message: String) -> PyErr {
    let Some(code) = cause.raw_os_error() else { return io::Error::new(cause.kind(), message).into() };
    let words = cause.to_string().replace(&format!(" (os error {code})"), "");
    PyOSError::new_err((code, words, path.as_os_str().to_owned()))
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Raised {
        Raised(error)
    }
}

impl From<Raised> for PyErr {
    fn from(Raised(error): Raised) -> PyErr {
        error
    }
}

impl From<TableError> for Raised {
    fn from(error: TableError) -> Raised {
        let message = error.to_string();
        Raised(match error {
            TableError::Generate(error) => return error.into(),
            TableError::Missing(_) => class::MissingTableError::new_err(message),
            TableError::Unreadable { origin: Origin::File(path), cause, .. } => {
                os_error(&cause, &path, message)
            }
            TableError::WrongGame { .. } => bad_value(message),
            _ => class::DamagedTableError::new_err(message),
        })
    }
}

impl From<GenerateError> for Raised {
    fn from(error: GenerateError) -> Raised {
        let message = error.to_string();
        Raised(match error {
            GenerateError::Write { path, cause, .. } => os_error(&cause, &path, message),
            _ => class::GenerateError::new_err(message),
        })
    }
}

impl From<AnswerError> for Raised {
    fn from(error: AnswerError) -> Raised {
        let message = with_keywords(&error);
        Raised(match error {
            AnswerError::Table(error) => return error.into(),
            AnswerError::TurnUnknown | AnswerError::TooLargeToSolve(_) => bad_value(message),
            _ => class::SearchError::new_err(message),
        })
    }
}

impl From<AuditError> for Raised {
    fn from(error: AuditError) -> Raised {
        match error {
            AuditError::Answer(error) => error.into(),
            _ => Raised(bad_value(error)),
        }
    }
}
