"""Where the icons and the manual are: inside the package once installed, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

DOCS = _ROOT / "docs"
RESOURCES = _ROOT / "resources"
