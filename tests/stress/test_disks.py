"""Every change to every kind of memory, on a disk that is really full and with each system call failing."""

import collections
import errno
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from command_line import LERN, TIMEOUT, lern
from memories import CHANGES, FULL, TARGET, make_memory, restore, succeed
from ranks import ENVIRONMENT, LERN_MPI, ended_with_one_message, launch, lern_mpi, shards

PAGE = os.sysconf("SC_PAGE_SIZE")
FILLER = Path("kept/filler")
NO_SPACE = os.strerror(errno.ENOSPC)

launches_ranks = pytest.mark.skipif(not FULL, reason="each launch is slow, so only `make stress` runs it")


@pytest.fixture
def small_disk():
    """Makes `kept` a tmpfs. It is mounted in another process's namespace, and reached through /proc."""
    Path("mount").mkdir()
    script = "mount -t tmpfs -o size=4m,nr_inodes=16 tmpfs mount && cd mount && echo ready && exec cat"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(["sh", "-c", 'exec unshare -rm sh -c "$0"', script], text=True, **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"cannot mount a tmpfs in a namespace: {holder.stderr.read().strip()}")
        Path("kept").symlink_to(f"/proc/{holder.pid}/cwd")
        yield
        Path("kept").unlink()


def free_pages():
    return os.statvfs("kept").f_bavail


def leave_room(pages):
    FILLER.unlink(missing_ok=True)
    FILLER.write_bytes(bytes((free_pages() - pages) * PAGE))


def assert_only_these_remain(old, *others):
    assert TARGET.read_bytes() == old
    assert set(Path("kept").iterdir()) == {TARGET, *others}


def old_and_new(command):
    old = Path("first.lern").read_bytes()
    restore(old)
    succeed(*command)
    new = TARGET.read_bytes()
    assert new != old
    restore(old)
    return old, new


@pytest.mark.usefixtures("small_disk")
@pytest.mark.parametrize(("kind", "change"), CHANGES)
def test_a_full_disk_leaves_the_old_file(kind, change):
    command = make_memory(kind, 1000).change(change)
    old, new = old_and_new(command)
    needed = -(-len(new) // PAGE)
    for room in range(needed) if FULL else {0, needed // 2, needed - 1}:
        leave_room(room)
        lern(*command).refused(str(TARGET), NO_SPACE)
        assert_only_these_remain(old, FILLER)
        assert free_pages() == room
    print(kind, change, "needs", needed, "pages")

    leave_room(needed)
    names = [Path(f"kept/{number}") for number in range(os.statvfs("kept").f_favail)]
    for name in names:
        name.touch()
    lern(*command).refused(str(TARGET), NO_SPACE)
    assert_only_these_remain(old, FILLER, *names)

    for name in names:
        name.unlink()
    succeed(*command)
    assert_only_these_remain(new, FILLER)
    assert TARGET.stat().st_mode & 0o777 == 0o600


@launches_ranks
@pytest.mark.usefixtures("small_disk")
@pytest.mark.parametrize("kind", ["table", "patterns"])
def test_a_full_disk_leaves_the_old_set(kind):
    memory = make_memory(kind, 1000)
    assert lern_mpi(2, *memory.change("learn")).status == 0
    old, old_shards = TARGET.read_bytes(), shards(TARGET)
    for_shards = sum(-(-shard.stat().st_size // PAGE) for shard in old_shards)
    for room in [for_shards - 1, for_shards]:  # A shard fails, and then only the list.
        leave_room(room)
        ended_with_one_message(lern_mpi(2, *memory.change("learn")), NO_SPACE)
        assert (TARGET.read_bytes(), shards(TARGET), free_pages()) == (old, old_shards, room)
        succeed("check", TARGET)


CHANGING_CALLS = "/^(mkdir|flock|fchown|fchmod|pwrite|fsync|link|rename|unlink|rmdir)"


def strace(*options):
    return ["strace", "-o", "trace", "-e", f"trace={CHANGING_CALLS}", *options]


def traced_calls():
    return re.findall(r"^(\w+)\(", Path("trace").read_text(), re.MULTILINE)


def each_call(calls, fault):
    """strace's options for a fault in each of these calls in turn."""
    counts = collections.Counter()
    for call in calls:
        counts[call] += 1
        yield "-e", f"inject={call}:{fault}:when={counts[call]}"


def run_traced(command, *options):
    # LeakSanitizer cannot run under a tracer, and this environment turns it off.
    streams = {"capture_output": True, "text": True, "env": ENVIRONMENT}
    return subprocess.run([*strace(*options), LERN, *command], timeout=TIMEOUT, check=False, **streams)


@pytest.mark.parametrize(("kind", "change"), CHANGES if FULL else CHANGES[::4])
def test_a_failure_or_a_kill_at_each_call_leaves_one_whole_file(kind, change):
    command = make_memory(kind, 100).change(change)
    old, new = old_and_new(command)
    assert run_traced(command).returncode == 0
    calls = traced_calls()
    # What surviving a power cut rests on.
    assert re.search(r"pwrite\w* fsync (link\w* )?rename\w* fsync( flock)*$", " ".join(calls))
    renamed_at = [call.startswith("rename") for call in calls].index(True)

    for at, options in enumerate(each_call(calls, "error=EIO")):
        restore(old)
        done = run_traced(command, *options)
        assert done.returncode == 2 or (done.returncode, calls[at]) == (0, "flock")
        assert done.returncode == 0 or os.strerror(errno.EIO) in done.stderr
        assert_only_these_remain(new if done.returncode == 0 or "was saved" in done.stderr else old)

    for at, options in enumerate(each_call(calls, "signal=KILL")):
        restore(old)
        assert run_traced(command, *options).returncode == -signal.SIGKILL
        assert TARGET.read_bytes() == (new if at > renamed_at else old)
        assert all(file.stat().st_mode & 0o777 == 0o600 for file in Path("kept").iterdir())
    assert_only_these_remain(new)
    print(kind, change, len(calls), "calls")


@pytest.mark.parametrize("kind", ["table", "patterns", "cues"])
def test_a_failed_read_never_turns_an_append_into_a_replacement(kind):
    command = make_memory(kind, 100).change("append")
    old, new = old_and_new(command)
    reads = ("-e", "trace=/^(open|pread|mmap)", "-P", TARGET, "-P", TARGET.resolve())
    assert run_traced(command, *reads).returncode == 0
    calls = traced_calls()
    assert calls
    for options in each_call(calls, "error=EIO"):
        restore(old)
        assert_only_these_remain(old if run_traced(command, *reads, *options).returncode else new)


@launches_ranks
@pytest.mark.parametrize("kind", ["table", "patterns"])
def test_killing_the_leading_rank_at_each_call_leaves_one_whole_set(kind):
    memory = make_memory(kind, 100)
    old, new = (lern("recall", name, "--each", "cues.txt").out for name in ["first.lern", "second.lern"])
    assert old != new
    Path("kept").mkdir()
    assert lern_mpi(2, *memory.learn(memory.first, TARGET)).status == 0
    shutil.copytree("kept", "before")
    learn = (LERN_MPI, *memory.change("learn"))

    def publish(*options):
        shutil.copytree("before", "kept", dirs_exist_ok=True)
        return launch("-n", 1, *strace(*options), *learn, ":", "-n", 1, *learn).status

    assert publish() == 0
    calls, seen = traced_calls(), collections.Counter()
    for options in each_call(calls, "signal=KILL"):
        publish(*options)
        succeed("check", TARGET)
        seen[{old: "old", new: "new"}[lern("recall", TARGET, "--each", "cues.txt").out]] += 1
    print(kind, dict(seen))
    assert len(seen) == 2
    assert publish() == 0
    assert len(shards(TARGET)) == 2
    assert len(list(Path("kept").iterdir())) == 2
