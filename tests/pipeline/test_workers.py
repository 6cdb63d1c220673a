"""Worker processes exit with their parent, through a mechanism that also works on Windows."""

import os
from types import SimpleNamespace
from unittest.mock import MagicMock, call

import psutil

from thes.pipeline import workers


def test_worker_exits_when_parent_pipe_closes():
    with workers.start_local_workers(1) as pool:
        [worker_pid] = pool.map(os.getpid, [()])
        worker = psutil.Process(worker_pid)
        pool._parent_pipe[1].close()  # as the operating system does when the parent is killed
        worker.wait(timeout=60)
        assert not worker.is_running()


def test_windows_ignores_ctrl_c_only_while_worker_starts(monkeypatch):
    ctypes = MagicMock()
    monkeypatch.setattr(workers, "ctypes", ctypes)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
    with workers._block_interrupts():
        assert set_handler.mock_calls == [call(None, True)]
    assert set_handler.mock_calls == [call(None, True), call(None, False)]
