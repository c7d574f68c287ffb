"""The counts of bench/fabric."""

import pytest
from harness.jobs import RELEASE, ROOT, run, succeeded


@pytest.mark.long
def test_a_bcast_sends_a_message_to_each_other_node_and_registers_only_without_a_cache() -> None:
    text = succeeded(run([ROOT / "bench/fabric/counts.py", RELEASE, "--cells", "bcast:8,bcast:1048576"])).stdout
    rows = {words[0]: [float(word) for word in words[1:]] for words in map(str.split, text.splitlines())
            if words and ":" in words[0]}
    assert rows["bcast:8"] == [2, 0, 0, 0]
    _, cached, _, kib_without_cache = rows["bcast:1048576"]
    # Each of two nodes takes the MiB in once, and its sender registers it too.
    assert cached == 0 and 0 < kib_without_cache <= 4 * 1024
    assert 0 < rows["allreduce:8"][0] < rows["allreduce:1024"][0]
