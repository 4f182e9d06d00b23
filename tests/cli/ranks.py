"""Running `lern-mpi` on this machine."""

import os
import subprocess
from pathlib import Path

from command_line import LERN, TIMEOUT, Result, lern

ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    # Shared memory only, which also spares the search for network cards.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # Open MPI does not free all that it allocates.
    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0",
}
LERN_MPI = LERN.with_name("lern-mpi")


def launch(*words):
    command = ["mpirun", "--bind-to", "none", *map(str, words)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT, env=ENVIRONMENT, check=False
    )
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def lern_mpi(ranks, *arguments):
    return launch("-n", ranks, LERN_MPI, *arguments)


def messages(result):
    """What `lern-mpi` itself said, without the launcher's remarks."""
    return [line for line in result.err.splitlines() if line.startswith("lern: ")]


def ended_with_one_message(result, *phrases):
    assert result.status != 0
    assert len(messages(result)) == 1, result.err
    for phrase in phrases:
        assert phrase in messages(result)[0]


def shards(path):
    return sorted(Path(f"{path}.shards").iterdir())


def same_as_alone(ranks, division, *arguments):
    alone, together = lern(*arguments), lern_mpi(ranks, "--divide", division, *arguments)
    assert alone.status == 0
    assert (together.status, together.out, messages(together)) == (0, alone.out, messages(alone))
