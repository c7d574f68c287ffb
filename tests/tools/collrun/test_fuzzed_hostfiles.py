"""A damaged hostfile is refused in one line, or else read. The build under test has sanitizers."""

import random
from collections import Counter
from pathlib import Path

from harness.jobs import BUILD, run

SOUND = b"# rack 1\r\na:4\nme@b slots=2 max_slots=8\n\n[fd00::1]:2\nc 3 # spare\na\n"
PIECES = [b"", b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b" ", b"\t", b":", b"@", b"=", b"[", b"]", b"#", b"-",
          b"0", b"99999999999999999999", b"%s%n", b"slots=", b"x" * 5000]


def test_hostfiles(tmp_path: Path) -> None:
    chance = random.Random(1)
    statuses: Counter[int] = Counter()
    for _ in range(120):
        text = bytearray(SOUND)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text[at:at + chance.choice([0, 0, 1, 5])] = chance.choice(PIECES)
        (tmp_path / "hosts").write_bytes(text)
        result = run([BUILD / "bin/collrun", "--dry-run", "--launcher", "fork", "-n", 3, "-f", "hosts", "true"],
                     cwd=tmp_path)
        statuses[result.returncode] += 1
        if result.returncode:
            assert result.returncode == 2 and result.stderr.startswith("collrun: hosts"), (text, result.stderr)
    assert statuses[0] > 10 and statuses[2] > 10
