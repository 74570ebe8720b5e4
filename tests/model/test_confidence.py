import numpy as np
import pytest

from meant.model.confidence import Confidence


@pytest.mark.parametrize(("log_odds", "factor"), [(-20, 0), (0, 0.5), (3, 1), (6, 1)])
def test_only_a_likely_near_miss_loses_confidence(log_odds, factor):
    unused = np.zeros(0)
    confidence = Confidence(unused, unused, unused, scope_weights=np.array([log_odds, 0.0]))
    assert confidence.not_a_near_miss(np.ones(1)) == pytest.approx(factor, abs=1e-6)
