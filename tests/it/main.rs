//! The tests that use the library and the command as users do. They are one binary, so that they link once.
#![cfg(feature = "cli")]

mod advice;
mod audit_cases;
mod audit_program;
mod audit_rules;
mod audit_solutions;
mod check;
mod custom;
mod damage;
mod docs;
mod engine;
mod export;
mod export_dot;
mod files;
mod forge;
mod generate;
mod help;
mod imports;
mod levels;
mod minimax;
mod opening;
mod oracle;
#[cfg(feature = "serve")]
mod paste;
mod play;
mod puzzles;
mod readings;
mod resume;
mod samples;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod support;
mod types;
#[cfg(unix)]
mod unix;
