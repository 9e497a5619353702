"""Runs the examples of a release against today's library, and prints a line for each that breaks.

Usage: released_library.py rust|python COPY_OF_THE_RELEASED_SOURCE
"""

import contextlib
import doctest
import io
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# What the manual's snippets leave to their reader.
SNIPPET = """```no_run
fn my_checker(_: &noughts::Board) -> bool {{ true }}
{}Ok::<(), Box<dyn std::error::Error>>(())
```"""


def manual(source: Path) -> list[Path]:
    return [source / "README.md", *sorted(source.glob("docs/*.md"))]


def rust_examples(source: Path) -> Iterator[tuple[Path, str]]:
    """Each doctest, example and snippet of the manual, as a block of Markdown."""
    for path in sorted(source.glob("src/**/*.rs")):
        comments = "\n".join(re.findall(r"^ *//[/!] ?(.*)", path.read_text(), re.MULTILINE))
        yield from ((path, block) for block in re.findall(r"```.*?```", comments, re.DOTALL))
    for path in sorted(source.glob("examples/*.rs")):
        yield path, f"```\n{path.read_text()}```"
    for path in manual(source):
        for snippet in re.findall(r"```rust\n(.*?)```", path.read_text(), re.DOTALL):
            # A test would be left out of the build.
            yield path, SNIPPET.format(snippet.replace("#[test]\n", ""))


def todays_crates() -> Iterator[str]:
    """The flags that give rustdoc the crates which the examples name, as `cargo test` has built them."""
    build = ["cargo", "test", "--quiet", "--locked", "--no-run", "--test=it", "--message-format=json"]
    for line in subprocess.run(build, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines():
        built = json.loads(line)
        for file in built.get("filenames", []):
            if file.endswith(".rlib") and built["target"]["name"] in ("noughts", "tempfile"):
                yield f"--extern={built['target']['name']}={file}"
                yield f"-Ldependency={Path(file).parent}"


def broken_rust(source: Path) -> Iterator[str]:
    page = "\n\n".join(f"# {path.relative_to(source)}\n\n{block}" for path, block in rust_examples(source))
    # The examples include files by their paths from that folder.
    (source / "examples/released.md").write_text(page)
    rustdoc = ["rustdoc", "--edition=2024", "--test", "examples/released.md", *todays_crates()]
    ran = subprocess.run(rustdoc, cwd=source, stdout=subprocess.PIPE, text=True, check=False)
    failed = re.findall(r"^test examples/released.md - (.*) \.\.\. FAILED$", ran.stdout, re.MULTILINE)
    passed = re.findall(r"\.\.\. ok$", ran.stdout, re.MULTILINE)
    if ran.returncode != 0 or not passed:
        print(ran.stdout, file=sys.stderr)
        if not failed:
            sys.exit("rustdoc ran no example")
    print(f"{len(passed)} Rust examples work.", file=sys.stderr)
    yield from (f"the Rust example in {name} fails" for name in failed)


def broken_python(source: Path) -> Iterator[str]:
    """What an example prints is for people, so only an exception counts."""
    ran = 0
    # Some write files.
    os.chdir(source)
    for path in manual(source):
        names: dict[str, object] = {}
        for example in doctest.DocTestParser().get_examples(path.read_text()):
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    exec(example.source, names)
                ran += 1
            except Exception as error:
                yield f"{example.source.strip()!r} raises {error!r}"
    if not ran:
        sys.exit("no Python example ran")
    print(f"{ran} lines of Python work.", file=sys.stderr)


def main() -> None:
    language, source = sys.argv[1:]
    for line in {"rust": broken_rust, "python": broken_python}[language](Path(source).resolve()):
        print(line)


if __name__ == "__main__":
    main()
