"""Tests marked `long` run with --long, and --spread picks a few of each file. With --guest, the jobs run between hosts over soft-RoCE."""

from collections.abc import Iterator
from itertools import groupby

import pytest
from harness import fabric, jobs
from harness.guest import Domain


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--long", action="store_true", help="also the tests that take long")
    parser.addoption("--spread", action="store_true", help="only a few tests of each file, as in ./dev check")
    parser.addoption("--guest", choices=["rc", "ud"], help="in a guest, with this transport of UCX's")
    parser.addoption("--current-ucx", action="store_true", help="in the guest, conda-forge's UCX in place of Debian's")


def spread(items: list[pytest.Item]) -> list[pytest.Item]:
    """Every eighth test of each file, without those that build packages or boot a guest."""
    return [item for file, in_file in groupby(items, lambda item: item.path)
            if file.parent.name not in ("package", "guest", "pytorch") for item in list(in_file)[::8]]


def is_long(item: pytest.Item) -> bool:
    """A mark with arguments, such as `long(nodes=[2, 3])`, covers only the cases whose parameters have such values."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return any(all(parameters[name] in values for name, values in mark.kwargs.items()) for mark in item.iter_markers("long"))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    kept = [item for item in items if config.getoption("--long") or not is_long(item)]
    if config.getoption("--spread"):
        kept = spread(kept)
    config.hook.pytest_deselected(items=list(set(items) - set(kept)))
    items[:] = kept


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
