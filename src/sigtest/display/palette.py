"""How a verdict looks. Colour never stands alone: each verdict has a mark and a name as well."""

from typing import NamedTuple

# Blue and vermilion from Okabe and Ito's palette, which stay apart under colour blindness.
BLUE, VERMILION, GREY = "#0072B2", "#D55E00", "#666666"


class Look(NamedTuple):
    name: str
    mark: str
    marker: str
    colour: str
    tint: str  # for paper
    wash: str  # translucent, so that a light or a dark page shows through


LOOKS = {
    1: Look("WIN", "▲", "^", BLUE, "#C7E0EE", "rgba(0, 114, 178, 0.28)"),
    0: Look("TIE", "", "o", GREY, "#F0F0F0", "rgba(128, 128, 128, 0.10)"),
    -1: Look("LOSS", "▼", "v", VERMILION, "#F6DCC7", "rgba(213, 94, 0, 0.28)"),
}
