// The list of moves, with their review, and the arrows that step through them.

/** @import { Game, Mistake, Player } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Review } from "./review.js" */
/** @import { Spot } from "./spot.js" */
import { Refusal } from "./api.js";
import { moverAt } from "./board.js";
import { byId, element, enable, fill, icon } from "./dom.js";
import { currentStep, lastStep } from "./spot.js";
import { counted, describeMistake, describeMove } from "./words.js";

/** As in the notation of chess. */
const SIGNS = { blunder: "??", slower: "?" };

/** @type {Spot | undefined} The one for which the list was last scrolled. */
let scrolled;

/** @param {Explorer} explorer */
export function drawMoves({ spot, answers: { review } }) {
  // The old list stays for the moment that a check takes.
  if (spot.isUnread && byId("order").dataset.game === spot.game.name) return;
  byId("order").dataset.game = spot.game.name;
  const [step, last] = [currentStep(spot), lastStep(spot)];
  for (const id of ["start", "back"]) enable(id, step > 0);
  for (const id of ["forward", "end"]) enable(id, step < last);
  byId("order").hidden = !spot.moves;
  byId("order-title").textContent = spot.supposed ? "One possible order" : "Moves to here";

  const mistakes = new Map(review.mistakes.map((mistake) => [mistake.number, mistake]));
  const items = Array.from({ length: last }, (_, before) => item(spot, before + 1, mistakes.get(before + 1)));
  const list = byId("moves");
  fill(list, items.length > 0 ? items : [element("li", { class: "note" }, "No moves yet.")]);
  fill(byId("tally"), [new Text(tally(review))]);
  const mistake = mistakes.get(step);
  fill(byId("remark"), mistake ? [new Text(`Move ${step} ${remark(spot.game, mistake)}.`)] : []);

  if (spot === scrolled) return;
  scrolled = spot;
  // Unlike scrollIntoView, this leaves the page where it is.
  const { offsetTop, offsetHeight } = /** @type {HTMLElement} */ (list.children[Math.max(step - 1, 0)]);
  list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
}

/**
 * @param {Spot} spot
 * @param {number} number
 * @param {Mistake} [mistake]
 */
function item(spot, number, mistake) {
  const { game, first, moves, guessed } = spot;
  const [cell, mover, step] = [moves?.at(number - 1), moverAt(first, number - 1), currentStep(spot)];
  const name = cell ? describeMove(game, cell) : "illegal";
  const isGuess = guessed?.includes(number);
  const notes = [name, isGuess && "a guess", mistake && remark(game, mistake)].filter(Boolean);
  const attributes = {
    // The four arrows do this job for the keyboard, in fewer stops.
    tabindex: "-1",
    "data-step": `${number}`,
    "data-grade": mistake?.grade ?? "",
    "aria-label": `Move ${number}: ${cell ? `${mover.toUpperCase()}, ` : ""}${notes.join(", ")}`,
    "aria-current": number === step ? "step" : "false",
    class: !cell ? "illegal" : number <= step ? "played" : "ahead",
  };
  const span = (/** @type {string} */ kind, /** @type {string} */ text) => element("span", { class: kind }, text);
  const parts = [span("ordinal", `${number}`), icon(cell ? mover : "no"), span("name", name.replace("column", "col"))];
  if (isGuess) parts.push(span("guess", "guess"));
  if (mistake) {
    const better = mistake.better.map((cell) => describeMove(game, cell).replace("column ", ""));
    parts.push(span("sign", SIGNS[mistake.grade]), span("better", `better ${better.join(", ")}`));
  }
  return element("li", {}, element("button", attributes, ...parts));
}

/**
 * @param {Game} game
 * @param {Mistake} mistake
 */
function remark(game, mistake) {
  const better = new Intl.ListFormat("en", { type: "disjunction" }).format(mistake.better.map((cell) => describeMove(game, cell)));
  return `${describeMistake(mistake)}. Better was ${better}`;
}

/** @param {Review} review */
function tally({ key, answer, mistakes }) {
  if (!answer || answer instanceof Refusal) return key && !answer ? "Reviewing…" : "";
  const { ungraded } = answer;
  const blunders = (/** @type {Player} */ side) => mistakes.filter(({ player, grade }) => player === side && grade === "blunder").length;
  const found = blunders("x") + blunders("o") > 0 ? `Blunders: X ${blunders("x")}, O ${blunders("o")}` : ungraded ? "" : "No blunders";
  return [found, ungraded && `${counted(ungraded, "move")} too deep to grade`].filter(Boolean).join(" · ");
}
