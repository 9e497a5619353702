// What stands beside the board: the verdict, the rules, and the moves.

/** @import { Check } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
import { Refusal } from "./api.js";
import { cellName, moverAt } from "./board.js";
import { byId, element, enable, fill, icon } from "./dom.js";
import { ENDINGS, REASONS, capitalised, describeOutcome } from "./words.js";

/**
 * @param {Explorer} explorer
 * @param {boolean} showsResult
 */
export function drawVerdict(explorer, showsResult) {
  const { check } = explorer;
  const panel = byId("verdict");
  // The old words stay for the moment that a check takes, and fade if it takes longer.
  panel.ariaBusy = String(!check);
  if (!check) return;
  if (check instanceof Refusal) {
    fill(panel, [element("h2", {}, "No answer"), element("p", { class: "detail" }, check.message)]);
    fill(byId("rules"), []);
    return;
  }
  const badge = check.valid
    ? element("strong", { class: "badge good" }, icon("yes"), "Reachable")
    : element("strong", { class: "badge bad" }, icon("no"), "Not reachable");
  const source = element("span", { class: "note" }, check.source === "table" ? "by table lookup" : "by the rules");
  fill(panel, [
    element("p", { class: "bar" }, badge, source),
    element("h2", {}, headline(check)),
    element("p", { class: "detail" }, ...detail(explorer, check, showsResult)),
  ]);
  // A fault in how the board was written is in none of the rules.
  const findings = check.valid || explorer.spot.written ? [] : (check.explanation ?? []);
  fill(byId("rules"), findings.map(finding));
}

/** @param {Check} check */
function headline({ to_move, status, reason = "" }) {
  if (to_move) return `${to_move.toUpperCase()} to move`;
  return status ? ENDINGS[status] : (REASONS[reason] ?? reason);
}

/**
 * @param {Explorer} explorer
 * @param {Check} check
 * @param {boolean} showsResult
 * @returns {(Node | string)[]}
 */
function detail({ game, solution, isOpponentThinking }, check, showsResult) {
  if (!check.valid) return [`${capitalised(check.message ?? "")}.`];
  if (check.status === "draw") return ["The board is full, and nobody has a line."];
  if (!check.to_move) return [game.misere ? "The other player made a line, which loses." : "The line ends the game."];
  if (!game.can_solve) return ["Above 64 cells a board is checked, but not solved."];
  if (solution instanceof Refusal) {
    return [solution.isBadRequest ? "Too deep for the search. Play on: fuller boards are easier." : solution.message];
  }
  if (!showsResult) return [isOpponentThinking ? "The perfect player is thinking…" : "The result is hidden."];
  if (!solution) return [element("span", { class: "waiting" }, "Searching…")];
  return [element("b", { "data-value": solution.value }, describeOutcome(solution)), " with perfect play."];
}

/** @param {NonNullable<Check["explanation"]>[number]} finding */
function finding({ rule, holds, finds }) {
  const [name, words] = holds === null ? ["skip", "not tried"] : holds ? ["yes", "holds"] : ["no", "broken"];
  const title = element("b", {}, capitalised(rule.replace("-", " ")), element("span", { class: "unseen" }, ` ${words}`));
  return element("li", { class: name }, icon(name), title, element("span", {}, capitalised(finds)));
}

/** @param {Explorer} explorer */
export function drawMoves({ spot: { moves, first }, ply, check }) {
  if (!moves && !check) return;
  byId("order").hidden = !moves;
  if (!moves) return;
  for (const id of ["start", "back"]) enable(id, ply > 0);
  for (const id of ["forward", "end"]) enable(id, ply < moves.length);

  const items = moves.map((cell, before) => {
    const mover = moverAt(first, before);
    const attributes = {
      // The four buttons do this job for the keyboard, in fewer stops.
      tabindex: "-1",
      "data-ply": `${before + 1}`,
      "aria-label": `Move ${before + 1}: ${mover.toUpperCase()} on ${cellName(cell)}`,
      "aria-current": before + 1 === ply ? "step" : "false",
      class: before < ply ? "played" : "ahead",
    };
    return element("li", {}, element("button", attributes, icon(mover), cellName(cell)));
  });
  const list = byId("moves");
  fill(list, items.length > 0 ? items : [element("li", { class: "note" }, "No moves yet.")]);
  // Unlike scrollIntoView, this leaves the page where it is.
  const current = list.children[Math.max(ply - 1, 0)];
  if (current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}
