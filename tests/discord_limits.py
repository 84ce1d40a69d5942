"""Discord's limits on what a bot sends, most of which discord.py lets through.

Each function returns one sentence per broken limit, so a payload that Discord accepts gives `[]`.
Text is counted in UTF-16 units, the strictest reading of Discord's "characters".
"""

import re
from collections import Counter

EPHEMERAL = 1 << 6
COMPONENTS_V2 = 1 << 15
MIB = 1024 * 1024
LARGEST_INTEGER = 2**53 - 1

ROW, BUTTON, STRING_SELECT, TEXT_INPUT = 1, 2, 3, 4
SECTION, TEXT, THUMBNAIL, GALLERY, FILE, SEPARATOR, CONTAINER = 9, 10, 11, 12, 13, 14, 17
SELECTS = {STRING_SELECT, 5, 6, 7, 8}
BLOCKS = {ROW, SECTION, TEXT, GALLERY, FILE, SEPARATOR}
CHILDREN = {ROW: ({BUTTON, *SELECTS}, 5), SECTION: ({TEXT}, 3), CONTAINER: (BLOCKS, 40)}
LINK_STYLE = 5
SLASH_COMMAND = 1
SUBCOMMAND, GROUP = 1, 2
IMAGE_SIGNATURE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftypavif", re.S)


def message_faults(payload, files=()):
    """Check a whole message (for an edit, the result). `files` are its (name, size) pairs."""
    files = list(files)
    components = list(walk_components(payload.get("components")))
    check_layout = _v2_faults if (payload.get("flags") or 0) & COMPONENTS_V2 else _classic_faults
    faults = [*check_layout(payload, components, files), *_file_faults(payload, components, files)]
    for component in components:
        faults += _component_faults(component)
    faults += _repeats("custom_id", (component.get("custom_id") for component in components))
    faults += _repeats("component id", (component.get("id") or None for component in components))
    return faults


def autocomplete_faults(choices):
    return list(_choice_faults("autocomplete", choices))


def command_faults(commands):
    """Check the body of a bulk overwrite: every command of one scope."""
    slash_commands = [command for command in commands if command.get("type", SLASH_COMMAND) == SLASH_COMMAND]
    faults = [*_count("slash commands", slash_commands, 0, 100)]
    faults += _repeats("command", (command.get("name") for command in slash_commands))
    for command in slash_commands:
        path = f"/{command.get('name')}"
        faults += _option_faults(path, command, nestable={SUBCOMMAND, GROUP})
        if (size := _command_size(command)) > 8000:
            faults.append(f"{path} has {size} characters in all, over 8000")
    return faults


def emoji_faults(name, image_bytes):
    faults = []
    if not re.fullmatch(r"[A-Za-z0-9_]{2,32}", name):
        faults.append(f"emoji name {name!r} is not 2 to 32 letters, digits or underscores")
    if len(image_bytes) > 256 * 1024:
        faults.append(f"emoji {name} has {len(image_bytes)} bytes, over 256 KiB")
    if not IMAGE_SIGNATURE.match(image_bytes):
        faults.append(f"emoji {name} is not a PNG, JPEG, GIF, WebP or AVIF image")
    return faults


def modal_faults(modal):
    faults = [
        *_length("modal title", modal.get("title"), 1, 45),
        *_length("modal custom_id", modal.get("custom_id"), 1, 100),
        *_count("modal components", modal.get("components"), 1, 5),
    ]
    for component in walk_components(modal.get("components")):
        faults += _length("modal label", component.get("label"), 0, 45)
        if component.get("type") == TEXT_INPUT:
            faults += _length("input value", component.get("value"), 0, 4000)
            faults += _length("input placeholder", component.get("placeholder"), 0, 100)
            if (component.get("max_length") or 0) > 4000:
                faults.append("input max_length is over 4000")
    return faults


def walk_components(components):
    """Yield every component, however deeply nested, in reading order."""
    for component in components or ():
        yield component
        if "components" in component:
            yield from walk_components(component["components"])
        if single_child := component.get("accessory") or component.get("component"):
            yield from walk_components([single_child])


def _units(text):
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def _length(what, text, least, most):
    if not least <= (units := _units(text)) <= most:
        yield f"{what} has {units} characters, outside {least} to {most}"
    elif least and not text.strip():
        yield f"{what} is blank"


def _count(what, items, least, most):
    if not least <= (count := len(items or ())) <= most:
        yield f"{what}: {count}, outside {least} to {most}"


def _repeats(what, values):
    counts = Counter(value for value in values if value is not None)
    return [f"{what} {value!r} is repeated" for value, count in counts.items() if count > 1]


def _misplaced(where, components, allowed):
    for component in components or ():
        if component.get("type") not in allowed:
            yield f"a component of type {component.get('type')} cannot stand {where}"


def _v2_faults(payload, components, files):
    for key in ("content", "embeds", "poll", "sticker_ids"):
        if payload.get(key):
            yield f"a Components V2 message cannot have {key}"
    yield from _count("components", components, 1, 40)
    yield from _misplaced("at the top", payload.get("components"), {*BLOCKS, CONTAINER})
    text = "".join(part.get("content") or "" for part in components if part.get("type") == TEXT)
    yield from _length("the text in all", text, 0, 4000)
    shown = _attachment_references(payload, components)
    for name, _ in files:
        if name not in shown:
            yield f"no component shows the file {name}, so nobody would see it"


def _classic_faults(payload, components, files):
    content, embeds = payload.get("content") or "", payload.get("embeds") or ()
    if not (content.strip() or embeds or components or files or payload.get("attachments")):
        yield "the message is empty"
    yield from _length("content", content, 0, 2000)
    yield from _count("rows", payload.get("components"), 0, 5)
    yield from _misplaced("at the top without the V2 flag", payload.get("components"), {ROW})
    yield from _count("embeds", embeds, 0, 10)
    texts = []
    for embed in embeds:
        yield from _count("embed fields", embed.get("fields"), 0, 25)
        texts += [
            ("embed title", embed.get("title"), 0, 256),
            ("embed description", embed.get("description"), 0, 4096),
            ("embed author", (embed.get("author") or {}).get("name"), 0, 256),
            ("embed footer", (embed.get("footer") or {}).get("text"), 0, 2048),
        ]
        for field in embed.get("fields") or ():
            texts += [("field name", field.get("name"), 0, 256), ("field value", field.get("value"), 0, 1024)]
    for what, text, least, most in texts:
        yield from _length(what, text, least, most)
    yield from _length("the embeds' text in all", "".join(text or "" for _, text, _, _ in texts), 0, 6000)


def _component_faults(component):
    kind = component.get("type")
    if kind in CHILDREN:
        allowed, most = CHILDREN[kind]
        children = component.get("components") or ()
        yield from _count(f"children of a component of type {kind}", children, 1, most)
        yield from _misplaced(f"in one of type {kind}", children, allowed)
        if len(children) > 1 and any(child.get("type") in SELECTS for child in children):
            yield "a select must be alone in its row"
    if kind == SECTION:
        yield from _misplaced("as an accessory", [component.get("accessory") or {}], {BUTTON, THUMBNAIL})
    elif kind == TEXT:
        yield from _length("a text display", component.get("content"), 1, 4000)
    elif kind == BUTTON:
        yield from _length("button label", component.get("label"), 0 if component.get("emoji") else 1, 80)
        if component.get("style") == LINK_STYLE:
            yield from _length("button url", component.get("url"), 1, 512)
        else:
            yield from _length("custom_id", component.get("custom_id"), 1, 100)
    elif kind in SELECTS:
        yield from _select_faults(component)
    elif kind == GALLERY:
        yield from _count("gallery items", component.get("items"), 1, 10)
    elif kind == FILE and not component["file"]["url"].startswith("attachment://"):
        yield "a file component needs an attachment:// reference"
    for described in (component, *component.get("items", ())):
        yield from _length("alt text", described.get("description"), 0, 1024)


def _select_faults(select):
    yield from _length("custom_id", select.get("custom_id"), 1, 100)
    yield from _length("select placeholder", select.get("placeholder"), 0, 150)
    if select["type"] == STRING_SELECT:
        options = select.get("options") or ()
        yield from _count("select options", options, 1, 25)
        yield from _repeats("select value", (option.get("value") for option in options))
        for option in options:
            for key, least in (("label", 1), ("value", 1), ("description", 0)):
                yield from _length(f"select option {key}", option.get(key), least, 100)


def _attachment_references(payload, components):
    media = [part.get("file") or part.get("media") for part in components]
    media += [item.get("media") for part in components for item in part.get("items", ())]
    for embed in payload.get("embeds") or ():
        media += [embed.get(key) for key in ("image", "thumbnail", "author", "footer")]
    urls = (item.get("icon_url") or item.get("url") or "" for item in media if item)
    return {url.removeprefix("attachment://") for url in urls if url.startswith("attachment://")}


def _file_faults(payload, components, files):
    attachments = payload.get("attachments") or ()
    yield from _count("files", max(files, attachments, key=len), 0, 10)
    for name, size in files:
        if size > 10 * MIB:
            yield f"the file {name} has {size} bytes, over 10 MiB"
    if sum(size for _, size in files) > 25 * MIB:
        yield "the files come to over 25 MiB"
    for attachment in attachments:
        yield from _length("alt text", attachment.get("description"), 0, 1024)
    # An edit keeps an earlier upload by its snowflake; a new upload is listed under its small index.
    kept = {item.get("filename") for item in attachments if int(item.get("id", 0)) >> 22}
    for name in sorted(_attachment_references(payload, components) - kept - {name for name, _ in files}):
        yield f"attachment://{name} is not among the message's files"


def _choice_faults(where, choices):
    yield from _count(f"{where} choices", choices, 0, 25)
    for choice in choices:
        for name in _in_any_language(choice, "name"):
            yield from _length(f"{where} choice name", name, 1, 100)
        value = choice.get("value")
        if isinstance(value, str):
            yield from _length(f"{where} choice value", value, 0, 100)
        elif value is None or abs(value) > LARGEST_INTEGER:
            yield f"{where} choice value {value} is out of range"


def _option_faults(path, node, nestable):
    """Check a command, group, subcommand or option, and everything under it."""
    name = node.get("name") or ""
    if not re.fullmatch(r"[-_'\w\u0900-\u097f\u0e00-\u0e7f]{1,32}", name) or name != name.lower():
        yield f"{path}: the name is not 1 to 32 lower-case characters without spaces"
    for description in _in_any_language(node, "description"):
        yield from _length(f"{path} description", description, 1, 100)
    yield from _choice_faults(path, node.get("choices") or ())
    if node.get("choices") and node.get("autocomplete"):
        yield f"{path} has both choices and autocomplete"
    for key, least, most in (
        ("min_length", 0, 6000),
        ("max_length", 1, 6000),
        ("min_value", -LARGEST_INTEGER, LARGEST_INTEGER),
        ("max_value", -LARGEST_INTEGER, LARGEST_INTEGER),
    ):
        if node.get(key) is not None and not least <= node[key] <= most:
            yield f"{path} {key} is outside {least} to {most}"

    options = node.get("options") or ()
    yield from _count(f"{path} options", options, 0, 25)
    yield from _repeats(f"{path} option", (option.get("name") for option in options))
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{path} has a required option after an optional one"
    kinds = {option.get("type") for option in options}
    branches = kinds & {SUBCOMMAND, GROUP}
    if branches - nestable:
        yield f"{path} nests deeper than command, group, subcommand"
    if kinds - branches and (branches or nestable == {SUBCOMMAND}):
        yield f"{path} has plain options where only subcommands can stand"
    for option in options:
        below = {SUBCOMMAND} if option.get("type") == GROUP else set()
        yield from _option_faults(f"{path} {option.get('name')}", option, below)


def _in_any_language(node, key):
    return [node.get(key), *(node.get(f"{key}_localizations") or {}).values()]


def _command_size(node):
    own = sum(
        max(_units(str(each or "")) for each in _in_any_language(node, key))
        for key in ("name", "description", "value")
    )
    children = [*(node.get("options") or ()), *(node.get("choices") or ())]
    return own + sum(map(_command_size, children))
