//! Flags by their names, and hints in the terms of the command.

use std::error::Error;

use clap::parser::ValueSource;

use crate::audit::AuditError;
use crate::generate::GenerateError;
use crate::hint::{Hinted, Setting, Terms};
use crate::table::{AnswerError, TableError};

pub struct Flags;

impl Flags {
    pub fn name(setting: Setting) -> String {
        format!("--{}", setting.to_string().replace('_', "-"))
    }
}

impl Terms for Flags {
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String> {
        let flag = Flags::name(setting);
        let needs_quotes = |char: char| !char.is_alphanumeric() && !",.-_".contains(char);
        Some(match value {
            // The value may come from a file, and may be pasted into a shell.
            Some(value) if value.contains(needs_quotes) => {
                format!("{flag} '{}'", value.replace('\'', r"'\''"))
            }
            Some(value) => format!("{flag} {value}"),
            None => flag,
        })
    }

    fn generating(&self, game: &str) -> String {
        format!("`noughts generate --game {game}`")
    }

    fn opening(&self, is_custom: bool) -> Option<&'static str> {
        is_custom.then_some(
            "check, solve, export, stats or verify, and name no game. To play, audit or regenerate it, use \
             noughts::custom::Table in Rust or noughts.CustomTable.open in Python",
        )
    }
}

/// The flags that the user gave to the subcommand of `cli`, each by its long name.
pub fn given(cli: &clap::Command, matches: &clap::ArgMatches) -> Vec<String> {
    let Some((name, matches)) = matches.subcommand() else { return Vec::new() };
    let is_given = |arg: &&clap::Arg| {
        let id = matches.ids().find(|&id| id == arg.get_id());
        id.is_some_and(|id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine))
    };
    let arguments = cli.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments);
    arguments.filter(is_given).filter_map(|arg| Some(format!("--{}", arg.get_long()?))).collect()
}

/// An error that ends the command, with each of its causes and their hints.
pub fn describe(error: &anyhow::Error) -> String {
    fn worded<E: Error + Hinted + 'static>(cause: &(dyn Error + 'static)) -> Option<String> {
        cause.downcast_ref::<E>().map(|cause| Flags.message(cause))
    }
    let kinds = [worded::<TableError>, worded::<AnswerError>, worded::<AuditError>, worded::<GenerateError>];
    let describe = |cause| kinds.iter().find_map(|worded| worded(cause)).unwrap_or_else(|| cause.to_string());
    error.chain().map(describe).collect::<Vec<_>>().join(": ")
}
