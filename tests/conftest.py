"""Tests marked `long` run with --long. With --guest, the jobs run between hosts over soft-RoCE."""

from collections.abc import Iterator

import pytest
from harness import fabric, jobs
from harness.guest import Domain


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--long", action="store_true", help="also the tests that take long")
    parser.addoption("--guest", choices=["rc", "ud"], help="in a guest, with this transport of UCX's")
    parser.addoption("--current-ucx", action="store_true", help="in the guest, conda-forge's UCX in place of Debian's")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(scope="session", autouse=True)
def guest_for_all_jobs(pytestconfig: pytest.Config) -> Iterator[None]:
    if not (transport := pytestconfig.getoption("--guest")):
        yield
        return
    # The hosts share the guest's core, which libcoll cannot see.
    settings = {**fabric.settings(transport, pytestconfig.getoption("--current-ucx")), "COLL_WAIT": "yield"}
    # Each worker has a guest, and one core each keeps them from waiting for each other's turns.
    with fabric.boot([Domain(cores=1, mib=3072)]) as guest, jobs.diverted(fabric.between_hosts_only(guest, settings)):
        yield
