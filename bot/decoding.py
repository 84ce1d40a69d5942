"""The encoding of text that somebody else saved."""

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


def encoding_of(content: bytes, code_page: int = 1252) -> str:
    """Return the likeliest codec among Unicode, this Windows code page and Windows-1252."""
    import chardet  # Its models take about 27 MB, so only a process that asks should load it.

    found = chardet.detect(
        content,
        include_encodings=["ascii", *_UNICODE, f"cp{code_page}", "cp1252"],
        max_bytes=len(content) + 1,
        compat_names=False,
    )["encoding"]
    # A stream that starts as ASCII may go on as UTF-8. chardet names nothing if it sees control characters.
    return "utf-8" if found in ("ascii", None) else str(found)
