"""`trace` and `plot` for queries in space, and the page of `plot --html` in headless Chromium."""

import pathlib
import tempfile
import unittest
from xml.etree import ElementTree

from browser import MARKUP, needs_browser, seen_in_browser
from command import DROP, answers, lines, run

GROUND = {"half_space": {"normal": [0, 0, 2], "offset": 0}}
# It enters the ground at t = 0.25, and leaves it at t = 0.75.
THROW = {"position": [0, 0, 4], "velocity": [3, 0, -16], "acceleration": [0, 0, 32]}
DIP = {"a": GROUND, "b": {"box": [1, 1, 1]} | THROW}
SVG = "{http://www.w3.org/2000/svg}"

# Works the controls as a user would, and leaves what it saw in the page.
DRIVER = """<script>
const seen = {}, get = id => document.getElementById(id), pictures = new Set();
const look = () => pictures.add(get("view").toDataURL());
const pointAt = (type, clientX, shiftKey) =>
  get("view").dispatchEvent(new PointerEvent(type, {clientX, buttons: 1, shiftKey}));
const count = test => {
  const {data} = get("view").getContext("2d").getImageData(0, 0, get("view").width, get("view").height);
  let pixels = 0;
  for (let k = 0; k < data.length; k += 4) pixels += test(data[k], data[k + 1], data[k + 2]);
  return pixels;
};
const colours = () => [
  count((r, g, b) => b > r + 50), count((r, g, b) => r > b + 50 && g > b), count((r, g) => r > 0 && g == 0),
].map(pixels => pixels > 50);
look();
seen.opened = [get("clock").textContent, colours()];
seen.placed = placing(bodies[1], 0.6)([1, 1, 1]);
get("next").click(); look();
seen.stepped = get("event").textContent;
get("scrub").value = 0.5; get("scrub").dispatchEvent(new Event("input")); look();
seen.scrubbed = [get("clock").textContent, colours(), gapAt(time)];
get("translucent").click(); look();
pointAt("pointerdown", 0); pointAt("pointermove", 40); look();
pointAt("pointermove", 80, true); look();
get("view").dispatchEvent(new WheelEvent("wheel", {deltaY: 100})); look();
get("close-up").click(); look();
window.requestAnimationFrame = next => setTimeout(next, 500);
get("play").click();
setTimeout(() => {
  Object.assign(seen, {ended: get("clock").textContent, title: document.title, images: document.images.length,
                       pictures: pictures.size});
  document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
}, 3200);
</script>"""


class Trace(unittest.TestCase):
    def test_it_has_the_keys_of_the_plane_and_the_result_of_toi(self):
        flags = ("--method", "spectral")
        _, [flat] = answers(lines(DROP), *flags, command="trace")
        status, [trace] = answers(lines(DIP), *flags, command="trace")
        self.assertEqual((status, list(trace)), (0, list(flat)))
        self.assertEqual(list(trace["searches"][0]), list(flat["searches"][0]))
        self.assertEqual([trace["result"]], answers(lines(DIP), *flags)[1])

    def test_the_text_names_the_features(self):
        status, out, _ = run("trace", "-", "--events", text=lines(DIP))
        self.assertEqual(status, 0)
        self.assertIn("height, a's boundary of part 0 and b's vertex 0 of part 0", out)
        self.assertIn("exiting", out)


class Plot(unittest.TestCase):
    def test_the_picture_has_the_events_and_the_depth(self):
        status, out, _ = run("plot", "-", text=lines(DIP | {"id": "<b>&"}))
        texts = [text.text for text in ElementTree.fromstring(out).iter(SVG + "text")]
        self.assertEqual((status, texts[0]), (0, "<b>&"))
        self.assertIn("1.  t = 0.25:  entering, order 1, sign -1, face-face", texts)
        self.assertIn("2.  t = 0.75:  exiting, order 1, sign +1, face-face", texts)
        self.assertLessEqual({"-1", "3"}, set(texts))

    def test_any_shapes_at_any_scale_have_finite_pixels(self):
        point, rod = {"vertices": [[0, 0, 0]]}, {"vertices": [[0, 0, 0], [0, 0, 1]], "radius": 0.5}
        sheet = {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}
        for query in (
            {"a": point, "b": point},
            {"a": GROUND, "b": point | THROW, "window": [2, 2]},
            {"a": {"parts": [GROUND, sheet, rod]}, "b": point | THROW},
            {"a": {"box": [1e-90] * 3}, "b": point | {"position": [1e90, 0, 0]}},
        ):
            status, out, error = run("plot", "-", text=lines(query))
            self.assertEqual((status, error), (0, ""))
            self.assertNotRegex(out, "nan|inf")

    def test_a_page_goes_where_the_flags_say(self):
        status, page, _ = run("plot", "-", "--html", text=lines(DIP))
        self.assertEqual((status, page[:15]), (0, "<!DOCTYPE html>"))
        with tempfile.TemporaryDirectory() as folder:
            for name, flags in (("1", ["--html"]), ("2", ["--html", "-o"])):
                file = pathlib.Path(folder, name)
                self.assertEqual(run("plot", "-", *flags, file, text=lines(DIP)), (0, "", ""))
                self.assertEqual(file.read_text(), page)
            self.assertEqual(run("plot", "-", "--html", file, "-o", file)[0], 2)

    def test_a_refusal_names_its_line(self):
        for query, cause in (
            (DROP, "the query is in the plane"),
            ({"a": GROUND, "b": GROUND}, "both bodies"),
        ):
            status, out, error = run("plot", "-", "--html", text=lines(query))
            self.assertEqual((status, out), (1, ""))
            self.assertIn(f"line 1: {cause}", error)

    @needs_browser
    def test_the_page_turns_scrubs_plays_and_keeps_the_id_as_text(self):
        # These turn the box about the vertical, so they do not change the times.
        turning = {
            "orientation": [1, 0, 0, 1],
            "angular_velocity": [0, 0, 2.6179938779914944],
            "centre": [1, 0, 0],
        }
        query = DIP | {"id": MARKUP, "b": DIP["b"] | turning}
        seen = seen_in_browser(run("plot", "-", "--html", text=lines(query))[1], DRIVER)
        for got, wanted in zip(seen.pop("placed"), (1.8, -1, 1.16), strict=True):
            self.assertAlmostEqual(got, wanted)
        self.assertRegex(seen.pop("stepped"), "Event 2. +t = 0.75: +exiting")
        self.assertEqual(seen.pop("opened"), ["t = 0.25", [True, True, True]])
        self.assertEqual(seen.pop("scrubbed"), ["t = 0.5", [True, True, False], -1])
        self.assertEqual(seen, {"ended": "t = 1", "title": MARKUP, "images": 0, "pictures": 8})


if __name__ == "__main__":
    unittest.main()
