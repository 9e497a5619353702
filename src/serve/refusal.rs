//! A request that gets no answer, and whose fault that is.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::table::{AnswerError, TableError};

/// A status, and the message that goes out as `{"error": message}`.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Refusal {
        Refusal { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl ToString) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }
}

impl From<TableError> for Refusal {
    fn from(error: TableError) -> Refusal {
        match error {
            TableError::Missing(_) => Refusal::bad_request(error),
            _ => Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}

impl From<AnswerError> for Refusal {
    fn from(error: AnswerError) -> Refusal {
        match error {
            AnswerError::Table(error) => error.into(),
            _ => Refusal::bad_request(error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(serde_json::json!({ "error": self.message }))).into_response()
    }
}
