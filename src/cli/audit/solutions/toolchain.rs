//! The compilers and interpreters, and where they are installed.
//!
//! A command such as `python3` is often a shim of a version manager, which reads the user's settings and starts
//! other processes. So it is run once, as the user would run it, to ask for the real program.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use strum::EnumCount;

use crate::cli::process::confine::installed_under;
use crate::text::Escaped;

/// It imports nothing new, since the current folder may hold a student's `os.py`.
const PYTHON_PROBE: &str = "\
import sys, site
if sys.version_info < (3, 9): sys.exit('it is older than Python 3.9')
for line in sys.executable, sys.prefix, sys.base_prefix, site.ENABLE_USER_SITE and site.USER_SITE or '':
    sys.stdout.buffer.write(line.encode() + b'\\n')";

#[derive(Clone, Copy, PartialEq, Eq, EnumCount)]
pub enum Tool {
    Python,
    Cc,
    Cxx,
    Javac,
    Java,
    Node,
}

/// The programs that compile and run solutions.
#[derive(clap::Args)]
#[command(next_help_heading = "Compilers and interpreters")]
pub struct Toolchain {
    /// The Python interpreter
    #[arg(long, value_name = "PROGRAM", default_value = if cfg!(windows) { "python" } else { "python3" })]
    python: OsString,
    /// The C compiler
    #[arg(long, value_name = "PROGRAM", default_value = if cfg!(windows) { "gcc" } else { "cc" })]
    cc: OsString,
    /// The C++ compiler
    #[arg(long, value_name = "PROGRAM", default_value = if cfg!(windows) { "g++" } else { "c++" })]
    cxx: OsString,
    /// The Java compiler
    #[arg(long, value_name = "PROGRAM", default_value = "javac")]
    javac: OsString,
    /// The Java virtual machine
    #[arg(long, value_name = "PROGRAM", default_value = "java")]
    java: OsString,
    /// The JavaScript interpreter
    #[arg(long, value_name = "PROGRAM", default_value = "node")]
    node: OsString,
    #[arg(skip)]
    found: Box<[OnceLock<Result<Installation, String>>; Tool::COUNT]>,
}

pub struct Installation {
    pub executable: PathBuf,
    /// What it must be able to read.
    pub files: Vec<PathBuf>,
    /// Where `pip install --user` puts packages.
    pub user_site: Option<PathBuf>,
}

impl Toolchain {
    /// Finds `tool` the first time that it is needed, or says why it cannot be used.
    pub fn installation(&self, tool: Tool) -> Result<&Installation, &str> {
        let (command, find): (_, fn(&OsStr) -> io::Result<Installation>) = match tool {
            Tool::Python => (&self.python, find_python),
            Tool::Cc => (&self.cc, find_compiler),
            Tool::Cxx => (&self.cxx, find_compiler),
            Tool::Javac => (&self.javac, |javac| find_in_jdk(javac, "-J-XshowSettings:properties", "javac")),
            Tool::Java => (&self.java, |java| find_in_jdk(java, "-XshowSettings:properties", "java")),
            Tool::Node => (&self.node, find_node),
        };
        let complaint = |cause| format!("cannot start {}: {cause}", Escaped::path(Path::new(command)));
        self.found[tool as usize]
            .get_or_init(|| find(command).map_err(complaint))
            .as_ref()
            .map_err(String::as_str)
    }
}

impl Installation {
    /// That of a program in a folder `bin`, or in a conda environment, which keeps Java further down.
    fn around(executable: PathBuf) -> io::Result<Installation> {
        let real = executable.canonicalize()?;
        let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        let environment = real.ancestors().find(|folder| folder.join("conda-meta").is_dir());
        let mut files = Vec::from_iter(prefix.into_iter().chain(environment).flat_map(installed_under));
        files.push(real);
        Ok(Installation { executable, files, user_site: None })
    }
}

fn find_python(command: &OsStr) -> io::Result<Installation> {
    let [answer, _] = ask(command, &["-E", "-c", PYTHON_PROBE])?;
    let [.., executable, prefix, base_prefix, user_site] = Vec::from_iter(answer.lines().map(Path::new))[..]
    else {
        return Err(io::Error::other("it does not say where it is installed"));
    };
    let mut python = Installation::around(executable.into())?;
    python.files.extend([prefix, base_prefix].into_iter().flat_map(installed_under));
    python.user_site = user_site.is_dir().then(|| user_site.into());
    Ok(python)
}

fn find_node(command: &OsStr) -> io::Result<Installation> {
    let [answer, _] = ask(command, &["-p", "process.execPath"])?;
    Installation::around(answer.lines().last().unwrap_or_default().into())
}

fn find_in_jdk(command: &OsStr, flag: &str, name: &str) -> io::Result<Installation> {
    let [_, settings] = ask(command, &[flag, "-version"])?;
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(Path::new);
    let home = home.ok_or_else(|| io::Error::other("it does not say where it is installed"))?;
    let mut jdk = Installation::around(home.join("bin").join(format!("{name}{EXE_SUFFIX}")))?;
    jdk.files.push(home.join("conf"));
    Ok(jdk)
}

/// A compiler may start processes, so it is run under the name that the user gave, as `ccache` needs.
fn find_compiler(command: &OsStr) -> io::Result<Installation> {
    ask(command, &["--version"])?;
    let (search_path, file) =
        (env::var_os("PATH").unwrap_or_default(), [command, EXE_SUFFIX.as_ref()].join("".as_ref()));
    let is_bare = Path::new(command).file_name() == Some(command);
    let mut places =
        env::split_paths(&search_path).flat_map(|folder| [folder.join(command), folder.join(&file)]);
    let found = places.find(|place| is_bare && place.is_file()).unwrap_or_else(|| command.into());
    Installation::around(path::absolute(found)?)
}

/// What `command` prints on standard output and on standard error.
fn ask(command: &OsStr, arguments: &[&str]) -> io::Result<[String; 2]> {
    let output = Command::new(command).args(arguments).stdin(Stdio::null()).output()?;
    let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    match printed[1].lines().next() {
        _ if output.status.success() => Ok(printed),
        Some(complaint) => Err(io::Error::other(complaint)),
        None => Err(io::Error::other(output.status.to_string())),
    }
}
