"""Where a mark should be on the screen, worked out without the library's drawing code."""

import re

import numpy as np

# The axes' rectangle as matplotlib drew it, and each layer's own matrix to the screen.
MEASURE = """figure => [
  ...figure.querySelectorAll("path.explorer-layer:not(.explorer-beyond)")].map(path => {
  const { left, top, width, height } =
    path.closest("svg").querySelector(".axes-frame").getBoundingClientRect();
  const { a, d, e, f } = path.getScreenCTM();
  const size = [width, height];
  return { d: path.getAttribute("d"), scale: [a, d], shift: [e - left, f - top], size };
})"""

# Each image as the browser decodes it, and how far its edges are from those of the axes.
PIXELS = """figure => Promise.all([...figure.querySelectorAll("image.explorer-layer")].map(
  async layer => {
    const image = Object.assign(new Image(), { src: layer.getAttribute("href") });
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const greys = context.getImageData(0, 0, width, height).data.filter((_, i) => i % 4 < 3);
    const own = layer.getBoundingClientRect();
    const axes = layer.closest("svg").querySelector(".axes-frame").getBoundingClientRect();
    const gaps = ["left", "top", "right", "bottom"].map(side => Math.abs(own[side] - axes[side]));
    return { greys: greys.join(" "), shape: [height, width, 3], gap: Math.max(...gaps) };
  }))"""


def check_image(mark, measured):
    """It fills the axes, and each pixel has the nearest of the 256 greys."""
    (pixels,), black, white = mark["data"], mark["options"]["black"], mark["options"]["white"]
    drawn = np.array(measured["greys"].split(), float).reshape(measured["shape"])
    assert measured["gap"] < 1 and drawn.shape[:2] == pixels.shape[:2], mark["name"]
    expected = 255 * np.clip((np.atleast_3d(pixels) - black) / (white - black), 0, 1)
    assert np.abs(drawn - expected).max() < 0.501, mark["name"]


def drawn_pieces(measured):
    """The path's pieces, each an array of vertices in pixels from the axes' top left corner."""
    pieces = []
    for piece in measured["d"].split("M")[1:]:
        numbers = [int(text) for text in re.findall(r"-?\d+", piece.removesuffix("h0"))]
        vertices = np.reshape(numbers, (-1, 2)).cumsum(axis=0)
        vertices = np.vstack([vertices, vertices[:1]]) if piece.endswith("z") else vertices
        pieces.append(vertices * measured["scale"] + measured["shift"])
    return pieces


def fraction(axis, values):
    """0 at an axis' first limit and 1 at its second. NaN where a value is not finite."""
    values = np.where(np.isfinite(values), np.clip(values, -1e100, 1e100), np.nan)
    scale = {"linear": lambda v: v, "log": lambda v: np.log(np.maximum(v, 1e-320))}.get(
        axis["scale"], lambda v: np.interp(v, *axis["table"])
    )
    low, high = scale(axis["limits"])
    return (scale(values) - low) / (high - low)


def expected_lines(mark, size):
    """Polylines, in pixels, that the mark must follow wherever they are in view."""
    kind, options, data, (across, up) = (mark[key] for key in ("kind", "options", "data", "axes"))

    def line(x, y):
        x, y = np.broadcast_arrays(*(np.ravel(np.asarray(v, dtype=float)) for v in (x, y)))
        return np.column_stack([fraction(across, x), 1 - fraction(up, y)]) * size

    if kind == "curve":
        return [line(*data)]
    if kind == "points":
        return list(line(*data)[:, None])
    if kind == "band":
        x, low, high = np.broadcast_arrays(*data)
        ends = [line(x[i], [low[i], high[i]]) for i in range(len(x))]
        return [line(x, low), line(x, high), *ends[:1], *ends[-1:]]
    if kind == "bars":
        half = options["width"] / 2
        bars = zip(*np.broadcast_arrays(*map(np.atleast_1d, data)), strict=True)
        return [line([x - half, x - half, x + half, x + half], [0, h, h, 0]) for x, h in bars if h]
    upright = options["axis"] == 0
    return [line(v, up["limits"]) if upright else line(across["limits"], v) for v in np.ravel(data)]


def _segments(lines):
    pairs = [np.stack([v[:-1], v[1:]] if len(v) > 1 else [v, v], axis=1) for v in lines if len(v)]
    pairs = np.concatenate(pairs) if pairs else np.empty((0, 2, 2))
    return pairs[np.isfinite(pairs).all(axis=(1, 2))]


def largest_gap(lines, others, size):
    """The furthest that a visible vertex or midpoint of `lines` lies from `others`."""
    own, other = _segments(lines), _segments(others)
    probes = np.concatenate([own[:, 0], own[:, 1], own.mean(axis=1)])
    probes = probes[((probes > 1) & (probes < np.subtract(size, 1))).all(axis=1)]
    if not len(probes) or not len(other):
        return np.inf if len(probes) else 0.0
    probes = probes[:: len(probes) // 300 + 1]
    # Measured from the nearer end, since the other may be 1e100 pixels away.
    flip = np.abs(other[:, 0]).sum(axis=1) > np.abs(other[:, 1]).sum(axis=1)
    other = np.where(flip[:, None, None], other[:, ::-1], other)
    x, y = (probes[:, None, axis] - other[:, 0, axis] for axis in (0, 1))
    dx, dy = (other[:, 1] - other[:, 0]).T
    along = np.clip((x * dx + y * dy) / np.maximum(dx**2 + dy**2, 1e-30), 0, 1)
    return np.sqrt(((x - along * dx) ** 2 + (y - along * dy) ** 2).min(axis=1).max())
