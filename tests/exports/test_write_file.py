import os
import subprocess
import sys

import pytest

from potgui import PotguiError
from potgui.data.writing import FileExists, write_file

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes(b"old")
    return path


def test_a_file_is_replaced_only_when_that_is_asked(old):
    with pytest.raises(FileExists, match="exists already"):
        write_file(old, b"new")
    assert old.read_bytes() == b"old"
    write_file(old, b"new", replace=True)
    assert old.read_bytes() == b"new" and list(old.parent.iterdir()) == [old]


@on_posix
def test_a_source_is_never_replaced_under_any_name(old):
    (link := old.with_name("link")).symlink_to(old)
    with pytest.raises(PotguiError, match="source file"):
        write_file(link, b"new", sources=[old.with_name("gone"), old], replace=True)
    assert old.read_bytes() == b"old"


@on_posix
def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    (link := old.with_name("link")).symlink_to(old)
    write_file(link, b"new", replace=True)
    assert link.is_symlink() and old.read_bytes() == b"new" and old.stat().st_mode & 0o777 == 0o640


def test_a_folder_or_a_missing_one_is_named(tmp_path):
    with pytest.raises(PotguiError, match="is a folder"):
        write_file(tmp_path, b"new", replace=True)
    with pytest.raises(PotguiError, match="Cannot save new"):
        write_file(tmp_path / "missing" / "new", b"new")


@on_posix
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_write_that_stops_halfway_leaves_the_old_file_whole(old, is_killed):
    """Past a limit on file sizes, a write fails as on a full disk, or the process is killed."""
    script = f"""
import resource, signal, sys, pathlib
from potgui.data.writing import write_file
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if is_killed else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
write_file(pathlib.Path(sys.argv[1]), bytes(100_000), replace=True)
"""
    done = subprocess.run([sys.executable, "-c", script, old], capture_output=True, text=True)
    assert old.read_bytes() == b"old"
    if is_killed:
        assert done.returncode < 0
    else:
        assert "Cannot save old.txt" in done.stderr and list(old.parent.iterdir()) == [old]
