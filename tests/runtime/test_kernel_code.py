"""The kernels' machine code, also of instruction sets that this processor lacks."""

import re

from harness.jobs import RELEASE, run, succeeded


def test_no_kernel_fuses_a_product_with_a_sum() -> None:
    # A fused one rounds once, so its bits would differ between kinds of node.
    code = succeeded(run(["objdump", "-d", *RELEASE.glob("runtime/**/kernels.c.o")])).stdout
    assert "<prod_double_complex>:" in code
    assert re.findall(r"\t(?:v?fn?m(?:add|sub)|fc?ml[as])\w*", code) == []
