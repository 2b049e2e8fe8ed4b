// The controls of a run's page, and what it says about each step.

const PLAY_MILLISECONDS = 500;
const LEAST_ZOOM = 65;
const replay = new Replay(data.frames);
let playing = null;
let zoom = 100;

const textOf = (line) => data.lines[line][1];

function drawLine(line) {
  const [kind, text, details = []] = data.lines[line];
  return element("li", kind, text, ...details.map((detail) => element("div", "faint", detail)));
}

function drawValues(names, start, heading) {
  const pairs = names.map((name, index) => [name, textOf(replay.list(VALUES).at(start + index))]);
  const drawn = pairs
    .filter(([, value]) => value !== "missing")
    .map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value)));
  return drawn.length > 0 ? [element("div", "faint", heading), element("dl", "", ...drawn)] : [];
}

function inspect(item) {
  const face = faceOf(item);
  if (!face) return byId("inspected").replaceChildren();
  const id = face.id !== face.label && face.id ? element("span", "faint", ` ${face.id}`) : null;
  const texts = [face.content === "{}" ? null : face.content, "plan" in face ? textOf(face.plan) : null];
  byId("inspected").replaceChildren(
    element("h2", "", face.label, id),
    ...texts.filter(Boolean).map((text) => element("pre", "", text)),
  );
}

function draw() {
  const { frame, position, last } = replay;
  byId("slider").value = position;
  byId("position").value = `${position} / ${last}`;
  byId("first").disabled = byId("back").disabled = position === 0;
  byId("last").disabled = byId("forward").disabled = position === last;

  byId("house").replaceChildren(...drawHouse(replay));
  byId("bands").replaceChildren(...data.bands.map((band) => drawBand(replay, band)));
  if (data.undrawn > 0) byId("bands").append(element("p", "", `${counted(data.undrawn, "pile")} not drawn`));

  const card = frame.card;
  const start = frame.step === 0 ? "The opening" : `After step ${frame.step}`;
  const step = frame.step < 0 ? `Step ${-frame.step} undone` : `Step ${frame.step}`;
  byId("step").textContent = position === 0 ? start : `${step}: ${faceOf(card).label}`;
  const quiet = position > 0 && !frame.lines;
  byId("lines").replaceChildren(...(frame.lines ?? []).map(drawLine));
  if (quiet) byId("lines").append(element("li", "more", "plan" in faceOf(card) ? "Nothing to show." : "No plan."));
  const ending = position === last ? data.ending.filter((line) => !frame.lines?.includes(line)) : [];
  byId("ending").replaceChildren(...(ending.length > 0 ? [element("ul", "", ...ending.map(drawLine))] : []));
  byId("values").replaceChildren(
    ...drawValues(data.scores, 0, "scores"),
    ...drawValues(data.variables, data.scores.length, "variables"),
  );
  inspect(card);
}

// Shrinks the piles until they fit the window. They do not grow back, or stepping would make them jitter.
function fit() {
  const main = document.querySelector("main");
  while (main.scrollHeight > main.clientHeight && zoom > LEAST_ZOOM) setZoom(zoom - 5);
}

function setZoom(percentage) {
  zoom = percentage;
  byId("bands").style.setProperty("--zoom", zoom / 100);
}

function show(position) {
  replay.seek(position);
  draw();
  fit();
}

function pause() {
  clearInterval(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function go(position) {
  pause();
  show(position);
}

function playOrPause() {
  if (playing !== null) return pause();
  if (replay.position === replay.last) show(0);
  byId("play").textContent = "Pause";
  playing = setInterval(() => (replay.position + 1 < replay.last ? show : go)(replay.position + 1), PLAY_MILLISECONDS);
}

const by = (steps) => () => go(replay.position + steps);
const keys = new Map([
  ["ArrowLeft", by(-1)],
  ["ArrowRight", by(1)],
  ["PageUp", by(-10)],
  ["PageDown", by(10)],
  ["Home", by(-Infinity)],
  ["End", by(Infinity)],
  ["p", playOrPause],
  ["P", playOrPause],
]);
const buttons = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End", play: "p" };
for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener("click", keys.get(key));
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !keys.has(event.key)) return;
  event.preventDefault();
  keys.get(event.key)();
});
byId("slider").addEventListener("input", (event) => go(event.target.valueAsNumber));
document.querySelector("main").addEventListener("click", (event) => {
  const card = event.target.closest("[data-item]");
  if (!card) return;
  inspect(Number(card.dataset.item));
  byId("inspected").scrollIntoView({ block: "nearest" });
});
window.addEventListener("resize", () => {
  setZoom(100);
  fit();
});
const followAddress = () => go(Number.parseInt(location.hash.slice(1), 10) || 0);
window.addEventListener("hashchange", followAddress);

byId("description").textContent = [data.description, data.viewer && `As ${data.viewer} sees it.`].filter(Boolean).join(" ");
byId("slider").max = replay.last;
byId("position").style.minWidth = `${2 * String(replay.last).length + 2}ch`;
// In a game the house's cards are only phases, so they leave the room to the piles.
replay.seek(0);
const isPhase = (face) => face?.content === "{}";
const hasOnlyPhases = replay.list(HOUSE).before.every((item) => isPhase(faceOf(item)));
byId("house").classList.toggle("short", data.bands.length > 0 && hasOnlyPhases);
const wordy = data.cards.filter((face) => !isPhase(face) && isLong(partsOf(face.label).words ?? ""));
document.querySelector("main").classList.toggle("wordy", 5 * wordy.length > data.cards.length);
followAddress();
