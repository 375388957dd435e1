"""Small inputs of the kinds that break other tools, each with its right answer."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sigtest
from tests.frames import allow_gaps

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


def run(case):
    args, options = case.get("args", []), case.get("options", {})
    if "function" in case:
        return getattr(sigtest, case["function"])(*(np.array(a, float) for a in args), **options)
    spec = case["frame"]
    frame = pd.DataFrame(spec["rows"], columns=spec["columns"]).astype(spec.get("dtypes", {}))
    for column, unused in spec.get("unused_categories", {}).items():
        frame[column] = frame[column].cat.add_categories(unused)
    runs = frame.sigtest(**case["settings"]) if "settings" in case else frame.sigtest
    return getattr(runs, case["method"])(*args, **options)


def near(value):
    return value if isinstance(value, str) else pytest.approx(value, rel=1e-6, abs=0)


@allow_gaps
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    if "raises" in case:
        with pytest.raises(sigtest.ResultsError) as error:
            run(case)
        assert all(word in str(error.value) for word in case["raises"])
    elif "warns" in case:
        with pytest.warns(getattr(sigtest, case["warns"])):
            run(case)
    elif isinstance(case["expect"], list):
        np.testing.assert_allclose(run(case), np.array(case["expect"], float), rtol=1e-6)
    else:
        result = run(case)
        for name, expected in case["expect"].items():
            if isinstance(expected, dict):
                found = dict(zip(result["algorithm"], result[name], strict=True))
                assert found == {key: near(value) for key, value in expected.items()}
            else:
                found = result[name].item() if "method" in case else getattr(result, name)
                assert found == near(expected)
