"""What collrun makes of its command line, hostfiles and allocations. Nothing is started."""

import re
from pathlib import Path

import pytest
from harness.jobs import ROOT, run, succeeded
from launching import COLLRUN, dry_run, only_line


def hosts_of(*words: str | Path, env: dict[str, str] | None = None) -> str:
    return " ".join(dry_run("--launcher", "fork", *words, env=env))


@pytest.mark.parametrize(("words", "hosts"), [
    ("--hosts a:2,b:1", "a a b"),
    ("-H a,b -np 5", "a b a b a"),
    ("-host a:2 -host b:2 -n3", "a a b"),
    ("-hosts a,b,a -ppn 2", "a a b b"),
    ("--hosts=a:1,b:2,A:1", "a b b a"),
    ("-H a:3,b:1,c:2 --map-by node", "a b c a c a"),
    ("-H a:2,b:1 --map-by NODE -n 5", "a b a a b"),
    ("-H a:0,b:2 --oversubscribe -n 3", "b b b"),
    ("-H [fd00::1]:2,fd00::2", "fd00::1 fd00::1 fd00::2"),
    ("-H a:2,b:2 -n 1 true : -n 2", "a a b"),
])
def test_ranks_go_where_the_command_line_says(words: str, hosts: str) -> None:
    assert hosts_of(*words.split()) == hosts


@pytest.mark.parametrize("text", [
    "a:3\nb:1\n",
    "a slots=3\nb",
    "a\na\na\nb\n",
    "a:2\nA slots=1\nb max_slots=1\n",
    "me@a:3\nb user=you\n",
    "# the cluster\n\n  a:3  # three\n\t\nb\n#c\n",
    "\ufeffa:3\r\n\r\nb\r\n",
    "a:3\rb\r",
    "a\tSLOTS = 3 max-slots=8\nb : 1 \n",
    "a 3\nb cpu=1\n",
])
def test_the_slots_of_a_hostfile_add_up(text: str, tmp_path: Path) -> None:
    (tmp_path / "hosts").write_bytes(text.encode())
    assert hosts_of("-f", tmp_path / "hosts") == "a a a b"


def test_max_slots_bounds_a_host(tmp_path: Path) -> None:
    hosts = tmp_path / "hosts"
    hosts.write_text("a slots=1 max_slots=2\nb slots=1 max_slots=4\n")
    assert hosts_of("-f", hosts, "-n", "6") == "a b a b b b"
    assert "more than the 6" in only_line(run([COLLRUN, "-f", hosts, "-n", "7", "true"]), 2)


@pytest.mark.parametrize(("content", "complaint"), [
    (b"a\r\nb:four\r\n", 'hosts:2: "four" is no number of slots'),
    (b"a:-1", 'hosts:1: "-1" is no number of slots'),
    (b"a:99999999999999999999", "is no number of slots"),
    (b"a slot=4", 'hosts:1: no field "slot". Did you mean "slots"?'),
    (b"a:2 slots=4", "hosts:1: the slots are given twice"),
    (b"a slots=4 max_slots=2", "hosts:1: 4 slots are more than max_slots=2"),
    (b"a b", 'hosts:1: "b" follows the host'),
    (b"a;b", 'hosts:1: "a;b" is no host name'),
    (b"-v", 'hosts:1: "-v" is no host name'),
    (b"me@a\nyou@a", "hosts:2: a has two users"),
    (b"# nothing\n", "names no host"),
    (b"a:0\n", "names no host with a slot"),
    ("a:4\n".encode("utf-16"), "Save it as UTF-8"),
])
def test_a_malformed_hostfile_gets_one_line(content: bytes, complaint: str, tmp_path: Path) -> None:
    (tmp_path / "hosts").write_bytes(content)
    assert complaint in only_line(run([COLLRUN, "--dry-run", "-f", "hosts", "true"], cwd=tmp_path), 2)


@pytest.mark.parametrize(("words", "complaint"), [
    ("", "no program to run"),
    ("-n", "-n needs N"),
    ("-n 0 true", "-n 0: expected a number"),
    ("-n 2000000 true", "expected a number from 1 to 1048576"),
    ("--hostfle x true", "no option --hostfle. Did you mean --hostfile?"),
    ("-q true", "no option -q"),
    ("--label=yes true", "--label takes no value"),
    ("--map-by nod true", 'Did you mean "node"?'),
    ("--bind-to everything true", "Choose from core, package, numa, none."),
    ("--launcher shh true", 'no launcher "shh"'),
    ("--launcher lsf true", "cannot launch with lsf: LSB_JOBID is not set"),
    ("-H a --launcher-exec /no/such true", "/no/such is not found"),
    ("--timeout soon true", "--timeout soon: expected seconds"),
    ("-x NOT_SET_ANYWHERE true", "no such variable is set"),
    ("-f /no/such true", "/no/such: cannot read the hostfile"),
    ("-f / true", "Is a directory"),
    ("-f /dev/zero true", "64 MiB at most"),
    ("-f x -H a true", "not both"),
    ("-n 1 true :", 'no program to run after ":"'),
    ("-n 1 true : true", "each needs its own -n"),
    ("-n 1 true : -H a -n 1 true", "goes before the first program"),
])
def test_a_bad_command_line_gets_one_line(words: str, complaint: str) -> None:
    assert complaint in only_line(run([COLLRUN, "--dry-run", *words.split()]), 2)


@pytest.mark.parametrize(("variables", "file", "hosts"), [
    ({"SLURM_JOB_NODELIST": "n[08-10,12],m", "SLURM_TASKS_PER_NODE": "2(x2),1(x3)"}, "",
     "n08 n08 n09 n09 n10 n12 m"),
    ({"SLURM_JOB_NODELIST": "r[1-2]n[9-10]", "SLURM_JOB_CPUS_PER_NODE": "1(x4)"}, "",
     "r1n9 r1n10 r2n9 r2n10"),
    ({"PBS_NODEFILE": "FILE"}, "a\na\nb\n", "a a b"),
    ({"LSB_MCPU_HOSTS": "a 2 b 1 ", "LSB_HOSTS": "cut short"}, "", "a a b"),
    ({"LSB_HOSTS": "a a b"}, "", "a a b"),
    ({"PE_HOSTFILE": "FILE"}, "a 2 all.q@a UNDEFINED\nb 1 all.q@b 0,0:0,1\n", "a a b"),
    ({"LOADL_HOSTFILE": "FILE"}, "a\na\nb\n", "a a b"),
    ({"LOADL_PROCESSOR_LIST": "a a b "}, "", "a a b"),
])
def test_an_allocation_gives_the_hosts(variables: dict[str, str], file: str, hosts: str,
                                       tmp_path: Path) -> None:
    (tmp_path / "nodes").write_text(file)
    env = {name: value.replace("FILE", f"{tmp_path}/nodes") for name, value in variables.items()}
    assert hosts_of(env=env) == hosts
    assert hosts_of("-H", "z", env=env) == "z"


@pytest.mark.parametrize("nodes", ["n[1-", "n[3-1]", "n[a]", "n[]", "n[1-99999999999]"])
def test_a_broken_slurm_list_gets_one_line(nodes: str) -> None:
    result = run([COLLRUN, "--dry-run", "true"], env={"SLURM_JOB_NODELIST": nodes})
    assert "SLURM_JOB_NODELIST" in only_line(result, 2)


# Processors 0-7 and 8-15 are the packages; a NUMA domain has two cores, and a core two threads.
@pytest.mark.parametrize(("words", "cores"), [
    ("-n 1", "any"),
    ("-n 2", "0-7 8-15"),
    ("-n 4", "0-3 4-7 8-11 12-15"),
    ("-n 3 --bind-to core", "0-1 2-3 4-5"),
    ("-n 3 --bind-to core --map-by package", "0-1 8-9 2-3"),
    ("-n 5 --bind-to core --map-by numa", "0-1 4-5 8-9 12-13 2-3"),
    ("-n 3 --bind-to numa", "0-3 0-3 4-7"),
    ("-n 5 --bind-to socket", "0-7 0-7 0-7 0-7 8-15"),
    ("-n 3 --map-by package", "0-7 8-15 0-7"),
    ("-n 2 --bind-to none", "any any"),
    ("-n 9 --bind-to core", " ".join(["any"] * 9)),
    ("", "0-1 2-3 4-5 6-7 8-9 10-11 12-13 14-15"),
])
def test_ranks_get_the_cores_that_were_asked_for(words: str, cores: str) -> None:
    machine = {"HWLOC_SYNTHETIC": "package:2 numa:2 core:2 pu:2"}
    assert " ".join(dry_run(*words.split(), column=2, env=machine)) == cores


def test_a_dry_run_shows_the_tree_of_remote_commands() -> None:
    shown = succeeded(run([COLLRUN, "--dry-run", "--fanout", "2", "-H", "a,me@b,c,d", "true"])).stdout
    logins = re.findall(r"^(\S+) runs: \S*ssh -xT -oBatchMode=yes (.*) \S*collrun --proxy$", shown, re.M)
    here = logins[0][0]
    assert logins == [(here, "a"), ("a", "-l me b"), (here, "c"), ("c", "d")]


@pytest.mark.parametrize(("words", "variables", "chosen"), [
    ([], {}, ["local", "fork"]),
    (["-H", "a"], {}, ["hosts", "ssh"]),
    (["-H", "a", "--launcher", "manual"], {}, ["hosts", "manual"]),
    (["--launcher-exec", "true"], {"LSB_JOBID": "1", "LSB_HOSTS": "a"}, ["lsf", "lsf"]),
    ([], {"PBS_JOBID": "1", "LOADL_PROCESSOR_LIST": "a"}, ["loadleveler", "ssh"]),
])
def test_info_marks_the_choice(words: list[str], variables: dict[str, str], chosen: list[str]) -> None:
    shown = succeeded(run([COLLRUN, "--info", *words], env=variables)).stdout
    assert re.findall(r"^\* (\w+) +\d+  \S", shown, re.M) == chosen


def test_the_manual_has_every_option() -> None:
    manual = (ROOT / "docs/reference/collrun.md").read_text()
    usage = succeeded(run([COLLRUN, "--help"])).stdout
    options = re.findall(r"(?:^  |, )(--?[a-zA-Z][-a-z]*)", usage, re.M)
    assert len(options) > 30
    assert [option for option in options if not re.search(f"`{option}[ `]", manual)] == []
