//! Starts a program under Landlock, seccomp and resource limits.
//!
//! A process can only confine itself, and safe Rust runs no code between `fork` and `exec`. So this command
//! starts a copy of itself, the launcher, which confines itself and then becomes the program. The copy gets the
//! same command line, which also works where the executable is Python and the command a module of it.

mod syscalls;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus, Stdio};
use std::{env, fs, io};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus,
    path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, set_parent_process_death_signal, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use serde::{Deserialize, Serialize};

use super::Policy;
use super::readable::entries_named;

/// Holds the launcher's [`Request`], as JSON.
const VARIABLE: &str = "NOUGHTS_LAUNCH";

/// What later versions add is left to seccomp, so that old and new kernels confine alike. The first version
/// will do too: it only refuses to move a file between folders.
const LANDLOCK: ABI = ABI::V2;

const OPEN_FILES: u64 = 256;
/// The usual size, so that the user's own setting changes no grade.
const STACK: u64 = 8 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Request {
    policy: Policy,
    /// The program and its arguments. Without any the launcher only shows that it can confine itself.
    words: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    folder: Option<OsString>,
}

/// Says why programs cannot be confined here, if so.
pub fn check() -> io::Result<()> {
    let policy = Policy { allocation: u64::MAX, file_size: u64::MAX, ..Policy::default() };
    let trial = launcher(&Request { policy, ..Request::default() })?.stdin(Stdio::null()).output()?;
    let complaint = String::from_utf8_lossy(&trial.stderr);
    match complaint.trim().trim_start_matches("error: ") {
        _ if trial.status.success() => Ok(()),
        "" => Err(io::Error::other(trial.status.to_string())),
        complaint => Err(io::Error::other(complaint)),
    }
}

/// A command that runs `command` under `policy`, with only the environment that was set on it.
pub fn confined(command: &Command, policy: &Policy) -> io::Result<Command> {
    launcher(&Request {
        policy: policy.clone(),
        words: [command.get_program()].into_iter().chain(command.get_args()).map(OsString::from).collect(),
        environment: command
            .get_envs()
            .filter_map(|(name, value)| Some((name.into(), value?.into())))
            .collect(),
        folder: command.get_current_dir().map(OsString::from),
    })
}

/// Whether the kernel has ended a program for a file beyond its policy.
pub fn wrote_too_much(status: ExitStatus) -> bool {
    status.signal() == Some(Signal::XFSZ.as_raw())
}

fn launcher(request: &Request) -> io::Result<Command> {
    let line = fs::read("/proc/self/cmdline")?;
    let mut words = line.strip_suffix(b"\0").unwrap_or(&line).split(|&byte| byte == 0).map(OsStr::from_bytes);
    let mut command = Command::new("/proc/self/exe");
    command.arg0(words.next().unwrap_or_default()).args(words).env(VARIABLE, serde_json::to_string(request)?);
    Ok(command)
}

/// If this process is a launcher, it becomes its program, and this returns only an error.
pub fn launch_if_asked() -> io::Result<()> {
    let Ok(request) = env::var(VARIABLE) else { return Ok(()) };
    let Request { policy, words, environment, folder } = serde_json::from_str(&request)?;
    folder.map_or(Ok(()), env::set_current_dir)?;
    close_inherited_files()?;
    limit_resources(&policy)?;
    // Root would otherwise be free to raise its limits again.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if restrict_files(&policy).map_err(io::Error::other)? == RulesetStatus::NotEnforced {
        return Err(io::Error::other("that takes Linux 5.13 or later, with Landlock enabled"));
    }
    syscalls::restrict(policy.is_compiler).map_err(io::Error::other)?;

    let [program, arguments @ ..] = &words[..] else { process::exit(0) };
    let cause = Command::new(program).args(arguments).env_clear().envs(environment).exec();
    Err(io::Error::other(format!("cannot start {}: {cause}", program.display())))
}

/// Landlock has no say over a file that is open already, such as one that the user's shell passed on.
fn close_inherited_files() -> io::Result<()> {
    let links = fs::read_dir("/proc/self/fd")?.flatten();
    let numbers = Vec::from_iter(links.filter_map(|link| link.file_name().to_str()?.parse::<i32>().ok()));
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // One of them was the listing itself, which is closed by now.
        nix::unistd::close(number).ok();
    }
    Ok(())
}

fn limit_resources(policy: &Policy) -> io::Result<()> {
    let limits = [
        (Resource::Data, policy.allocation),
        (Resource::Fsize, policy.file_size),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Stack, STACK),
        (Resource::Core, 0),
    ];
    for (resource, wanted) in limits {
        let limit = Some(getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

fn restrict_files(policy: &Policy) -> Result<RulesetStatus, RulesetError> {
    let (all, read) = (AccessFs::from_all(LANDLOCK), AccessFs::from_read(LANDLOCK));
    let libraries = policy.readable.library_folders.iter().flat_map(|folder| libraries_in(folder.as_ref()));
    let ruleset = Ruleset::default()
        .handle_access(all)?
        .create()?
        .add_rules(path_beneath_rules(&policy.readable.paths, read))?
        .add_rules(path_beneath_rules(libraries, read))?
        .add_rules(path_beneath_rules([&*policy.writable, "/dev/null".as_ref()], all))?;
    Ok(ruleset.restrict_self()?.ruleset)
}

/// Files such as `libz.so` and `libz.so.1`. A link with such a name counts if it leads to one.
fn libraries_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_library = |name: &str| name.ends_with(".so") || name.contains(".so.");
    let targets = entries_named(folder, is_library).into_iter().filter_map(|path| path.canonicalize().ok());
    targets.filter(move |path| {
        path.is_file() && is_library(&path.file_name().unwrap_or_default().to_string_lossy())
    })
}
