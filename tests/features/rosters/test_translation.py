"""Every word that a roster's import or export says reaches the reader in their own language."""

import datetime
import pickle
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

from babel.messages.extract import extract_from_file

from bot.chat.card import Attachment
from bot.features.dice import damage
from bot.features.rosters import cells, faults, grid, interpreting, omissions, reading
from bot.features.rosters import rules as rosters
from bot.features.rosters.cog import export_card, import_card
from mechanics import limits
from tests.features.rosters.saving import refusal, roster, workbook, zipped
from tests.pseudo import PSEUDO, missed

# These words are typed in the files below, or are an example that must be copied as it is.
TYPED = "name ap Ana Bo Dex Kenji Daring Roster count hidden HP XP id Titre Titel Max REF Aug zz d6"
LETTERS = " ".join(map(grid.letters, range(101)))
DAY = datetime.date(2026, 8, 12)
ODD = ["zz", "d6", "1/4", "20000", "1.200", "#123", "2024-01-05", "30 m"]
NOTED = [
    *(f"name;XP\nAna;{cell}" for cell in ODD),
    "Titre,id,#Dex,a+b,,count,Dex,HP\nAna,1,1,500,zz,2,16 (+3),6",
    "name,ap,count\nAna,8 of 12,3",
    '[{"name": "Ana", "Dex": {}}]',
]
REFUSED = [
    *(f"name,ap\nAna,{cell}" for cell in ("zz", "12-Aug", "1.000", "#REF!", "1,2", '"1', "1" * 200_000)),
    "name,Dex,Dex,hidden,Max AP,count,\nAna,1,1,zz,8/12,-1,1\nAna,3z\n,1",
    "name,count\n" + "".join(f"Ana {kind},200\n" for kind in range(12)),
    "name,count\n" + "z" * 49 + ",2\n" + "z" * 51,
    "name" + "".join(f",Dex {n}" for n in range(51)) + "\nAna" + ",1" * 51,
    "name" + ",Dex" * 100 + "\nAna" + ",1" * 100,
    "name" + "\nAna,Bo" * 5000,
    "|name|\n|-|\n\n|name|Dex|\n|-|-|",
    *("", "\1\0\0\0\1", "Ana,1", "Ana,Bo", "Titre,Titel\nAna,Bo"),
    *(b"\xd0\xcf\x11\xe0", b"\x89PNG", b"%PDF-", rb"{\rtf", b"<html>", b"name\n\x81\x8d\x90"),
    bytes(limits.UPLOAD_BYTES + 1),
    '[{"name": "Ana", "Dex": 1, "stats": {"Dex": 1}}, {"Dex": 1}' + ', {"name": "Ana"}' * 50 + "]",
    *('[{"name": []}]', '[{"zz": 1}]', '[{"zz": 1, "zz": 2}]', "[[]]", "{}", "[" * 100_000),
    *("[[", "[[1 2", '{"zz" 1', "[{1", '{"zz', r'{"\z', r'{"\uzzzz"', "{} 1"),
    workbook(One=[["name", "ap", "Dex"], [DAY, DAY, "=1+2"]]),
    workbook(Ana=[["name"]], Bo=[["name"]]),
    workbook(One=[]),
    workbook(One=[])[:-200],
    zipped({"zz": ""}),
    zipped({"zz": bytes(limits.UNPACKED_BYTES + 1)}),
]


def test_every_note_and_refusal_of_the_reader_is_translated():
    said = [note for content in NOTED for note in roster(content).notes]
    said += [refusal(content).message for content in REFUSED]
    asked = Mock(wraps=PSEUDO.translations)
    language = replace(PSEUDO, translations=asked)
    for message in pickle.loads(pickle.dumps(said)):  # They come from a worker.
        assert missed(language.render(message), TYPED, LETTERS) == [], str(message)
    unseen = reader_templates() - {template for call in asked.mock_calls for template in call.args}
    # Only Python 3.13 and later name a trailing comma.
    assert {template for template in unseen if "trailing comma" not in template} == set()


def reader_templates():
    paths = [Path(module.__file__) for module in (cells, faults, grid, interpreting, omissions, reading)]
    found = [message for path in paths for _line, message, *_rest in extract_from_file("python", path)]
    return {message if isinstance(message, str) else message[0] for message in found}


def test_the_cards_are_translated(fight):
    fight.gm(damage.by_hand, 17, "Ogre")
    fight.gm.create("Zoë", "Long Bow 1")
    sheet = roster("name,ap,Bow,Dex\nOgre,17,,zz\nKenji,12\nZoë,,2\nTroll,9".encode("cp1252"))
    cards = [import_card(fight.gm(rosters.take_in, sheet, True)) for _time in range(2)]
    cards += [export_card(Attachment("roster.csv", b""), count, ["Ogre", "Kenji"]) for count in (1, 2)]
    for card in cards:
        assert missed(card.to(PSEUDO).words, "Ogre Kenji Troll Long Bow Dex") == [], card.words
