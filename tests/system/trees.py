"""Records a tree of files, so that it can be compared after it has changed or gone."""

import hashlib
import os
import stat
from typing import NamedTuple

LONGEST_TEXT = 1 << 20


class Entry(NamedTuple):
    attributes: str
    content: str  # A text itself, a link's target, or a digest.


def read_content(path, status):
    if stat.S_ISLNK(status.st_mode):
        return os.readlink(path)
    if not stat.S_ISREG(status.st_mode):
        return ""
    with open(path, "rb") as file:
        data = file.read()
    if len(data) <= LONGEST_TEXT and b"\0" not in data:
        return data.decode(errors="surrogateescape")
    return f"{len(data)} bytes, SHA-256 {hashlib.sha256(data).hexdigest()}\n"


def read_entry(path, status):
    words = [stat.filemode(status.st_mode), f"{status.st_uid}:{status.st_gid}"]
    if not stat.S_ISDIR(status.st_mode):
        words.append(f"{status.st_nlink} links")
    for name in sorted(os.listxattr(path, follow_symlinks=False)):
        words.append(f"{name}={os.getxattr(path, name, follow_symlinks=False).hex()}")
    return Entry(" ".join(words), read_content(path, status))


class Reader:
    """Stays on one file system, and reads a file again only if it has changed."""

    def __init__(self, root, leave_out):
        self.root = str(root)
        self.leave_out = leave_out
        self.known = {}

    def walk(self, folder, device):
        with os.scandir(folder) as entries:
            for entry in entries:
                name = entry.path.removeprefix(self.root)
                status = entry.stat(follow_symlinks=False)
                if status.st_dev != device or name in self.leave_out:
                    continue
                identity = status.st_ino, status.st_ctime_ns, status.st_size
                if identity not in self.known:
                    self.known[identity] = read_entry(entry.path, status)
                yield name, self.known[identity]
                if stat.S_ISDIR(status.st_mode):
                    yield from self.walk(entry.path, device)

    def read(self):
        return dict(self.walk(self.root, os.stat(self.root).st_dev))
