# A shell command and all that it starts: under a keeper, or on Windows in a job object.
from __future__ import annotations

import contextlib
import os
import socket
import struct
import subprocess
import sys
import threading

from keeper import EXIT_SECONDS, KEEP, KEEPER_FILE, STARTED

# What one program holds, with its log, and what the runner needs beside them.
PROGRAM_DESCRIPTORS = 6
SPARE_DESCRIPTORS = 20


def programs_that_fit(wanted: int) -> int:
    """Raises the limit on open files if it must and may, and gives how many of the programs it has room for."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = SPARE_DESCRIPTORS + wanted * PROGRAM_DESCRIPTORS
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return wanted
    with contextlib.suppress(OSError, ValueError):  # macOS has a lower limit than it reports.
        raised = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
    return max((resource.getrlimit(resource.RLIMIT_NOFILE)[0] - SPARE_DESCRIPTORS) // PROGRAM_DESCRIPTORS, 1)


class Pipes:
    """Our ends of the command's standard streams, which block, and its own."""

    def __init__(self) -> None:
        self.ends: list[int] = []
        try:
            for _ in range(3):
                self.ends += os.pipe()
        except OSError:
            self.close()
            raise
        # We hold on to the far end of the input too, to see what is unread.
        self.far_input, self.input, self.output, self.far_output, self.errors, self.far_errors = self.ends

    def close(self) -> None:
        for end in self.ends:
            os.close(end)

    def unread(self) -> int:
        """How many of the bytes written to the input nobody has read."""
        if sys.platform == "win32":
            return 0
        import fcntl
        import termios

        return int(struct.unpack("i", fcntl.ioctl(self.far_input, termios.FIONREAD, bytes(4)))[0])


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class ProcessTree:
        """Windows ends the processes of the job when its handle closes, which it also does when we die."""

        def __init__(self, command: str, pipes: Pipes) -> None:
            suspended, extended_limits, kill_on_close, all_access = 0x4, 9, 0x2000, 0x1F0FFF
            self.kernel = ctypes.WinDLL("kernel32", use_last_error=True)
            self.kernel.CreateJobObjectW.restype = self.kernel.OpenProcess.restype = wintypes.HANDLE
            self.job = wintypes.HANDLE(self.kernel.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit times.
            limits = struct.pack("16xI", kill_on_close).ljust(144 if sys.maxsize > 2**32 else 112, b"\0")
            if not self.kernel.SetInformationJobObject(self.job, extended_limits, limits, len(limits)):
                raise ctypes.WinError(ctypes.get_last_error())
            self.process = subprocess.Popen(command, shell=True, stdin=pipes.far_input, stdout=pipes.far_output,
                                            stderr=pipes.far_errors,
                                            creationflags=suspended | subprocess.CREATE_NEW_PROCESS_GROUP)
            handle = wintypes.HANDLE(self.kernel.OpenProcess(all_access, False, self.process.pid))
            try:
                if not self.kernel.AssignProcessToJobObject(self.job, handle):
                    error = ctypes.WinError(ctypes.get_last_error())
                    self.process.kill()
                    raise error
                ctypes.WinDLL("ntdll").NtResumeProcess(handle)
            finally:
                self.kernel.CloseHandle(handle)

        def await_start(self) -> bool:
            return True

        def stop(self, patiently: bool) -> None:
            timer = threading.Timer(EXIT_SECONDS if patiently else 0, self.process.kill)
            timer.daemon = True
            timer.start()

        def wait(self) -> int:
            status = self.process.wait()
            self.kernel.CloseHandle(self.job)
            return status

else:

    class ProcessTree:
        def __init__(self, command: str, pipes: Pipes) -> None:
            self.line, far_line = socket.socketpair()
            self.lock = threading.Lock()
            try:
                self.keeper = subprocess.Popen(
                    [sys.executable, "-I", "-S", KEEPER_FILE, KEEP, str(far_line.fileno()), command],
                    stdin=pipes.far_input, stdout=pipes.far_output, stderr=pipes.far_errors,
                    pass_fds=[far_line.fileno()], start_new_session=True)
            except OSError:
                self.line.close()
                raise
            finally:
                far_line.close()

        def await_start(self) -> bool:
            """Whether the keeper could start the command. Call it before `wait`."""
            try:
                return self.line.recv(1) == STARTED
            except OSError:
                return False

        def stop(self, patiently: bool) -> None:
            """Has the tree ended, and does not block."""
            with contextlib.suppress(OSError), self.lock:  # It has ended, or is stopping already.
                if not patiently:
                    self.line.send(b"!")
                self.line.shutdown(socket.SHUT_WR)

        def wait(self) -> int:
            """Waits until the whole tree is gone, and gives the command's status, negative for a signal."""
            try:
                report = self.line.recv(16)
            except OSError:
                report = b""
            status = self.keeper.wait()
            with self.lock:
                self.line.close()
            return int(report) if report else status
