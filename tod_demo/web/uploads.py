"""Files that a browser sent, put on disk for the readers."""

import re
from pathlib import Path
from tempfile import mkdtemp


def keep_upload(folder: str, name: str, content: bytes) -> Path:
    """Messages name the file, so it keeps as much of its name as is safe. `folder` should be a temporary one."""
    path = Path(mkdtemp(dir=folder), re.sub(r"[^\w .()-]", "_", name[-60:]).strip(" .") or "upload")
    path.write_bytes(content)
    return path
