from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def waves():
    """Markers from formulas, so that R can make the same ones. `a` and `b` have no ties; `c` has four values."""
    i = np.arange(1, 81)
    y = i % 5 < 2
    a, b = np.sin(i * 1.7) + 0.8 * y, 0.6 * np.sin(i * 1.7) + np.cos(i * 2.3) + 0.5 * y
    return SimpleNamespace(y=y, a=a, b=b, c=np.round(np.cos(i * 0.9) + y), half=i > 40)


@pytest.fixture
def frame(waves):
    return pd.DataFrame(vars(waves)).assign(half=np.where(waves.half, "late", "early"))
