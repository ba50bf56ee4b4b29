import gettext
import pickle

from bathyscope.core.messages import Language, joined, message, plural
from bathyscope.errors import ImageryError


class Shouting(gettext.NullTranslations):
    def gettext(self, text):
        return text.upper().replace("--GSD", "--gsd")

    def ngettext(self, one, several, count):
        return (one if count == 1 else several).upper()


SHOUTING = Language(Shouting(), {"--gsd": "Pixel size"})


def test_only_the_template_is_translated():
    path = "no data {0} --gsd.tif"
    text = message(t"{path} has no data. Pass --gsd.")
    assert text == "no data {0} --gsd.tif has no data. Pass --gsd."
    assert SHOUTING.show(text) == "no data {0} --gsd.tif HAS NO DATA. PASS Pixel size."


def test_messages_inside_others_keep_their_templates():
    count, cause = 1200, ImageryError(t"it is empty")
    text = joined([plural(count, t"{count:,} file", t"{count:,} files"), None, t"failed: {cause}"])
    assert SHOUTING.show(pickle.loads(pickle.dumps(text))) == "1,200 FILES FAILED: IT IS EMPTY"


def test_a_result_is_translated_at_every_depth():
    result = {"path": "a.tif", "models": [{"finds": message(t"Wrecks"), "gsd_m": 0.1}]}
    assert SHOUTING.show_all(result) == {"path": "a.tif", "models": [{"finds": "WRECKS", "gsd_m": 0.1}]}
