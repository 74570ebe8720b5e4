import pytest
from samples import QUICK, build_encoder, home

import meant


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return build_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def parser(encoder, tmp_path_factory):
    output = tmp_path_factory.mktemp("home") / "model"
    return meant.train(home(), output, meant.Config(encoder=encoder, batch_size=16, **QUICK), progress=False)


@pytest.fixture
def train(encoder, tmp_path):
    """Trains with the tiny encoder, into `tmp_path / name`."""

    def train(examples, name="model", dev=None, **settings):
        config = meant.Config(**{"encoder": encoder, **QUICK, **settings})
        return meant.train(examples, tmp_path / name, config, dev=dev, progress=False)

    return train
