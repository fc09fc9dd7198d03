"""Who may use a file on Windows, which ignores modes. Lists are read and written as SDDL."""

import ctypes
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE
from pathlib import Path

assert sys.platform == "win32"

_security = ctypes.WinDLL("advapi32", use_last_error=True)
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)

_FILE_OBJECT = _SDDL_REVISION = _TOKEN_USER = 1
_LIST = 0x4
_NOT_INHERITED = 0x8000_0000
_TOKEN_QUERY = 0x8
_THIS_PROCESS = HANDLE(-1)
_TOKEN_USER_BYTES = 256
# The system and administrators, as root elsewhere, and the file's owner.
_TRUSTED = ("SY", "BA", "OW")
# An entry that allows everyone, or all who are signed in, or users, guests or a domain's users.
_ALLOWS_A_CROWD = r"\(A;[^)]*;(?:WD|AU|IU|NU|AN|BU|BG|DU|S-1-5-21-[\d-]+-513)\)|NO_ACCESS_CONTROL"


def is_open_to_all(path: Path) -> bool:
    """Always, on a drive that keeps no lists, such as a FAT one."""
    return _allows_a_crowd(read(path))


def is_restricted(path: Path) -> bool:
    """It takes nothing from the folder above. Its owner may have let in an account by name."""
    found = read(path)
    return found.startswith("D:P") and not _allows_a_crowd(found)


def restrict(path: Path, *, with_contents: bool = True) -> None:
    """To this user, as are files made in it later. A drive that refuses is left as it is."""
    with suppress(OSError):
        entries = "".join(f"(A;OICI;FA;;;{who})" for who in (*_TRUSTED, _this_user()))
        write(path, f"D:P{entries}", with_contents=with_contents)


def read(path: Path) -> str:
    """Empty if it cannot be read."""
    with suppress(OSError), _allocated() as descriptor, _allocated() as text:
        wanted = (None, None, None, None, byref(descriptor))
        _raise_for(_security.GetNamedSecurityInfoW(str(path), _FILE_OBJECT, _LIST, *wanted))
        to_text = _security.ConvertSecurityDescriptorToStringSecurityDescriptorW
        _call(to_text, descriptor, _SDDL_REVISION, _LIST, byref(text), None)
        return ctypes.wstring_at(text)
    return ""


def write(path: Path, text: str, *, with_contents: bool = True) -> None:
    with _allocated() as descriptor:
        from_text = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
        _call(from_text, text, _SDDL_REVISION, byref(descriptor), None)
        if not (with_contents and path.is_dir()):
            _call(_security.SetFileSecurityW, str(path), _LIST, descriptor)
            return
        what, entries = DWORD(_LIST | _NOT_INHERITED), c_void_p()
        found = (byref(BOOL()), byref(entries), byref(BOOL()))
        _call(_security.GetSecurityDescriptorDacl, descriptor, *found)
        given = (None, None, entries, None)
        _raise_for(_security.SetNamedSecurityInfoW(str(path), _FILE_OBJECT, what, *given))


def _allows_a_crowd(text: str) -> bool:
    return not text or bool(re.search(_ALLOWS_A_CROWD, text))


def _this_user() -> str:
    token, user = HANDLE(), ctypes.create_string_buffer(_TOKEN_USER_BYTES)
    _call(_security.OpenProcessToken, _THIS_PROCESS, _TOKEN_QUERY, byref(token))
    try:
        _call(_security.GetTokenInformation, token, _TOKEN_USER, user, len(user), byref(DWORD()))
    finally:
        _kernel.CloseHandle(token)
    with _allocated() as text:
        _call(_security.ConvertSidToStringSidW, c_void_p.from_buffer(user), byref(text))
        return ctypes.wstring_at(text)


@contextmanager
def _allocated() -> Iterator[c_void_p]:
    """A pointer for Windows to fill."""
    pointer = c_void_p()
    try:
        yield pointer
    finally:
        _kernel.LocalFree(pointer)


def _call(function: Callable[..., int], *arguments: object) -> None:
    if not function(*arguments):
        raise ctypes.WinError(ctypes.get_last_error())


def _raise_for(status: int) -> None:
    if status:
        raise ctypes.WinError(status)
