//! Turns a submission into a program in a sandbox.
//!
//! Its private folder holds a copy of its source beside the harness, its parts under `parts`, and a working
//! folder for each run. So it can empty its current folder, and still be run again.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, io};

use super::build_folder::BuildFolder;
use super::cs50::Function;
use super::language::Step;
use super::submission::{NoSource, Source, Submission};
use super::toolchain::{Installation, Tool, Toolchain};
use crate::cli::audit::program::{Budget, Overspent, Program, ProgramError, Sandbox, run_to_end};
use crate::cli::process::Supervisor;
use crate::cli::process::confine::{PrivateFolder, Readable};
use crate::game::Game;

const COMPILE_TIMEOUT: Duration = Duration::from_secs(60);
/// A compiler gets at least this, however little the solutions get.
const COMPILER_MEMORY: u64 = 2_000_000_000;

/// The variables that are passed on. Nothing runs on Windows without the second.
const INHERITED: [&str; 2] = ["PATH", "SystemRoot"];

/// Why a solution has no report.
#[derive(Debug, thiserror::Error)]
pub enum BuildError<'a> {
    #[error("{0}")]
    NoSource(&'a NoSource),
    #[error("it is CS50's tictactoe.py, which plays only {}", Game::TIC_TAC_TOE)]
    OtherGame,
    #[error("{0}")]
    NoTool(&'a str),
    #[error("cannot write it to a temporary folder: {0}")]
    NoFolder(#[from] io::Error),
    /// Only this one is the student's doing.
    #[error("does not {stage}: {complaint}")]
    Rejected { stage: &'static str, complaint: String },
    #[error("even a trivial solution {0}")]
    BrokenToolchain(Box<BuildError<'a>>),
    #[error("{0}; --total-timeout gives it more")]
    Overspent(#[from] Overspent),
    #[error(transparent)]
    Program(#[from] ProgramError),
}

/// A harness around a solution. Dropping it removes its folder.
pub struct Built {
    executable: OsString,
    arguments: Vec<OsString>,
    sandbox: Sandbox,
    _folder: PrivateFolder,
}

impl Built {
    pub fn program(&self) -> Program {
        Program::harness(self.executable.clone(), self.arguments.clone(), self.sandbox.clone())
    }

    /// The program for one function of a whole game.
    pub fn program_for(&self, function: Function) -> Program {
        let arguments = [&self.arguments[..], &[function.name().into()]].concat();
        let sandbox = Sandbox { empty_board_factor: function.empty_board_factor(), ..self.sandbox.clone() };
        Program::harness(self.executable.clone(), arguments, sandbox)
    }

    /// Whether its runs so far are within the time for a whole file.
    pub fn check_budget(&self) -> Result<(), Overspent> {
        self.sandbox.budget.check()
    }
}

pub struct Builder {
    pub toolchain: Toolchain,
    pub game: Game,
    pub timeout: Duration,
    pub total_timeout: Duration,
    pub memory: u64,
    /// The folders that stay out of reach even inside the system's, or `None` if nothing is confined.
    pub private: Option<Vec<PathBuf>>,
}

impl Builder {
    pub fn build<'a>(
        &'a self,
        submission: &'a Submission,
        supervisor: &Supervisor,
    ) -> Result<Built, BuildError<'a>> {
        let source = submission.source.as_ref().map_err(BuildError::NoSource)?;
        if source.is_whole_game && self.game != Game::TIC_TAC_TOE {
            return Err(BuildError::OtherGame);
        }
        let built = self.build_source(source, submission.folder(), supervisor);
        if let Err(BuildError::Rejected { .. }) = built {
            // The student is to blame only if a solution that is known to be sound gets through.
            let trivial = Source { text: source.language.trivial.into(), parts: Vec::new(), ..*source };
            self.build_source(&trivial, submission.folder(), supervisor).map_err(|error| match error {
                BuildError::Rejected { .. } => BuildError::BrokenToolchain(error.into()),
                _ => error,
            })?;
        }
        built
    }

    /// Compiles `source`, which came from the folder `origin`, and sees that it loads.
    fn build_source(
        &self,
        source: &Source,
        origin: &Path,
        supervisor: &Supervisor,
    ) -> Result<Built, BuildError<'_>> {
        let (language, folder) = (source.language, PrivateFolder::new_in(&env::temp_dir())?);
        let tools = language.tools().map(|tool| self.toolchain.installation(tool));
        let tools = tools.collect::<Result<Vec<_>, _>>().map_err(BuildError::NoTool)?;
        let sandbox = self.sandbox(folder.path(), source, origin, &tools)?;

        let build_folder = BuildFolder { game: self.game, source, folder: folder.path() };
        build_folder.fill()?;
        let is_garbled = source.text.contains(char::REPLACEMENT_CHARACTER);
        let suspicion = if is_garbled { "; some of its text is not UTF-8" } else { "" };
        let run = |stage, step: Step, sandbox: &Sandbox, timeout| {
            let tool = step.tool.map(|tool| self.toolchain.installation(tool)).transpose();
            let mut words =
                Vec::from_iter(tool.map_err(BuildError::NoTool)?.map(|it| it.executable.clone().into()));
            words.extend(build_folder.words(step.words, sandbox.memory));
            let executable = words.remove(0);
            let program = Program::harness(executable.clone(), words.clone(), sandbox.clone());
            let noise = format!("{}{MAIN_SEPARATOR}", folder.path().display());
            let outcome = run_to_end(supervisor, &program, timeout, &noise)?;
            sandbox.budget.check()?;
            match outcome {
                Ok(()) => Ok((executable, words)),
                Err(complaint) => Err(BuildError::Rejected { stage, complaint: complaint + suspicion }),
            }
        };
        if let Some(compile) = language.compile {
            let (memory, budget) = (self.memory.max(COMPILER_MEMORY), Arc::new(Budget::new(Duration::MAX)));
            let sandbox = Sandbox { memory, budget, is_compiler: true, ..sandbox.clone() };
            run("compile", compile, &sandbox, COMPILE_TIMEOUT)?;
        }
        let (executable, arguments) = run("load", language.run, &sandbox, self.timeout)?;
        Ok(Built { executable, arguments, sandbox, _folder: folder })
    }

    fn sandbox(
        &self,
        folder: &Path,
        source: &Source,
        origin: &Path,
        tools: &[&Installation],
    ) -> io::Result<Sandbox> {
        let language = source.language;
        let mut environment = vec![("LANG", OsString::from("C.UTF-8"))];
        environment.extend(INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        environment.extend(language.environment.iter().map(|&(name, value)| (name, value.into())));

        let libraries = folders_in("LD_LIBRARY_PATH");
        let user_sites = Vec::from_iter(tools.iter().filter_map(|tool| tool.user_site.clone()));
        let packages = if language.run.tool == Some(Tool::Node) { node_packages(origin) } else { Vec::new() };
        let search_paths =
            [("LD_LIBRARY_PATH", &libraries), ("PYTHONPATH", &user_sites), ("NODE_PATH", &packages)];
        for (name, folders) in search_paths.into_iter().filter(|(_, folders)| !folders.is_empty()) {
            environment.push((name, env::join_paths(folders).map_err(io::Error::other)?));
        }
        let files = Vec::from_iter(
            tools.iter().flat_map(|tool| tool.files.clone()).chain(user_sites).chain(packages),
        );
        Ok(Sandbox {
            folder: folder.into(),
            environment,
            memory: self.memory,
            reserve: language.reserve,
            budget: Arc::new(Budget::new(self.total_timeout)),
            empty_board_factor: 1,
            is_compiler: false,
            readable: self.private.as_ref().map(|private| Readable::new(&files, &libraries, private)),
        })
    }
}

/// The folders of the class that `paths` name, and the user's own.
pub fn private_folders(paths: &[PathBuf]) -> Vec<PathBuf> {
    let own = [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())];
    let found = paths.iter().chain(own.iter().flatten()).filter_map(|path| path.canonicalize().ok());
    let mut folders =
        Vec::from_iter(found.map(|path| if path.is_dir() { path } else { path.with_file_name("") }));
    folders.dedup();
    folders
}

/// The absolute folders in one of the user's search paths.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).filter(|path| path.is_absolute()).collect()
}

/// Where Node would look for the packages of a file in `folder`. A student's link could lead anywhere.
fn node_packages(folder: &Path) -> Vec<PathBuf> {
    let folder = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    let above = folder.ancestors().map(|folder| folder.join("node_modules"));
    above.filter(|path| path.is_dir() && !path.is_symlink()).chain(folders_in("NODE_PATH")).collect()
}
