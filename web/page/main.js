// Ties the controls and the address to the explorer, and draws the page whenever that changes.

/** @import { Game, Player } from "./api.js" */
import { countMarks } from "./board.js";
import { byId, element, enable, fill } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Grid } from "./grid.js";
import { drawMoves, drawVerdict } from "./panels.js";
import { drawStats } from "./stats.js";
import { capitalised, describeGame } from "./words.js";

const explorer = new Explorer(draw);
const grid = new Grid(byId("grid"), explorer);
const gameMenu = /** @type {HTMLSelectElement} */ (byId("game"));
const gameName = /** @type {HTMLInputElement} */ (byId("game-name"));
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
/** Whether the address has been read, so that it may be written over. */
let isStarted = false;

function draw() {
  const { game, spot, verdict } = explorer;
  byId("problem").textContent = capitalised(explorer.gameProblem);
  if (!game.name) return;
  document.querySelector("main")?.removeAttribute("hidden");
  grid.draw();
  drawVerdict(explorer, grid.showsHints);
  drawMoves(explorer);
  drawStats(explorer.stats, verdict?.valid === false ? undefined : explorer.ply);
  drawControls();
  document.title = `${countMarks(spot.board) > 0 ? `${spot.board} · ` : ""}${game.name} · noughts`;
  if (isStarted) writeAddress();
}

function drawControls() {
  const { game, offered, spot, textProblem } = explorer;
  const group = (/** @type {string} */ label, /** @type {Game[]} */ games) =>
    element("optgroup", { label }, ...games.map((game) => element("option", { value: game.name }, describeGame(game))));
  fill(gameMenu, [
    group("Solved in a table", offered.filter((game) => game.has_table)),
    group("By the rules and search", offered.filter((game) => !game.has_table)),
  ]);
  gameMenu.value = game.name;
  for (const input of byId("first").querySelectorAll("input")) input.checked = input.value === spot.first;
  enable("undo", explorer.canUndo);
  text.placeholder = spot.board;
  text.ariaInvalid = String(textProblem !== "");
  byId("text-problem").textContent = capitalised(textProblem);
  byId("guide").textContent = guide();
}

function guide() {
  const { game, verdict } = explorer;
  if (grid.isEditing) return "Each click turns a cell from empty to X, to O, and back.";
  if (verdict?.valid === false) return "A “!” marks what is at fault. Choose Edit to change the board.";
  if (verdict?.to_move === null) return "The game is over. Step back, or clear the board.";
  const how = game.gravity ? "Click a column to drop a mark." : "Click a cell to play.";
  return grid.showsHints && game.can_solve ? `${how} A star is a best move; distances count both players’ moves.` : how;
}

function writeAddress() {
  const search = `?${new URLSearchParams(explorer.parameters)}`.replaceAll("%2F", "/");
  if (search !== location.search) history.replaceState(null, "", search);
}

async function readAddress() {
  const address = new URLSearchParams(location.search);
  const first = address.get("first") === "o" ? "o" : "x";
  await explorer.openGame(address.get("game") ?? "", first);
  const problem = explorer.gameProblem;
  const kind = ["board", "moves"].find((name) => address.get(name));
  if (problem) {
    await explorer.openGame("", first);
    explorer.gameProblem = problem;
  } else if (kind) {
    const written = address.get(kind) ?? "";
    await explorer.read([{ [kind]: written }]);
    explorer.forgetPast();
    if (explorer.textProblem) text.value = written;
  }
  isStarted = true;
  draw();
}

function readText() {
  if (text.value) explorer.read([{ board: text.value }, { moves: text.value }]);
}

/**
 * @param {string} id That of a group of radio buttons.
 * @param {(value: string) => void} choose
 */
function onChoice(id, choose) {
  byId(id).addEventListener("change", (event) => {
    choose(/** @type {HTMLInputElement} */ (event.target).value);
    draw();
  });
}

/** @param {Event} event */
const isTyping = ({ target }) => target === text || target === gameName || target === gameMenu;

/** @type {Record<string, () => void>} By the id of the button. */
const ACTIONS = {
  undo: () => explorer.undo(),
  clear: () => explorer.clear(),
  start: () => explorer.stepTo(0),
  back: () => explorer.stepTo(explorer.ply - 1),
  forward: () => explorer.stepTo(explorer.ply + 1),
  end: () => explorer.stepTo(explorer.spot.moves?.length ?? 0),
};
/** @type {Record<string, () => void>} */
const SHORTCUTS = { u: ACTIONS.undo, "[": ACTIONS.back, "]": ACTIONS.forward };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
onChoice("mode", (mode) => (grid.isEditing = mode === "edit"));
onChoice("hints", (hints) => (grid.showsHints = hints === "show"));
onChoice("first", (first) => explorer.setFirst(/** @type {Player} */ (first)));
onChoice("opponent", (side) => explorer.setOpponent(side === "x" || side === "o" ? side : undefined));
onChoice("scale", (scale) => (byId("chart").dataset.scale = scale));

gameMenu.addEventListener("change", () => explorer.openGame(gameMenu.value, explorer.spot.first));
byId("other-game").addEventListener("submit", (event) => {
  event.preventDefault();
  explorer.openGame(gameName.value, explorer.spot.first);
});
byId("moves").addEventListener("click", ({ target }) => {
  const ply = target instanceof Element && target.closest("button")?.dataset.ply;
  if (ply) explorer.stepTo(Number(ply));
});

byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  readText();
});
text.addEventListener("input", (event) => {
  if (event instanceof InputEvent && event.inputType === "insertFromPaste") readText();
});
text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  readText();
});
document.addEventListener("paste", (event) => {
  if (isTyping(event)) return;
  text.value = event.clipboardData?.getData("text") ?? "";
  readText();
});
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (isTyping(event) || event.shiftKey) return;
  // Some keyboards make brackets with AltGr, which also counts as Ctrl.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  if (!isCommand) SHORTCUTS[key]?.();
  else if (key === "z") explorer.undo();
});

readAddress();
