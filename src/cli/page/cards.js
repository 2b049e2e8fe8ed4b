// Draws cards, piles and the house. The numbers of lists and items are those of the recording.

const [HOUSE, VALUES] = [0, 1];
const [HIDDEN, OPEN, CLOSE, FIRST_CARD] = [0, 1, 2, 4];
const MOST_FANNED = 60;
const HOUSE_WINDOW = 40;

const faceOf = (item) => data.cards[(item - FIRST_CARD) >> 2];
const isLong = (words) => /[^\s-]{7}|.{22}/u.test(words);

// A label as the parts of a card: what its corner shows, then a large sign or some words.
function partsOf(label) {
  const suited = /^([\p{L}\p{N}]{1,2}) ?(\p{So})$/u.exec(label);
  if (suited) return { corner: suited.slice(1), pip: suited[2] };
  if (/^\p{So}$/u.test(label)) return { pip: label };
  if ([...label].length <= 2) return { corner: [label], pip: label };
  const numbered = /^(\d{1,2}|[AJQK])(?: of |[- ])(.+)$/u.exec(label);
  return numbered ? { corner: [numbered[1]], words: numbered[2] } : { words: label };
}

function drawCard(item) {
  if (item === HIDDEN) return element("div", "card back");
  const face = faceOf(item);
  const { corner, pip, words } = (face.parts ??= partsOf(face.label));
  const card = element(
    "button",
    "card",
    corner && element("span", "corner", ...corner.map((part) => element("span", "", part))),
    pip && element("span", /\p{So}/u.test(pip) ? "pip" : "pip letters", pip),
    words && element("span", isLong(words) ? "words long" : "words", words),
  );
  const [faceDown, remembered] = [item % 4 === 1, item % 4 === 2];
  card.classList.toggle("remembered", remembered);
  card.classList.toggle("back", faceDown);
  card.classList.toggle("planned", "plan" in face && !faceDown);
  if (face.colour && !faceDown) card.dataset.colour = face.colour;
  card.title = remembered ? `${face.label} (remembered)` : face.label;
  card.dataset.item = item;
  return card;
}

function drawPile(replay, pile) {
  if (!pile) return element("div", "gap");
  const list = replay.list(pile.list);
  const start = Math.max(0, list.length - (pile.spread === "none" ? 1 : MOST_FANNED));
  const cards = element("div", start > 0 ? "cards deep" : "cards");
  if (start > 0 && pile.spread !== "none") cards.append(element("span", "cut", `${start} more …`));
  for (let index = start; index < list.length; index++) {
    const card = drawCard(list.at(index));
    card.classList.toggle("changed", replay.isNew(pile.list, index));
    cards.append(card);
  }
  // A narrow pile has no room for a long name, so its index shows only in its empty space.
  const indexed = pile.spread !== "right" && pile.name.length > 13 && /^(.+)\[(.+)\]$/.exec(pile.name);
  const [, name, index] = indexed || [null, pile.name, null];
  if (list.length === 0) cards.append(element("div", "space", index));
  // Cards overlap only if each can be told from its corner.
  cards.classList.toggle("overlapped", !cards.querySelector(".words"));
  const count = list.length > 1 ? element("span", "count", String(list.length)) : null;
  const drawn = element("div", `pile ${pile.spread}`, element("div", "name", name, count), cards);
  drawn.title = pile.name;
  return drawn;
}

function drawBand(replay, { row, grid }) {
  if (row) return element("div", "row", ...row.map((pile) => drawPile(replay, pile)));
  const drawn = element("div", "grid", ...grid.flat().map((pile) => drawPile(replay, pile)));
  drawn.style.gridTemplateColumns = `repeat(${grid[0].length}, auto)`;
  return element("div", "", drawn);
}

// The part of the house near the current card, each trick inside its brackets.
function drawHouse(replay) {
  const [house, at] = [replay.list(HOUSE), replay.frame.at];
  // The window moves half its length at a time, so that the cards mostly stay where they are.
  const half = HOUSE_WINDOW / 2;
  const start = house.length <= HOUSE_WINDOW ? 0 : Math.max(0, Math.floor((at - half / 2) / half) * half);
  const end = Math.min(house.length, start + HOUSE_WINDOW);
  const open = [start > 0 ? [element("span", "cut", "…")] : []];
  const close = (className) => {
    const trick = element("div", className, ...open.pop());
    if (open.length === 0) open.push([]);
    open.at(-1).push(trick);
  };
  for (let index = start; index < end; index++) {
    const item = house.at(index);
    if (item === OPEN) open.push([]);
    else if (item === CLOSE) close(open.length > 1 ? "trick" : "trick unopened");
    else {
      const card = drawCard(item);
      card.classList.toggle("current", index === at);
      open.at(-1).push(card);
    }
  }
  if (end < house.length) open.at(-1).push(element("span", "cut", "…"));
  while (open.length > 1) close("trick unclosed");
  if (at === house.length) open[0].push(element("span", "end current", "end"));
  return open[0];
}

