"""These tests need the packages in requirements.txt, and no torch. They call no service."""

import sys
from pathlib import Path

import pytest

import meant

ROOT = Path(__file__).parents[3]
sys.path.insert(0, str(ROOT / "examples"))


@pytest.fixture(scope="session")
def parser():
    return meant.load(ROOT / "tests" / "released" / "format-1" / "model")
