// What stands beside the board: the guide, the verdict, the rules, and the puzzles on offer.

/** @import { Check } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
import { Refusal, isBadRequest, known } from "./api.js";
import { byId, element, fill, icon } from "./dom.js";
import { currentStep } from "./spot.js";
import { ENDINGS, REASONS, capitalised, describeMove, describeOutcome } from "./words.js";

/** @param {Explorer} explorer */
export function drawGuide(explorer) {
  const { answers, spot, opponent, isReady } = explorer;
  if (isReady && !answers.check.answer) return;
  fill(byId("guide"), [new Text(guide(explorer))]);
  byId("resume").hidden = opponent !== "waiting";
  byId("longer").hidden = !canSearchLonger(explorer);
  byId("attempt").hidden = !spot.puzzle;
  byId("next-puzzle").hidden = known(answers.attempt.answer)?.state !== "solved";
}

/** @param {Explorer} explorer */
const canSearchLonger = ({ answers, spot }) => isBadRequest(answers.solution.answer) && !spot.game.has_table && !answers.isAwaited(spot);

/** @param {Explorer} explorer */
export function drawPuzzles({ answers, spot }) {
  const distances = known(answers.distances.answer);
  byId("puzzle-setting").hidden = !spot.game.can_solve || distances?.length === 0;
  const button = (/** @type {number} */ distance) =>
    element("button", { "data-distance": `${distance}`, "aria-label": `Puzzle: win in ${distance}` }, `Win in ${distance}`);
  fill(byId("puzzles"), distances?.map(button) ?? []);
}

/** @param {Explorer} explorer */
function guide({ spot, settings, verdict, opponent, opening, answers }) {
  const { game, moves, guessed, endsIllegally } = spot;
  const machine = settings.level === "perfect" && game.has_table ? "the perfect player" : "the computer";
  const isShown = settings.results === "show";
  if (opening.key === "puzzle" && !opening.answer) return "Making a puzzle…";
  if (settings.mode === "edit") return "Each click turns a cell from empty to X, to O, and back.";
  if (!verdict) return "";
  if (opponent === "waiting") return `It is ${machine}’s turn.`;
  if (opponent === "thinking") return `${capitalised(machine)} is thinking…`;
  if (!verdict.valid) {
    const fault = verdict.highlights.length > 0 ? "A “!” marks what is at fault. " : "";
    return fault + (endsIllegally ? "Step back to play on." : "Choose Edit to change the board.");
  }
  if (verdict.to_move === null) {
    return `The game is over. ${isShown || !game.can_solve ? "Step back, or clear the board." : "Show the results for a review."}`;
  }
  const guess = guessed?.includes(currentStep(spot)) && moves?.[currentStep(spot) - 1];
  if (guess) return `${capitalised(describeMove(game, guess))} was the computer’s best guess.`;
  const how = game.gravity ? "Click a column to drop a disc." : "Click a cell to play.";
  const hasStars = isShown && game.can_solve && !isBadRequest(answers.solution.answer);
  return hasStars ? `${how} A star is a best move; distances count both players’ moves.` : how;
}

/** @param {Explorer} explorer */
export function drawVerdict(explorer) {
  const { answers: { check: { answer: check } }, spot, pasted } = explorer;
  const panel = byId("verdict");
  if (pasted && !pasted.chosen) {
    const advice = pasted.all.length > 0 ? " Choose a reading under the box." : "";
    return drawNoVerdict("The paste was not read", `The board is still the one from before.${advice}`);
  }
  // The old words stay for the moment that a check takes, and fade if it takes longer.
  panel.ariaBusy = String(!check);
  // Those of another game would stay for as long as this one's table takes to arrive.
  if (!check && panel.dataset.game !== spot.game.name) drawNoVerdict("Loading…", "");
  if (!check) return;
  panel.dataset.game = spot.game.name;
  // An outage has its own banner.
  if (check instanceof Refusal) return drawNoVerdict("No answer", check.isBadRequest ? check.message : "");
  const badge = check.valid
    ? element("strong", { class: "badge good" }, icon("yes"), "Reachable")
    : element("strong", { class: "badge bad" }, icon("no"), "Not reachable");
  const source = element("span", { class: "note" }, check.source === "table" ? "by table lookup" : "by the rules");
  fill(panel, [
    element("p", { class: "bar" }, badge, source),
    element("h2", {}, headline(check)),
    element("p", { class: "detail" }, ...detail(explorer, check)),
  ]);
  const findings = check.valid ? [] : (check.explanation ?? []);
  fill(byId("rules"), findings.map(finding));
}

/**
 * @param {string} title
 * @param {string} why
 */
function drawNoVerdict(title, why) {
  const panel = byId("verdict");
  panel.ariaBusy = "false";
  panel.dataset.game = "";
  fill(panel, [element("h2", {}, title), element("p", { class: "detail" }, why)]);
  fill(byId("rules"), []);
}

/** @param {Check} check */
function headline({ to_move, status, reason = "" }) {
  if (to_move) return `${to_move.toUpperCase()} to move`;
  return status ? ENDINGS[status] : (REASONS[reason] ?? reason);
}

/**
 * @param {Explorer} explorer
 * @param {Check} check
 * @returns {(Node | string)[]}
 */
function detail(explorer, check) {
  const { spot: { game, puzzle }, settings, answers, opponent, trouble } = explorer;
  const [solution, attempt] = [answers.solution.answer, known(answers.attempt.answer)];
  if (!check.valid) return [`${capitalised(check.message ?? "")}.`];
  if (puzzle) return [element("b", { "data-attempt": attempt?.state ?? "open" }, "Puzzle: "), attempt?.words ?? ""];
  if (check.status === "draw") return ["The board is full, and nobody has a line."];
  if (!check.to_move) return [game.misere ? "The other player made a line, which loses." : "The line ends the game."];
  if (!game.can_solve) return ["Above 64 cells a board is checked, but not solved."];
  if (settings.results === "hide") return ["The result is hidden."];
  if (solution instanceof Refusal) {
    const search = canSearchLonger(explorer) ? "a quick search" : "the search";
    return solution.isBadRequest ? [`Too deep for ${search}. Play on: fuller boards are easier.`] : [];
  }
  if (!solution) return opponent === "thinking" || trouble ? [] : [element("span", { class: "waiting" }, "Searching…")];
  return [element("b", { "data-value": solution.value }, describeOutcome(solution)), " with perfect play."];
}

/** @param {NonNullable<Check["explanation"]>[number]} finding */
function finding({ rule, holds, finds }) {
  const [name, words] = holds === null ? ["skip", "not tried"] : holds ? ["yes", "holds"] : ["no", "broken"];
  const title = element("b", {}, capitalised(rule.replace("-", " ")), element("span", { class: "unseen" }, ` ${words}`));
  return element("li", { class: name }, icon(name), title, element("span", {}, capitalised(finds)));
}
