"""A label as the name of a folder on any system, and back."""

import re
from urllib.parse import unquote


def folder_name(label: str) -> str:
    return re.sub(r'^\.|[. ]$|[\x00-\x1f"%*/:<>?\\|]', lambda bad: f"%{ord(bad[0]):02X}", label)


def folder_label(name: str) -> str:
    return unquote(name)
