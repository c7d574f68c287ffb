"""Who can open a node's pool. Ranks open it through /proc, and only while the job starts."""

from harness.jobs import RELEASE, run, succeeded


def test_another_user_cannot_open_the_pool_while_its_owner_can() -> None:
    # The owner may not be allowed into the checkout. Rank 1 holds the start up until the end.
    script = f"""
        cd /dev/shm && mkdir bin lib
        cp {RELEASE}/bin/collrun {RELEASE}/bin/example_pi bin && cp {RELEASE}/lib/libcoll.so.1 lib
        chmod -R a+rX bin lib
        as() {{ user=$1; shift; setpriv --reuid $user --regid $user --clear-groups "$@"; }}
        as 61001 bin/collrun -n 2 sh -c '
            until [ $PMI_RANK = 0 ] || [ -e tried ]; do sleep 0.05; done; exec bin/example_pi' &
        until pool=$(find /proc/[0-9]*/fd -lname '/memfd:libcoll*' 2> /dev/null | grep .); do sleep 0.05; done
        for user in 61001 61002; do as $user cat $pool > /dev/null 2>&1 && echo opened || echo refused; done
        touch tried; wait $!
    """
    assert succeeded(run(["sh", "-c", script], hosts=1)).stdout.splitlines()[:2] == ["opened", "refused"]
