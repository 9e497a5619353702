// Ties the controls to the explorer, and draws the whole page from it whenever it changes.

/** @import { Level, Player } from "./api.js" */
/** @import { Download } from "./backend.js" */
import { addressOf } from "./address.js";
import { watchDownloads } from "./api.js";
import { countMarks } from "./board.js";
import { byId, enable, fill } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Grid } from "./grid.js";
import { GameMenu } from "./menu.js";
import { drawMoves } from "./moves.js";
import { drawGuide, drawPuzzles, drawVerdict } from "./panels.js";
import { PasteBox } from "./paste.js";
import { untried } from "./puzzle.js";
import { currentStep, lastStep } from "./spot.js";
import { drawStats } from "./stats.js";
import { capitalised, describeDownload } from "./words.js";

const explorer = new Explorer(draw);
const grid = new Grid(byId("grid"), explorer);
const menu = new GameMenu(explorer, () => grid.focus());
const pasteBox = new PasteBox(explorer);
const levels = /** @type {HTMLSelectElement} */ (byId("level"));
/** @type {NodeListOf<HTMLInputElement>} */
const switches = document.querySelectorAll("input[type=radio]");

function draw() {
  const { spot, trouble } = explorer;
  const focused = document.activeElement;
  byId("starting").hidden = true;
  byId("trouble").hidden = !trouble;
  byId("retry").hidden = !trouble || trouble.isBadRequest;
  fill(byId("problem"), trouble ? [new Text(capitalised(trouble.message))] : []);
  if (!spot.game.name) return;
  document.querySelector("main")?.removeAttribute("hidden");
  document.body.classList.toggle("discs", spot.game.gravity);
  document.title = `${countMarks(spot.board) > 0 ? `${spot.board} · ` : ""}${spot.game.name} · noughts`;
  menu.draw();
  drawControls();
  grid.draw();
  drawGuide(explorer);
  drawVerdict(explorer);
  drawMoves(explorer);
  drawPuzzles(explorer);
  drawStats(explorer);
  pasteBox.draw();
  // What had the focus may just have gone, as "Let it move" does when it is pressed.
  if (focused && (!focused.isConnected || focused.closest("[hidden]"))) grid.focus();
}

function drawControls() {
  const { spot, settings, history } = explorer;
  /** @type {Record<string, string>} */
  const inForce = { ...settings, first: spot.first };
  for (const input of switches) input.checked = input.value === inForce[input.name];
  levels.value = settings.level;
  // Without a table the best level may have to guess.
  fill(byId("best-level"), [new Text(spot.game.has_table ? "Perfect" : "Strongest")]);
  enable("undo", history.canUndo);
}

/** @param {HTMLInputElement} input */
function onSwitch(input) {
  if (input.name === "first") return explorer.setFirst(/** @type {Player} */ (input.value));
  explorer.configure({ [input.name]: input.value });
  // An arrow key may only be passing over one side on its way to the other.
  if (input.name === "side" && !input.matches(":focus-visible")) explorer.letItMove();
}

/** @param {number} distance */
async function setPuzzle(distance) {
  await explorer.setPuzzle(distance);
  if (!explorer.trouble) document.querySelector(".table")?.scrollIntoView({ block: "nearest" });
}

async function copyLink() {
  const link = new URL(addressOf(untried(explorer.state)), location.href).href;
  const button = byId("copy-link");
  button.textContent = await navigator.clipboard.writeText(link).then(() => "Copied", () => "Not copied");
  setTimeout(() => (button.textContent = "Copy link"), 2000);
}

/** @param {Download | undefined} download */
function drawDownload(download) {
  byId("loading").hidden = !download;
  if (!download) return;
  byId("starting").hidden = true;
  byId("loading-words").textContent = describeDownload(download);
  byId("loading-bar").setAttribute("value", `${download.loaded / download.total}`);
}

/**
 * Calls `action` with a number that each button in a group carries.
 * @param {string} id
 * @param {string} name
 * @param {(number: number) => void} action
 */
function onButtons(id, name, action) {
  byId(id).addEventListener("click", ({ target }) => {
    const number = target instanceof Element && target.closest("button")?.dataset[name];
    if (number) action(Number(number));
  });
}

/** @type {Record<string, () => void>} By the id of the button. */
const ACTIONS = {
  undo: () => explorer.history.undo(),
  clear: () => explorer.clear(),
  start: () => explorer.stepTo(0),
  back: () => explorer.stepTo(currentStep(explorer.spot) - 1),
  forward: () => explorer.stepTo(currentStep(explorer.spot) + 1),
  end: () => explorer.stepTo(lastStep(explorer.spot)),
  resume: () => explorer.letItMove(),
  retry: () => explorer.retry(),
  longer: () => explorer.searchLonger(),
  restart: () => explorer.restartPuzzle(),
  "copy-link": copyLink,
  "next-puzzle": () => explorer.spot.puzzle && setPuzzle(explorer.spot.puzzle),
};
/** @type {Record<string, () => void>} */
const SHORTCUTS = { u: ACTIONS.undo, "[": ACTIONS.back, "]": ACTIONS.forward, p: ACTIONS.resume };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
for (const input of switches) input.addEventListener("change", () => onSwitch(input));
levels.addEventListener("change", () => explorer.configure({ level: /** @type {Level} */ (levels.value) }));
onButtons("moves", "step", (step) => explorer.stepTo(step));
onButtons("puzzles", "distance", setPuzzle);

// A paste is a whole board or game, so even in the box it replaces what was there.
document.addEventListener("paste", (event) => {
  if (document.activeElement === byId("game-name")) return;
  event.preventDefault();
  menu.settle();
  pasteBox.take(event.clipboardData?.getData("text") ?? "");
});
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target instanceof Element && event.target.matches("textarea, #game-name");
  if (isTyping || event.shiftKey) return;
  // Some keyboards make brackets with AltGr, which also counts as Ctrl.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  const action = isCommand ? key === "z" && ACTIONS.undo : SHORTCUTS[key];
  if (!action) return;
  // A menu that still has the focus would take a letter for the start of an option.
  event.preventDefault();
  action();
});

// Only a secure page has a clipboard.
byId("copy-link").hidden = !navigator.clipboard;
watchDownloads(drawDownload);
explorer.followAddress();
