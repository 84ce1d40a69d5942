"""The stand-in as a test sees it."""

import asyncio
import resource
import time
import weakref
from collections import Counter, deque

from aiohttp import web

from tests.discord_limits import BUTTON, MIB
from tests.wire import rest
from tests.wire.application import Application
from tests.wire.gateway import Gateway
from tests.wire.interactions import AUTOCOMPLETE, COMMAND, PATIENCE, PRESS, SUBMIT, Interaction
from tests.wire.messages import MENU, Attachment
from tests.wire.mishaps import Mishaps
from tests.wire.options import command_data, form_data
from tests.wire.world import World

# discord.py opens a connection for every reply in flight, so a burst needs as many.
MOST_CONNECTIONS = 4096
RECENT = 2000


class Registry:
    """Finds the latest `length` things added (all, if None), and any older one that the test still holds."""

    def __init__(self, length):
        self._by_key = weakref.WeakValueDictionary()
        self._latest = deque(maxlen=length)

    def __iter__(self):
        return iter(list(self._by_key.values()))

    def add(self, key, item):
        self._by_key[key] = item
        self._latest.append(item)

    def get(self, key):
        return self._by_key.get(key)


class LoopbackDiscord:
    """Benchmarks pass `check=False` to skip Discord's limits, and `retain=False` to forget old traffic."""

    def __init__(self, *, check=True, retain=True):
        history_length = None if retain else RECENT
        self.url = None
        self.token = "loopback-token"
        self.deadline = 3.0
        self.token_lifetime = 15 * 60.0
        self.check = check
        self.faults = []  # Payloads that Discord would refuse, and requests to unknown routes.
        self.requests = Counter()  # By route kind.
        self.arrivals = deque(maxlen=history_length)  # Each request's kind and time.
        self.application = Application(check)
        self.gateway = Gateway(self, history_length)
        self.world = World(self.gateway.announce)
        self.mishaps = Mishaps()
        self.interactions = Registry(history_length)
        self.messages = Registry(history_length)
        self.messages_by_nonce = Registry(history_length)
        self.attachments = Registry(history_length)

    async def __aenter__(self):
        _allow_open_files(MOST_CONNECTIONS)
        app = web.Application(client_max_size=100 * MIB)
        app.router.add_get("/gateway", self.gateway.serve)
        rest.add_routes(app, self)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=MOST_CONNECTIONS).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *exception):
        self.gateway.close()
        await self._runner.cleanup()

    def slash(self, name, user, channel, /, **options):
        """Build a command such as "ap spend". Like the other builders, this sends nothing."""
        data = command_data(self.application, name, user, channel, options)
        return Interaction(self, COMMAND, user, channel, data)

    def autocomplete(self, name, user, channel, focused, /, **options):
        """Build a request for suggestions. What is typed so far is `options[focused]`, or nothing."""
        data = command_data(self.application, name, user, channel, {focused: ""} | options, focused)
        return Interaction(self, AUTOCOMPLETE, user, channel, data)

    def press(self, message, label, user):
        """Build a press of a button on a message, or on a `snapshot()` of it."""
        return self._use(message, user, {"component_type": BUTTON, "custom_id": message.custom_id(label)})

    def pick(self, message, prompt, label, user):
        """Build a choice, in the menu with that prompt, of the first option that begins with `label`."""
        menu = message.menus[prompt]
        values = [option["value"] for option in menu["options"] if option["label"].startswith(label)]
        if not values:
            raise ValueError(f"the menu {prompt!r} does not offer {label!r}")
        data = {"component_type": MENU, "custom_id": menu["custom_id"], "values": values[:1]}
        return self._use(message, user, data)

    def submit(self, opener, *answers):
        """Build the submission of the form that the interaction `opener` was answered with."""
        data = form_data(opener.form, answers)
        return Interaction(self, SUBMIT, opener.user, opener.channel, data, opener.pressed)

    def attachment(self, name, data):
        """A file for an attachment option, which the bot can download."""
        attachment = Attachment(self.url, name, data)
        self.attachments.add(attachment.id, attachment)
        return attachment

    def send(self, *interactions):
        """Deliver the interactions at once, in one write to each shard, and return them."""
        now = time.perf_counter()
        for interaction in interactions:
            self.interactions.add(interaction.token, interaction)
        self.gateway.dispatch([interaction.stamp(now) for interaction in interactions])
        return interactions

    def _use(self, message, user, data):
        if message.deleted or (message.ephemeral and message.only_for.id != user.id):
            raise ValueError(f"{user.name} cannot see {message!r}")
        return Interaction(self, PRESS, user, message.channel, data, message)


async def eventually(condition, timeout=PATIENCE):
    """Wait for what no interaction announces, such as the edit of a board, and return the true value."""
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


def _allow_open_files(count):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, hard) if hard >= 0 else count, hard))
