// The board: drawing it, and taking clicks and keys.

/** @import { Cell, Game, Outcome, Player } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
import { known } from "./api.js";
import { cellName, countMarks, landing, markAt } from "./board.js";
import { element, fill, icon } from "./dom.js";
import { VALUES, describeOutcome } from "./words.js";

/** @type {Record<string, Player | null>} */
const EDIT_KEYS = { x: "x", o: "o", delete: null, backspace: null, ".": null };

/**
 * @typedef {object} Content What a cell shows.
 * @property {Player | null} mark
 * @property {number} [number] That of the move which made the mark.
 * @property {Outcome} [option] What a move here leads to.
 * @property {boolean} isBest
 * @property {boolean} isUnsolved
 * @property {boolean} isLast
 * @property {string} highlight
 */

export class Grid {
  /** @type {{cell: Cell, node: HTMLElement}[]} In reading order. */
  #cells = [];
  #gameName = "";
  #root;
  #explorer;

  /**
   * @param {HTMLElement} root
   * @param {Explorer} explorer
   */
  constructor(root, explorer) {
    this.#root = root;
    this.#explorer = explorer;
  }

  get #isEditing() {
    return this.#explorer.settings.mode === "edit";
  }

  draw() {
    const { spot, verdict, opponent, answers, isReady } = this.#explorer;
    const play = known(answers.solution.answer);
    const [game, ply] = [spot.game, countMarks(spot.board)];
    if (game.name !== this.#gameName) this.#build(game);
    const options = new Map(play?.options.map((option) => [cellName(option.move), option]));
    const numbers = new Map(spot.moves?.slice(0, ply).map((cell, before) => [cellName(cell), before + 1]));
    // Without the distance, all that is known is which moves keep the value, and in a lost position that is every move.
    const ranked = play?.plies === null ? [] : play?.best;
    const [best, unsolved, highlights] = [ranked, play?.unsolved, verdict?.highlights].map((cells) => new Set(cells?.map(cellName)));
    const last = ply > (spot.supposed ?? 0) ? ply : NaN;
    this.#root.dataset.click = this.#isEditing ? "edit" : !isReady || (verdict && !verdict.to_move) || opponent ? "" : "play";
    this.#root.ariaDisabled = String(!isReady && !this.#isEditing);

    for (const { cell, node } of this.#cells) {
      const name = cellName(cell);
      drawCell(node, cell, {
        mark: markAt(game, spot.board, cell),
        number: numbers.get(name),
        option: options.get(name),
        isBest: best.has(name),
        isUnsolved: unsolved.has(name),
        isLast: numbers.get(name) === last,
        highlight: highlights.has(name) ? (verdict?.valid ? "line" : "fault") : "",
      });
    }
  }

  focus() {
    this.#cells.find(({ node }) => node.tabIndex === 0)?.node.focus({ preventScroll: true });
  }

  /** @param {Game} game */
  #build(game) {
    this.#gameName = game.name;
    this.#cells = [];
    const counted = (/** @type {number} */ length) => Array.from({ length }, (_, before) => before + 1);
    const ruler = (/** @type {number | ""} */ label) => element("small", { "aria-hidden": "true" }, `${label}`);
    const rows = counted(game.rows).map((row) =>
      element("div", { role: "row" }, ruler(row), ...counted(game.cols).map((col) => this.#addCell([row, col]))),
    );
    const top = element("div", { "aria-hidden": "true" }, ruler(""), ...counted(game.cols).map(ruler));
    this.#root.replaceChildren(top, ...rows);
    this.#root.style.setProperty("--rows", `${game.rows}`);
    this.#root.style.setProperty("--cols", `${game.cols}`);
    this.#cells[0].node.tabIndex = 0;
  }

  /** @param {Cell} cell */
  #addCell(cell) {
    const node = element("div", { role: "gridcell", tabindex: "-1", id: cellName(cell) });
    node.addEventListener("click", () => this.#activate(cell));
    node.addEventListener("keydown", (event) => this.#onKey(event, cell));
    node.addEventListener("pointerenter", () => this.#aim(cell));
    node.addEventListener("pointerleave", () => this.#aim(undefined));
    // One cell at a time is a stop for Tab.
    node.addEventListener("focus", () => {
      for (const other of this.#cells) other.node.tabIndex = other.node === node ? 0 : -1;
    });
    this.#cells.push({ cell, node });
    return node;
  }

  /** @param {Cell} cell */
  #activate(cell) {
    const { game, board } = this.#explorer.spot;
    if (this.#isEditing) {
      const mark = markAt(game, board, cell);
      this.#explorer.edit(cell, mark === null ? "x" : mark === "x" ? "o" : null);
    } else {
      this.#explorer.play(cell);
      this.#aim(undefined);
    }
  }

  /**
   * Outlines the cell that a click on `cell` would change.
   * @param {Cell | undefined} cell
   */
  #aim(cell) {
    const { spot, verdict, opponent } = this.#explorer;
    const target = this.#isEditing ? cell : cell && verdict?.to_move && !opponent && landing(spot.game, spot.board, cell);
    for (const { node } of this.#cells) node.classList.toggle("aimed", !!target && node.id === cellName(target));
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Cell} cell
   */
  #onKey(event, cell) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [[row, col], key, { cols }] = [cell, event.key.toLowerCase(), this.#explorer.spot.game];
    /** @type {Record<string, Cell>} */
    const neighbours = {
      arrowup: [row - 1, col],
      arrowdown: [row + 1, col],
      arrowleft: [row, col - 1],
      arrowright: [row, col + 1],
      home: [row, 1],
      end: [row, cols],
    };
    if (key in neighbours) document.getElementById(cellName(neighbours[key]))?.focus();
    else if (this.#isEditing && key in EDIT_KEYS) this.#explorer.edit(cell, EDIT_KEYS[key]);
    else if (key === "enter" || key === " ") this.#activate(cell);
    else return;
    event.preventDefault();
  }
}

/**
 * @param {HTMLElement} node
 * @param {Cell} cell
 * @param {Content} content
 */
function drawCell(node, [row, col], { mark, number, option, isBest, isUnsolved, isLast, highlight }) {
  Object.assign(node.dataset, { mark: mark ?? "", value: option?.value ?? "", highlight });
  node.classList.toggle("best", isBest);
  node.classList.toggle("last", isLast);
  const facts = [
    `Row ${row}, column ${col}: ${mark?.toUpperCase() ?? "empty"}`,
    option && describeOutcome(option),
    isBest && "a best move",
    isUnsolved && "too deep for the search",
    isLast && "the last move",
    highlight && (highlight === "line" ? "in the line" : "at fault"),
  ];
  node.ariaLabel = facts.filter(Boolean).join(", ");

  const parts = [
    mark && icon(mark),
    number && element("span", { class: "number" }, `${number}`),
    option && hint(option),
    isUnsolved && element("b", { class: "hint" }, "?"),
    isBest && icon("star"),
    highlight === "fault" && icon("no"),
  ];
  fill(node, parts.filter((part) => part instanceof Node));
}

/**
 * "X wins" over "in 3". A small cell hides the words, and shows "X" over "3".
 * @param {Outcome} outcome
 */
function hint({ value, plies }) {
  const word = (/** @type {string} */ text) => element("span", { class: "word" }, text);
  const brief = element("span", { class: "brief" }, value === "draw" ? "=" : VALUES[value][0]);
  const distance = plies === null ? [] : [element("span", { class: "distance" }, word("in "), `${plies}`)];
  return element("span", { class: "hint" }, element("b", {}, word(VALUES[value]), brief), ...distance);
}
