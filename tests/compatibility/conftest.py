from subprocess import CalledProcessError

import pytest

from tests.support.release import COMMITS, Release


@pytest.fixture(scope="session", params=COMMITS)
def release(request, tmp_path_factory):
    try:
        return Release(request.param, tmp_path_factory.mktemp("release"))
    except CalledProcessError:
        pytest.skip(f"This clone lacks release {request.param}. Run `git fetch --unshallow`.")
