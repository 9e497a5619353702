// The figures of the whole game, and the chart of its positions.

/** @import { Split, Stats } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
import { Refusal } from "./api.js";
import { countMarks } from "./board.js";
import { byId, element } from "./dom.js";
import { capitalised, describeOutcome, thousands } from "./words.js";

/** From the bottom of a bar to its top. */
const PARTS = /** @type {const} */ (["x", "draw", "o"]);
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });

/** @param {Split} split */
const total = ({ x, o, draw }) => x + o + draw;

/** @type {unknown[]} What the figures were last drawn from. */
let drawn = [];

/** @param {Explorer} explorer */
export function drawStats({ answers, spot, settings, verdict }) {
  const stats = answers.stats.answer;
  const sources = [stats, spot.first, settings.scale];
  if (sources.some((source, place) => source !== drawn[place])) {
    drawn = sources;
    const known = stats instanceof Refusal ? undefined : stats && (spot.first === "x" ? stats : withOFirst(stats));
    byId("stats-note").replaceChildren(...note(stats));
    byId("figures").replaceChildren(...(known ? figures(known) : []));
    byId("by-ply").hidden = !known;
    if (known) drawChart(known, settings.scale === "share");
  }
  const ply = verdict?.valid === false ? undefined : countMarks(spot.board);
  [...byId("bars").children].forEach((column, place) => column.classList.toggle("here", place === ply));
}

/**
 * The table counts the games that X starts. The others are those with the colours swapped.
 * @param {Stats} stats
 * @returns {Stats}
 */
function withOFirst(stats) {
  const value = /** @type {const} */ ({ "x-wins": "o-wins", "o-wins": "x-wins", draw: "draw" })[stats.value];
  return { ...stats, value, values_by_ply: stats.values_by_ply.map(({ x, o, draw }) => ({ x: o, o: x, draw })) };
}

/** @param {Stats | Refusal | undefined} stats */
function note(stats) {
  if (stats instanceof Refusal) return stats.isBadRequest ? withCode(stats.message) : [];
  if (!stats) return ["Counting…"];
  if (stats.kept_plies === undefined) return [];
  return [`The table and the chart have the results of the first ${stats.kept_plies} moves. A search solves the rest.`];
}

/** @param {string} message With any command in backticks. */
function withCode(message) {
  return `${capitalised(message)}.`.split("`").map((text, place) => (place % 2 ? element("code", {}, text) : text));
}

/** @param {Stats} stats */
function figures({ positions, up_to_symmetry, finished, games, value, plies }) {
  /** @type {[string, string | number | null][]} */
  const rows = [
    ["Reachable positions", positions],
    ["Up to symmetry", up_to_symmetry],
    ["Final positions", total(finished)],
    ["Possible games", games && total(games)],
    ["With perfect play", describeOutcome({ value, plies: plies ?? null })],
  ];
  return rows.flatMap(([name, figure]) => {
    const text = typeof figure === "number" ? thousands(figure) : figure;
    return text ? [element("div", {}, element("dt", {}, name), element("dd", {}, text))] : [];
  });
}

/**
 * @param {Stats} stats
 * @param {boolean} isShare Whether each ply is shown as a whole of its own.
 */
function drawChart({ by_ply, values_by_ply }, isShare) {
  const totals = values_by_ply.map(total);
  const most = Math.max(...totals);
  const half = roundedUp(most / 2);
  const ticks = isShare ? [1, 0.5, 0].map(percent.format) : [2 * half, half, 0].map(compact.format);
  /** @param {Split} split */
  const amounts = (split) =>
    PARTS.map((part) => (isShare ? percent.format(split[part] / (total(split) || 1)) : thousands(split[part])));

  const columns = values_by_ply.map((split, ply) => {
    const [x, draw, o] = amounts(split);
    const count = element("span", { class: "count" }, isShare ? "" : compact.format(total(split)));
    const bar = stack(split, isShare ? 1 : total(split) / (2 * half));
    const title = `X wins ${x} · Draw ${draw} · O wins ${o}`;
    return element("div", { title }, count, bar, element("span", { class: "ply" }, `${ply}`));
  });
  byId("bars").replaceChildren(...columns);
  byId("axis").replaceChildren(...ticks.map((tick) => element("span", {}, tick)));
  byId("chart").ariaLabel =
    `Bar chart of the positions after 0 to ${totals.length - 1} moves, split by result. The most, ` +
    `${thousands(most)}, come after ${totals.indexOf(most)} moves. A table of the figures follows.`;

  const rows = by_ply.map((count, ply) => {
    const parts = ply < values_by_ply.length ? amounts(values_by_ply[ply]) : PARTS.map(() => "–");
    const cells = [thousands(count), ...parts].map((text) => element("td", {}, text));
    return element("tr", {}, element("th", { scope: "row" }, `${ply}`), ...cells);
  });
  byId("plies").replaceChildren(...rows);
}

/**
 * The least whole number from `number` up that has one significant digit.
 * @param {number} number
 */
function roundedUp(number) {
  const unit = 10 ** (`${Math.ceil(number)}`.length - 1);
  return Math.ceil(number / unit) * unit;
}

/**
 * @param {Split} split
 * @param {number} height From 0 to 1.
 */
function stack(split, height) {
  const parts = PARTS.filter((part) => split[part] > 0).map((part) => {
    const piece = element("i", { "data-part": part });
    piece.style.flexGrow = `${(100 * split[part]) / total(split)}`;
    return piece;
  });
  const made = element("div", { class: "stack" }, ...parts);
  made.style.setProperty("--height", `${height}`);
  return made;
}
