"""Cuts Noto Sans CJK Bold down to the characters of each catalogue that needs it."""

from pathlib import Path
from string import printable

import click
from fontTools import subset
from fontTools.ttLib import TTCollection

from bot.art.lettering import FONTS
from tools.catalogues import read


@click.command()
@click.argument("collection", type=click.Path(exists=True, path_type=Path))
def main(collection: Path) -> None:
    """COLLECTION is NotoSansCJK-Bold.ttc, as in Debian's fonts-noto-cjk."""
    for code, font in FONTS.items():
        faces = TTCollection(collection, lazy=True)
        face = next(face for face in faces if face["name"].getDebugName(1) == font.family)
        words = "".join("".join(message.string or "") for message in read(code) if message.id)
        cutter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"], hinting=False))
        cutter.populate(text=f"{printable}·×–{words}")
        cutter.subset(face)
        face.save(font.path)


if __name__ == "__main__":
    main()
