import errno
import os
import sys

import pytest

from explorer.errors import DataError
from explorer.scene.formats.atomic import replacing
from tests.platforms import needs_symlinks


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "work").write_bytes(b"old")
    return path


def untouched(path):
    return path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_the_old_file_stands_until_the_new_one_is_whole(old):
    with replacing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new" and list(old.parent.iterdir()) == [old]


def test_an_interruption_changes_nothing(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert untouched(old)


@pytest.mark.parametrize(
    ("code", "words"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")]
)
def test_a_failing_disk_is_named_and_changes_nothing(old, monkeypatch, code, words):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(DataError, match=words), replacing(old) as file:
        file.write(b"new")
    assert untouched(old)


def test_a_read_only_file_is_respected(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # as root, chmod would not do
    with pytest.raises(DataError, match="read-only"), replacing(old):
        pass
    assert untouched(old)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file that is open")
def test_a_file_that_another_program_has_open_is_named_as_such(old):
    with (
        old.open(),
        pytest.raises(DataError, match="Close it in the other program"),
        replacing(old) as file,
    ):
        file.write(b"new")
    assert untouched(old)


def test_a_wrong_place_is_named(tmp_path):
    for path, words in (tmp_path / "no" / "file", "does not exist"), (tmp_path, "is a folder"):
        with pytest.raises(DataError, match=words), replacing(path):
            pass


@needs_symlinks
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    (link := old.with_name("link")).symlink_to(old)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink() and old.read_bytes() == b"new"
    assert old.stat().st_mode & 0o777 == 0o640
