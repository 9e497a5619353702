//! How a solution becomes a program, in each language.

use std::path::Path;

use super::scan;
use super::toolchain::Tool;

/// What a virtual machine maps for its compiled code and its threads' stacks, and mostly never touches.
const VIRTUAL_MACHINE_RESERVE: u64 = 1 << 30;

/// A command: a tool, unless the first word is the program, and words with spaces between. A word may hold one
/// of the `{names}` that a build folder fills in.
#[derive(Clone, Copy)]
pub struct Step {
    pub tool: Option<Tool>,
    pub words: &'static str,
}

const fn step(tool: Tool, words: &'static str) -> Step {
    Step { tool: Some(tool), words }
}

pub struct Language {
    extensions: &'static [&'static str],
    /// What the copy of the solution is called.
    pub source: &'static str,
    /// What is put before its first line. It has no newline, so that the lines keep their numbers.
    preamble: &'static str,
    /// Starts of lines that would not work in a harness, and what they become.
    rewrites: &'static [(&'static str, &'static str)],
    /// The names and the contents of the files beside it.
    pub harness: &'static [(&'static str, &'static str)],
    /// What is in every line that may name another file.
    import: &'static str,
    pub compile: Option<Step>,
    pub run: Step,
    pub environment: &'static [(&'static str, &'static str)],
    /// The bytes that its runtime allocates beyond a solution's memory.
    pub reserve: u64,
    /// A solution that compiles and loads wherever the toolchain works.
    pub trivial: &'static str,
}

macro_rules! harness {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("harness/", $name)))),*] };
}

const PYTHON: Language = Language {
    extensions: &["py"],
    source: "solution.py",
    preamble: "",
    rewrites: &[],
    harness: harness!["harness.py", "harness_794.py"],
    import: "import",
    compile: None,
    run: step(Tool::Python, "-B {folder}/harness_794.py {folder}/solution.py {parts}"),
    // The order of a set of strings would differ from run to run, and NumPy would take memory for each core.
    environment: &[("PYTHONHASHSEED", "0"), ("OMP_NUM_THREADS", "1")],
    reserve: 0,
    trivial: "def validTicTacToe(board): return True",
};

/// CS50's `tictactoe.py`. Its command takes the name of a function.
pub const CS50: Language = Language {
    harness: harness!["harness.py", "harness_cs50.py"],
    run: step(Tool::Python, "-B {folder}/harness_cs50.py {folder}/solution.py {parts}"),
    ..PYTHON
};

const C: Language = Language {
    extensions: &["c"],
    source: "solution.c",
    preamble: "",
    rewrites: &[],
    harness: harness!["adapter.c", "driver.c"],
    import: "include",
    compile: Some(step(
        Tool::Cc,
        "-std=gnu11 -fgnu89-inline -O1 -w -Wfatal-errors -DNOUGHTS_ROWS={rows} -DNOUGHTS_COLS={cols} \
         -pthread -iquote {parts} -idirafter {parts} {folder}/adapter.c {folder}/driver.c -lm -o {folder}/solution",
    )),
    run: Step { tool: None, words: "{folder}/solution" },
    environment: &[],
    reserve: 0,
    trivial: "bool validTicTacToe(char **board, int size) { return true; }",
};

const CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++"],
    source: "solution.cpp",
    harness: harness!["adapter.cpp", "driver.c"],
    // The assertions make an index that is out of range a failure, and no matter of luck.
    compile: Some(step(
        Tool::Cxx,
        "-std=gnu++2b -D_GLIBCXX_ASSERTIONS -w -Wfatal-errors -DNOUGHTS_ROWS={rows} -DNOUGHTS_COLS={cols} \
         -DNOUGHTS_CLASS={class} -iquote {parts} -idirafter {parts} -x c++ {folder}/adapter.cpp \
         {folder}/driver.c -pthread -o {folder}/solution",
    )),
    trivial: "bool validTicTacToe(vector<string> &board) { return true; }",
    ..C
};

const JAVA: Language = Language {
    extensions: &["java"],
    source: "Solution.java",
    preamble: "import java.io.*; import java.math.*; import java.util.*; import java.util.concurrent.*; \
               import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.regex.*; \
               import java.util.stream.*; import javafx.util.*; ",
    // A public class would need a file of its own name.
    rewrites: &[("package ", "// "), ("public class ", "class "), ("public final class ", "final class ")],
    harness: harness!["Harness.java", "Pair.java"],
    // A class beside it needs no import.
    import: "",
    compile: Some(step(
        Tool::Javac,
        "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Xms32m -J-Xmx{memory} -encoding UTF-8 \
         -proc:none -nowarn -Xmaxerrs 1 -cp {folder} -sourcepath {parts} -d {folder} {folder}/Solution.java \
         {folder}/Harness.java {folder}/Pair.java",
    )),
    // The second compiler would drop the messages of frequent exceptions, at no fixed time. The JVM's own
    // warnings would come among the replies. A large young generation would keep a third of the memory from a
    // large array.
    run: step(
        Tool::Java,
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xms8m -Xmx{memory} \
         -XX:MaxNewSize=8m -Djava.io.tmpdir=. -cp {folder} noughts.Harness {folder}",
    ),
    environment: &[],
    reserve: VIRTUAL_MACHINE_RESERVE,
    trivial: "class Solution { boolean validTicTacToe(String[] board) { return true; } }",
};

const JAVASCRIPT: Language = Language {
    extensions: &["js", "cjs", "mjs"],
    source: "solution.js",
    preamble: "",
    rewrites: &[("export default ", ""), ("export ", "")],
    harness: harness!["harness.cjs"],
    import: "require",
    compile: None,
    // Node's own limit would depend on the machine, so it is put out of the way.
    run: step(Tool::Node, "--max-old-space-size=1000000 {folder}/harness.cjs {folder}/solution.js {parts}"),
    // Node does not start if OpenSSL's settings are there and cannot be read.
    environment: &[("OPENSSL_CONF", "/dev/null")],
    reserve: VIRTUAL_MACHINE_RESERVE,
    trivial: "function validTicTacToe(board) { return true; }",
};

const LANGUAGES: [&Language; 5] = [&PYTHON, &C, &CPP, &JAVA, &JAVASCRIPT];

impl Language {
    /// The language that the name of `file` says.
    pub fn of(file: &Path) -> Option<&'static Language> {
        LANGUAGES.into_iter().find(|language| language.is_that_of(file))
    }

    /// A capital `.C` is C++ by convention, and C where the case of names has been lost.
    pub fn or_cpp(&'static self, file: &Path, text: &str) -> &'static Language {
        if file.extension() == Some("C".as_ref()) && scan::mentions(text, "vector") { &CPP } else { self }
    }

    pub fn is_that_of(&self, file: &Path) -> bool {
        has_extension(file, self.extensions)
    }

    pub fn has_headers(&self) -> bool {
        self.import == C.import
    }

    /// The usual extension of each, for a message.
    pub fn extensions() -> String {
        LANGUAGES.map(|language| format!(".{}", language.extensions[0])).join(", ")
    }

    pub fn tools(&self) -> impl Iterator<Item = Tool> {
        self.compile.iter().chain([&self.run]).filter_map(|step| step.tool)
    }

    /// The lines of `text` that may name another file.
    pub fn imports_in(&self, text: &str) -> String {
        text.lines().filter(|line| line.contains(self.import)).flat_map(|line| [line, "\n"]).collect()
    }

    /// A source or one of its parts, as the harness needs it.
    pub fn adapted(&self, text: &str) -> String {
        let lines = text.split_inclusive('\n').flat_map(|line| {
            let rewritten = |&(old, new)| Some([new, line.trim_start().strip_prefix::<&str>(old)?]);
            self.rewrites.iter().find_map(rewritten).unwrap_or(["", line])
        });
        [self.preamble].into_iter().chain(lines).collect()
    }
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let extension = file.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
