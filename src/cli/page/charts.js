// Draws the results of many games. Every figure is computed already.

const MOST_TICKS = 10;
const TICK_CHARACTERS = 56;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

function track([share, [low, high]]) {
  const bar = styled(element("div", "share"), { width: `${100 * share}%` });
  const interval = styled(element("div", "interval"), { left: `${100 * low}%`, width: `${100 * (high - low)}%` });
  return element("div", "track", bar, interval);
}

function drawWins([name, share, [low, high]]) {
  const figures = element("div", "", percent(share), element("span", "faint", ` ${percent(low)} to ${percent(high)}`));
  return [element("div", "", name), track([share, [low, high]]), figures];
}

function drawCards({ option, cards }) {
  const points = (share) => (100 * share).toFixed(1);
  const rate = (share) => (share ? element("div", "rate", track(share), percent(share[0])) : element("div", ""));
  const effect = ([mean, margin]) =>
    element("div", Math.abs(mean) > margin ? "" : "faint", `${mean > 0 ? "+" : ""}${points(mean)} ± ${points(margin)}`);
  const row = (card) => [
    element("div", "", card.name),
    ...[card.chosen, card.with, card.without].map(rate),
    card.effect ? effect(card.effect) : element("div", ""),
  ];
  const headings = [option, "chosen", "wins with", "wins without", "effect"].map((word) => element("b", "", word));
  return [...headings, ...cards.flatMap(row)];
}

// One share against the values that were varied. Numbers lie as far apart as they are.
function drawSweep(points, key, index, title) {
  const isNumeric = points.every(({ value }) => Number.isFinite(Number(value)));
  const places = points.map(({ value }, place) => (isNumeric ? Number(value) : place));
  const [least, span] = [Math.min(...places), Math.max(...places) - Math.min(...places) || 1];
  const marks = points.flatMap((point, place) => {
    if (!point[key][index]) return [];
    const [, share, [low, high]] = point[key][index];
    const range = styled(element("div", "range"), { bottom: `${100 * low}%`, height: `${100 * (high - low)}%` });
    const dot = styled(element("div", "dot"), { bottom: `${100 * share}%` });
    const mark = element("div", "mark", range, dot, element("span", "tick", point.value));
    mark.title = `${point.value}: ${percent(share)}`;
    return [styled(mark, { left: `${5 + (90 * (places[place] - least)) / span}%` })];
  });
  const level = (at) => styled(element("div", "level", element("span", "", `${at}%`)), { bottom: `${at}%` });
  const plot = element("div", "plot", ...[0, 25, 50, 75, 100].map(level), ...marks);
  return element("figure", "", element("figcaption", "", title), plot);
}

// Round percentages from 0 to just past the tallest bar of these charts, which share them so that they compare.
function levelsFor(charts) {
  const tallest = Math.max(...charts.flatMap(({ bars, total }) => bars.map(([, count]) => (100 * count) / total)));
  const step = [1, 2, 5, 10, 20, 25].find((step) => 4 * step >= tallest);
  return Array.from({ length: Math.ceil(tallest / step) + 1 }, (_, index) => index * step);
}

function drawChart({ name, mean, margin, total, bars }, levels) {
  const height = (percentage) => `${(100 * percentage) / levels.at(-1)}%`;
  const longest = Math.max(...bars.map(([label]) => label.length));
  const every = Math.ceil(bars.length / Math.min(MOST_TICKS, Math.floor(TICK_CHARACTERS / (longest + 2)) || 1));
  const columns = bars.map(([label, count], index) => {
    const bar = styled(element("div", count > 0 ? "bar some" : "bar"), { height: height((100 * count) / total) });
    const column = element("div", "column", bar, index % every === 0 ? element("span", "tick", label) : null);
    column.title = `${label}: ${percent(count / total)}`;
    return column;
  });
  const level = (at) => styled(element("div", "level", element("span", "", `${at}%`)), { bottom: height(at) });
  const cells = ([label, count]) => [label, count.toLocaleString("en"), percent(count / total)];
  const rows = bars.map((bar) => element("tr", "", ...cells(bar).map((cell) => element("td", "", cell))));
  return element(
    "figure",
    "",
    element("figcaption", "", name, element("span", "faint", `mean ${mean.toFixed(2)} ± ${margin.toFixed(2)}`)),
    element("div", "plot", ...levels.map(level), ...columns),
    element("details", "", element("summary", "", "Figures"), element("table", "", ...rows)),
  );
}

function addSection(heading, className, children) {
  if (children.length > 0) byId("sections").append(element("h2", "", heading), element("div", className, ...children));
}

const drawAlike = (charts) => charts.map((chart) => drawChart(chart, levelsFor(charts)));

byId("summary").textContent = data.conditions;
addSection("Findings", "", data.findings.map((finding) => element("p", "", finding)));
if (data.sweep) {
  const { name, points } = data.sweep;
  for (const [key, heading] of [["chosen", "Choices"], ["bots", "Wins of each bot"], ["wins", "Wins of each seat"]]) {
    const names = points.map((point) => point[key]).reduce((most, next) => (next.length > most.length ? next : most));
    addSection(`${heading}, by ${name}`, "charts", names.map(([title], index) => drawSweep(points, key, index, title)));
  }
} else {
  addSection("Wins of each bot", "wins", data.bots.flatMap(drawWins));
  addSection("Wins of each seat", "wins", data.wins.flatMap(drawWins));
  addSection("Cards", "choices", data.options.flatMap(drawCards));
  addSection("Scores", "charts", drawAlike(data.scores));
  addSection("Measures", "charts", data.measures.flatMap(drawAlike));
  addSection("Play", "charts", data.play.flatMap(drawAlike));
}
