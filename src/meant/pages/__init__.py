"""What the playground, the review page and the reports share: a look, and how a page is served."""

from pathlib import Path

SHARED = Path(__file__).parent
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
}


def page_files(folder: Path) -> dict[str, tuple[bytes, str]]:
    """The content and media type for each route of the page in `folder`."""
    return {
        f"/{path.name}".removesuffix("index.html"): (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in (*SHARED.iterdir(), *folder.iterdir())
        if path.suffix in _MEDIA_TYPES
    }
