//! A JSON value, or one of its look-alikes, as a flat tree.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::Value as Json;

use crate::reader::record::{FieldRef, Fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonKind {
    String,
    /// A number, or a word such as `null`.
    Bare,
    List,
    Object,
}

#[derive(Clone)]
pub struct Stored<'a> {
    pub kind: JsonKind,
    pub line: u64,
    /// Its key, or `""` outside an object.
    pub key: Cow<'a, str>,
    /// A scalar's text, or `""`.
    pub text: Cow<'a, str>,
    /// How many nodes it takes, with all inside it.
    pub size: usize,
}

/// A value and all inside it, in the order written.
#[derive(Clone, Copy)]
pub struct JsonNode<'a>(pub &'a [Stored<'a>]);

impl<'a> JsonNode<'a> {
    pub fn kind(self) -> JsonKind {
        self.0[0].kind
    }

    pub fn is_scalar(self) -> bool {
        matches!(self.kind(), JsonKind::String | JsonKind::Bare)
    }

    pub fn is_object(self) -> bool {
        self.kind() == JsonKind::Object
    }

    pub fn is_flat_list(self) -> bool {
        self.kind() == JsonKind::List && self.children().all(JsonNode::is_scalar)
    }

    pub fn line(self) -> u64 {
        self.0[0].line
    }

    pub fn key(self) -> &'a str {
        &self.0[0].key
    }

    pub fn text(self) -> &'a str {
        &self.0[0].text
    }

    /// Whether `other` is this node or lies inside it.
    pub fn contains(self, other: JsonNode) -> bool {
        self.0.as_ptr_range().contains(&other.0.as_ptr())
    }

    pub fn children(self) -> impl Iterator<Item = JsonNode<'a>> + Clone {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..rest.first()?.size).map(JsonNode))
    }

    /// This node and all inside it.
    pub fn descendants(self) -> impl Iterator<Item = JsonNode<'a>> {
        (0..self.0.len()).map(move |at| JsonNode(&self.0[at..at + self.0[at].size]))
    }

    pub fn member(self, key: &str) -> Option<JsonNode<'a>> {
        self.children().find(|member| member.key() == key)
    }

    pub fn add_to(self, fields: &mut Fields, name: Option<&str>, holds_entry: bool) {
        let json = match (self.kind(), self.text()) {
            (JsonKind::String, _) => None,
            (JsonKind::Bare, text @ ("true" | "false" | "null")) => Some(Cow::from(text)),
            _ => Some(self.to_json().into()).filter(|json: &Cow<str>| !json.starts_with('"')),
        };
        let text = json.as_deref().unwrap_or(self.text());
        fields.push(FieldRef { name, text, is_json: json.is_some(), holds_entry });
    }

    /// Strict JSON, in which numbers keep all their digits.
    pub fn to_json(self) -> String {
        let join = |item: fn(JsonNode) -> String| self.children().map(item).collect::<Vec<_>>().join(",");
        match (self.kind(), self.text()) {
            (JsonKind::List, _) => format!("[{}]", join(|item| item.to_json())),
            (JsonKind::Object, _) => {
                format!("{{{}}}", join(|member| format!("{}:{}", Json::from(member.key()), member.to_json())))
            }
            (JsonKind::Bare, "None" | "NULL") => "null".to_owned(),
            (JsonKind::Bare, text @ ("True" | "False" | "TRUE" | "FALSE")) => text.to_lowercase(),
            (JsonKind::Bare, text) if serde_json::from_str::<IgnoredAny>(text).is_ok() => text.to_owned(),
            (_, text) => Json::from(text).to_string(),
        }
    }
}
