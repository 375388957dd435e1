import pytest

from sigtest import read_results


@pytest.fixture
def read(tmp_path):
    def read(content, name="results.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_results(path, **options)

    return read
