"""Graphs in the C API."""

from pathlib import Path

import pytest
from harness.jobs import BUILD, succeeded
from harness.native import report_rows, run_native


@pytest.mark.parametrize("nodes", [[1], [1, 1, 1], [1, 1, 2, 2]], ids=str)
def test_repeated_edges_meet_in_order(nodes: list[int]) -> None:
    succeeded(run_native([BUILD / "tests/neighbors"], nodes))


def test_a_rule_for_all_collectives_holds_on_a_graph_only_if_it_can(tmp_path: Path) -> None:
    table, report = tmp_path / "table.json", tmp_path / "report.json"
    table.write_text('{"format": 1, "rules": [{"algorithm": "ring"},'
                     ' {"collective": "neighbor_alltoall", "algorithm": "combining"}]}')
    succeeded(run_native([BUILD / "tests/neighbors"], [1, 2, 1, 2], {"COLL_TABLE": table, "COLL_REPORT": report}))
    assert [(row["collective"], row["algorithm"]) for row in report_rows(report)] == [("neighbor_alltoall", "combining")]
