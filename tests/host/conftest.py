import pytest

pytest.importorskip("resource", reason="the loopback Discord needs POSIX signals and process groups")

from tests.wire.fixtures import here, module_rig, rig  # noqa: F401
