"""A program that was compiled against any listing in abi/ works with today's library."""

import os
import subprocess
import unittest
from pathlib import Path

import abi

HERE = Path(__file__).resolve().parent
NOW = abi.listing(HERE.parents[1])


def edited(old, new):
    assert old in NOW
    return ["version 999"] + [each for line in NOW[1:] for each in (new if line == old else [line])]


class Abi(unittest.TestCase):
    def test_every_listing_still_holds(self):
        listings = list(HERE.glob("abi/version-*.txt"))
        self.assertTrue(listings)
        for listing in listings:
            self.assertEqual(abi.breaks(listing.read_text().splitlines(), NOW), [], listing)

    def test_breaks_are_found(self):
        size, field = "struct ladder_quota 16", "field ladder_quota amount 8 uint32_t"
        self.assertEqual(
            abi.breaks(
                NOW, edited(size, ["struct ladder_quota 24", "field ladder_quota more 16 bool"])
            ),
            [],
        )
        for changed, why in [
            (edited(field, []), "gone or changed"),
            (edited(field, ["field ladder_quota amount 8 int32_t"]), "gone or changed"),
            (edited(field, [field, "field ladder_quota more 13 bool"]), "added within"),
            (edited("struct ladder_score 64", ["struct ladder_score 72"]), "gone or changed"),
            (edited("constant LADDER_BUSY 5", ["constant LADDER_BUSY 6"]), "gone or changed"),
            ([*NOW, "constant LADDER_MORE 13"], "LADDER_ABI_VERSION is the same"),
        ]:
            self.assertIn(why, abi.breaks(NOW, changed)[0])

    def test_the_library_exports_its_calls_and_nothing_else(self):
        command = [
            "nm",
            "--dynamic",
            "--defined-only",
            "--format=just-symbols",
            os.environ["LIBRARY"],
        ]
        exported = subprocess.check_output(command, text=True).split()
        self.assertCountEqual(
            exported, [line.split()[1] for line in NOW if line.startswith("call")]
        )


if __name__ == "__main__":
    unittest.main()
