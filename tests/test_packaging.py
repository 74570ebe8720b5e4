import tomllib
from pathlib import Path

from packaging.requirements import Requirement


def test_no_allowed_onnxruntime_is_too_old_for_an_encoder_quantised_by_block():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    allowed = {one.name: one.specifier for one in map(Requirement, project["dependencies"])}["onnxruntime"]
    assert list(allowed.filter(["1.19.0", "1.21.1", "1.22.0", "1.22.1"])) == ["1.22.1"]
