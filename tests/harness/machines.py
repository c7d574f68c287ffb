"""Shell commands that give a test host further interfaces, and a process devices that are made up."""

from pathlib import Path

from harness.jobs import Word

NODE = "$(hostname | tr -d node)"


def interface(name: str, address: str) -> str:
    """It is running, and swallows what is sent through it."""
    return (f"ip link add {name} arp off type veth peer name {name}-end && ip addr add {address} dev {name}"
            f" && ip link set {name}-end up && ip link set {name} up"
            f" && until ip link show {name} | grep -q 'state UP'; do sleep 0.02; done")


DOCKER = interface("docker0", "172.17.0.1/16")
# Connecting to another node's fails at once, for lack of a route.
DEAD_END = interface("data0", f"10.78.0.{NODE}/32")
BLACK_HOLE = interface("data0", f"10.78.0.{NODE}/24")


def after(command: str) -> list[Word]:
    """Goes before a program."""
    return ["sh", "-c", f'{command} && exec "$@"', "sh"]


def with_files(folder: str, command: str, scratch: Path) -> list[Word]:
    """Goes before a program, which gets a /dev or /sys/class of its own. The command adds to it."""
    top = Path(*Path(folder).parts[:2])
    real = scratch / Path(folder).relative_to(top)
    return ["unshare", "--mount", *after(
        f"mount --rbind {top} {scratch} && mount -t tmpfs tmpfs {folder} && ln -s {real}/* {folder}"
        f" && cd {folder} && rm -f infiniband && {command} && cd - > /dev/null")]


def with_rdma_device(name: str, driver: str, scratch: Path) -> list[Word]:
    return with_files("/sys/class", f"mkdir -p infiniband/{name}/device infiniband/{name}/ports/1"
                      f" && ln -s ../../bus/pci/drivers/{driver} infiniband/{name}/device/driver", scratch)
