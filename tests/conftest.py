import signal

import pytest
from command_line import ROOT

# A shell's background job ignores Ctrl-C, and the code under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="module")
def own_manifest():
    """For tests that run `make install`, so that `make uninstall` still removes what the user installed."""
    manifest = ROOT / "build" / "install_manifest.txt"
    kept = manifest.rename(manifest.with_suffix(".kept")) if manifest.exists() else None
    yield
    manifest.unlink(missing_ok=True)
    if kept:
        kept.rename(manifest)
