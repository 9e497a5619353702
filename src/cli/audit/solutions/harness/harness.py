"""What the harnesses for Python share. Their arguments are a solution's file, and the folder of its modules."""

from __future__ import annotations
import __future__

import ast
import builtins
import errno
import os
import random
import re
import signal
import sys
import threading
import types
from collections.abc import Callable
from typing import Any, NoReturn, TextIO

Names = dict[str, Any]
# The reply to a board, given as its rows.
Responder = Callable[[list[str]], str]

# The exit status that `monitor.rs` knows.
OUT_OF_MEMORY = 112
# Stacks count as memory, and the usual ones would fill it with half the threads that are allowed.
THREAD_STACK = 1 << 20

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


class LacksInput(BaseException):
    """Ends a demonstration, even one that asks again after any `Exception`."""


def ask(prompt: object = "", /, original: Callable[[object], str] = input) -> str:
    try:
        return original(prompt)
    except (OSError, EOFError):  # Windows takes the null device for a terminal, at its end.
        raise LacksInput from None


def lead_nowhere(number: int, access: int) -> None:
    null = os.open(os.devnull, access)
    os.dup2(null, number)
    os.close(null)


def take_stream(number: int, mode: str) -> TextIO:
    """Moves a standard stream out of the solution's way, and leaves one that can only be written to."""
    stream = open(os.dup(number), mode, encoding="utf-8", errors="replace")  # noqa: SIM115
    lead_nowhere(number, os.O_WRONLY)
    return stream  # type: ignore[return-value]


def one_line(text: str) -> str:
    """Short, and without the addresses that differ from run to run."""
    return re.sub(r" at 0x\w+", "", " ".join(text.split()))[:160]


def describe(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}")


def run_statements(source: str, name: str, names: Names) -> None:
    """Runs a file up to its `exit`, and past a demonstration that is cut short where it reads input."""
    flags = compile(source, name, "exec", dont_inherit=True).co_flags & __future__.annotations.compiler_flag
    lacks_input = False
    for statement in ast.parse(source, name).body:
        try:
            exec(compile(ast.Module([statement], []), name, "exec", flags, dont_inherit=True), names)
        except SystemExit:
            return
        except LacksInput:
            lacks_input = True
        except Exception as error:
            # This is what comes of any other way to read standard input.
            lacks_input |= isinstance(error, OSError) and error.errno == errno.EBADF
            if not lacks_input or isinstance(statement, DEFINITIONS) or isinstance(error, MemoryError):
                raise


def load(path: str, preamble: str) -> Names:
    """Loads a copy in the working folder, so that what it writes beside itself is gone in the next run."""
    name = os.path.basename(path)
    with open(path, encoding="utf-8") as original, open(name, "w", encoding="utf-8") as copy:
        copy.write(source := original.read())
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = sys.argv[0] = os.path.abspath(name)
    exec(preamble, vars(module))
    run_statements(source, name, vars(module))
    return vars(module)


def serve(prepare: Callable[[Names], Responder], preamble: str = "") -> NoReturn:
    """Replies to one board a line. It exits hard, so that the solution's threads get no say."""
    boards, replies, complaints = take_stream(0, "r"), take_stream(1, "w"), take_stream(2, "w")
    path, parts = sys.argv[1:3]
    del sys.argv[1:]
    sys.path.append(parts)
    builtins.input = ask
    random.seed(0)
    threading.stack_size(THREAD_STACK)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        respond = prepare(load(path, preamble))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except BaseException as error:
        print(describe(error), file=complaints, flush=True)
        os._exit(1)
    lead_nowhere(0, os.O_RDWR)
    for line in boards:
        try:
            reply = respond(line.rstrip("\n").split("/"))
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        except BaseException as error:
            reply = f"raised {describe(error)}"
        # Each reply goes out at once, so that a hang or a crash is on the next board.
        replies.write(reply + "\n")
        replies.flush()
    os._exit(0)
