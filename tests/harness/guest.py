"""An emulated machine with an RDMA device (soft-RoCE, rxe0) and NUMA domains. Its times mean nothing.

It has no network card. It sees /usr, /etc and the checkout read-only, and shares the temporary folder.
"""

import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

HERE = Path(__file__).resolve().parent
BOOT_SECONDS = 300
HOSTS = 3  # as in guest_init
# The second keeps UCX from dropping all datagrams of soft-RoCE, which fills their headers in differently.
# The third is for hosts that share one device, and so have no route to its address.
# In a file, since UCX warns of a variable that its version lacks.
UCX_CONF = "UCX_IB_GID_INDEX=1\nUCX_UD_VERBS_ETH_DGID_CHECK=n\nUCX_IB_ROCE_REACHABILITY_MODE=all\n"


@dataclass(frozen=True)
class Domain:
    """A package, which is one NUMA domain."""
    cores: int = 1
    mib: int = 1024


def machine_options(domains: Sequence[Domain]) -> list[str]:
    cores = domains[0].cores
    # Without the fast string copies, which the emulator does a byte at a time.
    options = ["-accel", "tcg,thread=multi", "-cpu", "max,-erms,-fsrm", "-m", str(sum(domain.mib for domain in domains)),
               "-smp", f"{cores * len(domains)},sockets={len(domains)},cores={cores}"]
    for index, domain in enumerate(domains):
        node = f"node,cpus={index * cores}-{(index + 1) * cores - 1}"
        if domain.mib:
            options += ["-object", f"memory-backend-ram,id=m{index},size={domain.mib}M"]
            node += f",memdev=m{index}"
        options += ["-numa", node]
    return options


def pack_first_files(root: Path, kernel_folder: Path, mounts: str) -> Path:
    for folder in ("proc", "sys", "dev", "run", "var/tmp", "root"):
        (root / folder).mkdir(parents=True)
    for link in ("bin", "sbin", "lib", "lib64"):
        (root / link).symlink_to(f"usr/{link}")
    shutil.copy("/bin/busybox", root)
    shutil.copy(HERE / "guest_init", root / "init")
    shutil.copy(HERE / "hosts", root)
    shutil.copytree(kernel_folder / "modules", root / "modules")
    (root / "root/ucx.conf").write_text(UCX_CONF)
    (root / "shares").write_text(mounts)
    archive = root.with_suffix(".cpio")
    with archive.open("wb") as output:
        subprocess.run("find . | cpio --quiet -o -H newc", shell=True, cwd=root, stdout=output, check=True)
    return archive


class Guest:
    def __init__(self, emulator: "subprocess.Popen[str]", folder: Path) -> None:
        self.emulator, self.folder = emulator, folder
        self.await_status(BOOT_SECONDS)

    def await_status(self, seconds: int) -> int:
        assert self.emulator.stdout
        limit, console = Timer(seconds, self.emulator.kill), ""
        limit.start()
        try:
            for line in self.emulator.stdout:
                if line.startswith("guest: "):
                    return int(line.split()[1])
                console += line
        finally:
            limit.cancel()
        raise AssertionError(f"the guest has stopped:\n{console[-4000:]}")

    def run(self, words: Sequence[str], env: Mapping[str, str], stdin: str, cwd: Path,
            seconds: int) -> "subprocess.CompletedProcess[str]":
        assert self.emulator.stdin
        job = Path(tempfile.mkdtemp(dir=self.folder))
        variables = {"RSH": "/run/hosts/rsh", **env, "PATH": "/usr/bin:/usr/sbin", "HOME": "/root"}
        command = ["timeout", "-s", "KILL", str(seconds), "env", "-i",
                   *(f"{name}={value}" for name, value in variables.items()), *words]
        (job / "in").write_text(stdin)
        (job / "script").write_text(
            f"cd {shlex.quote(str(cwd))} && {shlex.join(command)} <{job}/in >{job}/out 2>{job}/err\n")
        print(job / "script", file=self.emulator.stdin, flush=True)
        status = self.await_status(2 * seconds)
        out, err = ((job / name).read_text(errors="replace") for name in ("out", "err"))
        return subprocess.CompletedProcess(list(words), status, out, err)


@contextmanager
def boot(kernel_folder: Path, domains: Sequence[Domain], folders: Sequence[Path]) -> Iterator[Guest]:
    """`folders` are further ones to see."""
    shares = [(Path(tempfile.gettempdir()), "cache=mmap"),
              *((folder, "ro,cache=loose") for folder in (Path("/usr"), Path("/etc"), *folders))]
    with tempfile.TemporaryDirectory() as scratch:
        mounts = "".join(f"s{index} {how} {folder}\n" for index, (folder, how) in enumerate(shares))
        command = ["qemu-system-x86_64", *machine_options(domains), "-display", "none", "-serial", "stdio",
                   "-monitor", "none", "-nic", "none", "-no-reboot", "-kernel", str(kernel_folder / "kernel"),
                   "-initrd", str(pack_first_files(Path(scratch, "root"), kernel_folder, mounts)),
                   "-append", "console=ttyS0 loglevel=1 panic=-1 mitigations=off"]
        for index, (folder, how) in enumerate(shares):
            command += ["-virtfs", f"local,mount_tag=s{index},path={folder},security_model=none,multidevs=remap"
                        + ",readonly=on" * how.startswith("ro")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, errors="replace") as emulator:
            try:
                yield Guest(emulator, Path(scratch))
            finally:
                emulator.kill()
