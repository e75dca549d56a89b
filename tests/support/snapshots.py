"""A syrupy extension that keeps each snapshot as a real file under snapshots/, named by its path there."""

from pathlib import Path

from syrupy.data import Snapshot, SnapshotCollection
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.support.runtimes import ROOT

SNAPSHOTS = ROOT / "snapshots"


class FileTree(SingleFileSnapshotExtension):
    """It owns the whole folder, so a run of all the tests fails on any file there that none asked for."""

    file_extension = ""
    _write_mode = WriteMode.TEXT

    @classmethod
    def dirname(cls, *, test_location):
        return str(SNAPSHOTS)

    discovery_dirname = dirname

    @classmethod
    def get_snapshot_name(cls, *, test_location, index=0):
        return index

    @classmethod
    def matches_test_location(cls, *, test_location, snapshot_location):
        return True

    def is_snapshot_location(self, *, location):
        return True

    def read_snapshot_collection(self, *, snapshot_location):
        collection = SnapshotCollection(location=snapshot_location)
        collection.add(Snapshot(name=Path(snapshot_location).relative_to(SNAPSHOTS).as_posix()))
        return collection
