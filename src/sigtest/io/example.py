"""The results that come with the package."""

from pathlib import Path

import pandas as pd


def load_example() -> pd.DataFrame:
    """10-fold accuracy of seven scikit-learn learners on 20 public datasets.

    The datasets are from the UCI Machine Learning Repository, by way of scikit-learn and of the
    KEEL repository (Alcalá-Fdez et al. 2011). notebooks/make_example.ipynb computes the scores.

    Examples
    --------
    >>> load_example().columns.tolist()
    ['algorithm', 'dataset', 'fold', 'score']
    """
    return pd.read_csv(example_file())


def example_file() -> Path:
    return Path(__file__).with_name("example.csv")
