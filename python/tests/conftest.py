import json
import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    """An empty tables folder, in place of the user's."""
    monkeypatch.setenv("NOUGHTS_TABLES", str(tmp_path / "tables"))
    return tmp_path / "tables"


@pytest.fixture
def command():
    """Runs the command that NOUGHTS names, and gives its JSON."""
    if "NOUGHTS" not in os.environ:
        pytest.skip("NOUGHTS does not name the built command")

    def run(*args):
        done = subprocess.run([os.environ["NOUGHTS"], *args, "--json"], capture_output=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    return run
