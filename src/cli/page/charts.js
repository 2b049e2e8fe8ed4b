// Draws the results of many games. Every figure is computed already.

const MOST_TICKS = 10;
const TICK_CHARACTERS = 56;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

function drawWins([name, share, [low, high]]) {
  const bar = styled(element("div", "share"), { width: `${100 * share}%` });
  const interval = styled(element("div", "interval"), { left: `${100 * low}%`, width: `${100 * (high - low)}%` });
  const figures = element("div", "", percent(share), element("span", "faint", ` ${percent(low)} to ${percent(high)}`));
  return [element("div", "", name), element("div", "track", bar, interval), figures];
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

const hasValues = (chart) => chart.total > 0;
const scores = data.scores.filter(hasValues);
const play = hasValues(data.choices) ? [data.moves, data.choices] : [];
byId("summary").textContent =
  `${counted(data.games, "game")}${data.complete ? "" : " (stopped early)"}: ` +
  `${data.stuck.toLocaleString("en")} stuck, ${data.unfinished.toLocaleString("en")} unfinished. Intervals are 95%.`;
addSection("Wins", "wins", data.wins.flatMap(drawWins));
addSection("Scores", "charts", scores.map((chart) => drawChart(chart, levelsFor(scores))));
addSection("Play", "charts", play.map((chart) => drawChart(chart, levelsFor([chart]))));
