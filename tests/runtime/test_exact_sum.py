"""The exact sum, held against Python's rational numbers, and behind the MPIs from C and Fortran."""

import ctypes
import math
import random
import struct
import sys
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import pytest
from harness.jobs import RELEASE, ROOT, run, succeeded

WORDS = 140
LARGEST, SMALLEST = sys.float_info.max, 5e-324
Accumulator = ctypes.c_int64 * WORDS


def exact(values: Sequence[float], factors: Sequence[float] | None = None, cuts: Sequence[int] = ()) -> float:
    """Sums each part on its own, as a rank would, and adds the accumulators' words."""
    library = ctypes.CDLL(str(RELEASE / "lib/libcoll.so"))
    library.coll_exact_round.restype = ctypes.c_double
    total = Accumulator()
    for first, end in zip([0, *cuts], [*cuts, len(values)]):
        part, array = Accumulator(), ctypes.c_double * (end - first)
        library.coll_exact_add(part, array(*values[first:end]), factors and array(*factors[first:end]),
                               ctypes.c_size_t(end - first))
        total = Accumulator(*(one + other for one, other in zip(total, part)))
    return float(library.coll_exact_round(total))


def rounded(total: Fraction) -> float:
    try:
        return float(total)
    except OverflowError:
        return math.inf if total > 0 else -math.inf


def bits(value: float) -> bytes:
    return b"nan" if math.isnan(value) else struct.pack("d", value)


@pytest.mark.parametrize("multiplies", [False, True], ids=["values", "products"])
def test_random_sums_are_rounded_correctly_however_they_are_divided(multiplies: bool) -> None:
    dice = random.Random(25)
    for _ in range(250):
        count = dice.choice([1, 2, 7, 511, 512, 513, 1700])
        centre, spread = dice.choice([0, 0, -500, 480, -980, -1060, 1015]), dice.choice([0, 3, 40, 130, 600, 2100])

        def draw(centre: int) -> list[float]:
            return [math.ldexp(dice.choice([0, 1, -1, dice.uniform(-1, 1), dice.uniform(-1, 1), 1 - 2**-53]),
                               min(centre + dice.randint(-spread, spread), 1023)) for _ in range(count)]

        values, factors = draw(centre), draw(dice.choice([0, centre])) if multiplies else None
        if dice.random() < 0.5:  # all but a few cancel
            values += [-value for value in values[2:]]
            factors = factors and factors + factors[2:]
        total = sum((Fraction(value) * Fraction(factors[i] if factors else 1) for i, value in enumerate(values)), Fraction())
        cuts = sorted(dice.choices(range(len(values)), k=dice.randrange(4)))
        assert exact(values, factors, cuts) == rounded(total)


@pytest.mark.parametrize("values, factors, total", [
    ([], None, 0.0), ([-0.0] * 600, None, -0.0), ([-0.0] * 600 + [0.0], None, 0.0), ([-1.0, 1.0, -0.0], None, 0.0),
    ([1.0, 2**-53], None, 1.0), ([1.0, 2**-53, SMALLEST], None, 1 + 2**-52), ([1 + 2**-52, 2**-53], None, 1 + 2**-51),
    ([LARGEST, LARGEST, -LARGEST], None, LARGEST), ([LARGEST, 2.0**970], None, math.inf),
    ([-LARGEST, -2.0**970, SMALLEST], None, -LARGEST), ([1.0, -math.inf], None, -math.inf),
    ([math.inf, 1.0, -math.inf], None, math.nan), ([1.0] * 700 + [math.nan], None, math.nan),
    ([math.inf], [0.0], math.nan), ([math.inf], [-SMALLEST], -math.inf), ([0.0], [-1.0], -0.0),
    ([LARGEST, LARGEST, 3.0], [LARGEST, -LARGEST, 5.0], 15.0), ([SMALLEST], [-SMALLEST], -0.0),
    ([SMALLEST] * 3, [0.25] * 3, SMALLEST), ([SMALLEST] * 2, [0.25] * 2, 0.0), ([1 + 2**-52, -1.0], [1 - 2**-52, 1.0], -2**-104),
])
def test_ties_zeros_infinities_and_overflow_are_ieees(values: list[float], factors: list[float] | None, total: float) -> None:
    assert bits(exact(values, factors)) == bits(exact(values, factors, [len(values) // 2])) == bits(total)


@pytest.mark.parametrize("mpi", ["openmpi", "mpich"])
@pytest.mark.parametrize("language", ["c", "f90"])
def test_an_mpi_program_gets_the_same_bits_on_any_number_of_ranks(mpi: str, language: str, tmp_path: Path) -> None:
    source = ROOT / f"examples/exact_sum.{language}"
    compiler = [f"mpicc.{mpi}"] if language == "c" else [f"mpifort.{mpi}", "-J", str(tmp_path), str(ROOT / "include/coll/exact_mpi.f90")]
    succeeded(run([*compiler, source, "-I", ROOT / "include", "-L", RELEASE / "lib", "-lcoll",
                   f"-Wl,-rpath,{RELEASE / 'lib'}", "-o", tmp_path / "program"]))
    values = [(-1)**i * (i + 1) ** 3 / 7 for i in range(1000)]
    expected = [math.fsum(values), float(sum(Fraction(value) ** 2 for value in values))]
    for ranks in 1, 3:
        preload = ["--preload"] if ranks > 1 else []
        job = succeeded(run([RELEASE / "bin/collrun", "-n", ranks, "--bind-to", "none", *preload, tmp_path / "program"],
                            hosts=1, env={"COLL_REPORT": 1}))
        assert [float(word) for word in job.stdout.split()] == expected
        assert ("allreduce" in job.stderr) == bool(preload)
