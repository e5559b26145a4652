// The whole lattice as a Hasse diagram: a dot for each theme, the broadest at the top.

const MOST_EDGES = 600; // With more, only the selected theme's are drawn.
const ROOM_FOR_A_LABEL = 84;

const themeById = once(() => {
  const themes = new Map(data.lattice.map((theme) => [String(theme.id), theme]));
  for (const theme of data.lattice) theme.below = [];
  for (const theme of data.lattice) {
    theme.above = theme.parents.map((id) => themes.get(String(id))).filter(Boolean);
    for (const parent of theme.above) parent.below.push(theme);
  }
  return themes;
});

const labelsOf = (list) => list.map((concept) => concepts.label[concept]);
const themeName = (theme) => labelsOf(theme.concepts).join(" + ") || "All relevant pages";
const conceptsBeyond = (theme, other) => theme.concepts.filter((c) => !other.concepts.includes(c));

/** Rows of themes, each placed near the mean of its parents (Sugiyama et al. 1981). */
const latticeRows = once(() => {
  const rows = [];
  for (const theme of data.lattice.toSorted((a, b) => a.concepts.length - b.concepts.length)) {
    theme.row = Math.max(-1, ...theme.above.map((parent) => parent.row ?? 0)) + 1;
    (rows[theme.row] ??= []).push(theme);
  }
  const mean = ({ above }) => ratio(above.reduce((sum, { x }) => sum + x, 0), above.length);
  for (const row of rows) {
    row.sort((a, b) => mean(a) - mean(b)).forEach((theme, i) => (theme.x = (i + 0.5) / row.length));
  }
  return rows;
});

/** The theme with all that lie above it, or below it. */
function lineOf(theme, direction) {
  const line = new Set([theme]);
  for (const member of line) for (const next of member[direction]) line.add(next);
  return line;
}

function hasseDiagram(selected, width, height) {
  const rows = latticeRows();
  const x = (theme) => 8 + theme.x * (width - 16);
  const y = (theme) => 30 + ratio(theme.row, rows.length - 1) * (height - 48);
  const [up, down] = [lineOf(selected, "above"), lineOf(selected, "below")];
  const edges = data.lattice.flatMap((theme) => theme.above.map((parent) => [parent, theme]));
  const lit = ([parent, child]) => up.has(child) || parent === selected;
  const path = (list) => list.map(([a, b]) => `M${x(a)} ${y(a)}L${x(b)} ${y(b)}`).join("");
  const most = Math.max(...data.lattice.map((theme) => theme.support));

  function dot(theme) {
    const room = width / rows[theme.row].length;
    const size = Math.max(Math.min(3 + 8 * Math.sqrt(ratio(theme.support, most)), room / 2.2), 1.5);
    const kind = theme === selected ? ".selected" : up.has(theme) || down.has(theme) ? ".kin" : "";
    // As is usual, a concept is written only at the broadest theme that has it.
    const own = theme.concepts.filter((c) => !theme.above.some((p) => p.concepts.includes(c)));
    const [name, letters] = [[...labelsOf(own).join(" + ")], Math.floor(room / 6.5)];
    const text = name.length > letters ? [...name.slice(0, letters - 1), "…"] : name;
    return svg(
      `a.dot${kind}`,
      { href: address("lattice", { theme: theme.id }), tabindex: -1 },
      svg("title", `${themeName(theme)}: ${counted(theme.support, "page")}`),
      svg("circle", { cx: x(theme), cy: y(theme), r: theme === selected ? Math.max(size, 7) : size }),
      room >= ROOM_FOR_A_LABEL && svg("text", { x: x(theme), y: y(theme) - size - 6 }, text.join("")),
    );
  }

  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, height, "aria-hidden": "true" },
    edges.length <= MOST_EDGES && svg("path.edges", { d: path(edges) }),
    svg("path.edges.lit", { d: path(edges.filter(lit)) }),
    data.lattice.filter((theme) => theme !== selected).map(dot),
    dot(selected),
  );
}

function latticeMap(selected) {
  const height = Math.min(latticeRows().length * 64, 400);
  const frame = h("div.hasse", { "--height": `${height}px` });
  new ResizeObserver(() => {
    if (frame.clientWidth) fill(frame, hasseDiagram(selected, frame.clientWidth, height));
  }).observe(frame);
  return frame;
}
