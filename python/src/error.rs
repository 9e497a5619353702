//! The exception that each of the library's errors becomes.

use std::fmt::Display;
use std::io;
use std::path::Path;

use noughts::audit::AuditError;
use noughts::internal::{Escaped, Setting, Terms};
use noughts::oracle::OracleError;
use noughts::{AnswerError, GenerateError, Origin, TableError, custom};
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

pub fn refuse(argument: &str, choices: &str, found: &str) -> PyErr {
    bad_value(format!("{argument} is {choices}, not {}", Escaped::quoted(found)))
}

/// Hints in the terms of Python.
pub struct Keywords;

impl Terms for Keywords {
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String> {
        let is_keyword = matches!(
            setting,
            Setting::Game
                | Setting::Budget
                | Setting::Plies
                | Setting::Force
                | Setting::ToMove
                | Setting::Symbols
                | Setting::Order
                | Setting::Moves
                | Setting::MoveFormat
        );
        is_keyword.then(|| match value {
            Some(value) if setting == Setting::Plies => format!("{setting}={value}"),
            Some(value) => format!("{setting}={value:?}"),
            None if setting == Setting::Force => format!("{setting}=True"),
            None => setting.to_string(),
        })
    }

    fn generating(&self, game: &str) -> String {
        format!("noughts.generate(\"{game}\")")
    }

    fn opening(&self, is_custom: bool) -> Option<&'static str> {
        Some(if is_custom { "noughts.CustomTable.open" } else { "noughts.Table.open" })
    }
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
        let message = Keywords.message(&error);
        Raised(match error {
            TableError::Generate(error) => return error.into(),
            TableError::Missing(_) | TableError::NotWhole { .. } => {
                class::MissingTableError::new_err(message)
            }
            TableError::Unreadable { origin: Origin::File(path), cause, .. } => {
                os_error(&cause, &path, message)
            }
            TableError::WrongGame { .. } | TableError::Custom(_) | TableError::NotCustom(_) => {
                bad_value(message)
            }
            _ => class::DamagedTableError::new_err(message),
        })
    }
}

impl From<GenerateError> for Raised {
    fn from(error: GenerateError) -> Raised {
        let message = Keywords.message(&error);
        Raised(match error {
            GenerateError::Write { path, cause, .. } => os_error(&cause, &path, message),
            _ => class::GenerateError::new_err(message),
        })
    }
}

impl From<custom::Error> for Raised {
    fn from(error: custom::Error) -> Raised {
        let message = error.to_string();
        Raised(match error {
            custom::Error::Table(error) => return error.into(),
            custom::Error::Write { path, cause, .. } => os_error(&cause, &path, message),
            custom::Error::OutOfMemory { .. } | custom::Error::Threads(_) => {
                class::GenerateError::new_err(message)
            }
            _ => bad_value(message),
        })
    }
}

impl From<AnswerError> for Raised {
    fn from(error: AnswerError) -> Raised {
        unanswered(Keywords.message(&error), error)
    }
}

impl From<OracleError> for Raised {
    fn from(error: OracleError) -> Raised {
        let message = Keywords.message(&error);
        match error {
            OracleError::Answer(cause) | OracleError::Row { cause, .. } => unanswered(message, cause),
            OracleError::Threads(_) => Raised(PyOSError::new_err(message)),
            _ => Raised(bad_value(message)),
        }
    }
}

fn unanswered(message: String, cause: AnswerError) -> Raised {
    Raised(match cause {
        AnswerError::Table(error) => return error.into(),
        AnswerError::TurnUnknown | AnswerError::TooLargeToSolve(_) => bad_value(message),
        _ => class::SearchError::new_err(message),
    })
}

impl From<AuditError> for Raised {
    fn from(error: AuditError) -> Raised {
        match error {
            AuditError::Answer(error) => error.into(),
            _ => Raised(bad_value(error)),
        }
    }
}
