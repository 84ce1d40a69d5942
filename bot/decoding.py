"""The encoding of text that somebody else saved."""

from collections.abc import Sequence

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


def encoding_of(content: bytes, code_pages: Sequence[int] = (1252,)) -> str:
    """Return the likeliest codec among Unicode and these Windows code pages."""
    import chardet  # Its models take about 25 MB, so only a process that asks should load it.

    found = chardet.detect(
        content,
        include_encodings=["ascii", *_UNICODE, *(f"cp{page}" for page in code_pages)],
        max_bytes=len(content) + 1,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    # A stream that starts as ASCII may go on as UTF-8. If nothing fits, decoding as UTF-8 shows the fault.
    return "utf-8" if found in ("ascii", None) else str(found)
