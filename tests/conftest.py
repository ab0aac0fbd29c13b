import os
import shutil
import sys
from pathlib import Path

import pytest

# An installed package comes first. Without one, the file tests still find trueshape.verify.
sys.path.append(str(Path(__file__).parent.parent / "python"))


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite the expectations of the file tests")


@pytest.fixture(scope="session")
def program():
    """The absolute path of the program under test: $TRUESHAPE, else the one on PATH."""
    found = shutil.which(os.environ.get("TRUESHAPE", "trueshape"))
    if not found:
        pytest.fail("trueshape was not found: run scripts/setup, or set TRUESHAPE", pytrace=False)
    return os.path.abspath(found)
