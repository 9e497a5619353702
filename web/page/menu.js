// The menu of games, and the field beside it that takes any name.

/** @import { Game } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
import { byId, element, fill } from "./dom.js";
import { describeGame } from "./words.js";

/** A key that opens the menu is never seen to be released, so it counts as held for this long at most. */
const KEY_MILLISECONDS = 300;

export class GameMenu {
  #menu = /** @type {HTMLSelectElement} */ (byId("game"));
  /** Whether the keys have moved the menu to a game that is yet to be opened. */
  #isBrowsing = false;
  #explorer;

  /**
   * @param {Explorer} explorer
   * @param {() => void} onNamed Called when a name has been entered.
   */
  constructor(explorer, onNamed) {
    this.#explorer = explorer;
    // A closed menu changes at each arrow or letter. Those changes only pass through, until Enter or leaving the menu.
    let pressedAt = -Infinity;
    this.#menu.addEventListener("keydown", (event) => {
      if (this.#isBrowsing && (event.key === "Enter" || event.key === "Escape")) {
        event.preventDefault();
        if (event.key === "Escape") this.#menu.value = explorer.spot.game.name;
        return this.settle();
      }
      pressedAt = performance.now();
    });
    this.#menu.addEventListener("keyup", () => (pressedAt = -Infinity));
    this.#menu.addEventListener("change", () => {
      this.#isBrowsing = true;
      if (performance.now() - pressedAt > KEY_MILLISECONDS) this.settle();
    });
    this.#menu.addEventListener("blur", () => this.settle());

    const name = /** @type {HTMLInputElement} */ (byId("game-name"));
    byId("other-game").addEventListener("submit", async (event) => {
      event.preventDefault();
      // The field gives up the focus at once, so that a paste which follows is not taken for more of the name.
      onNamed();
      await explorer.openGame(name.value);
      if (explorer.trouble?.isBadRequest) name.focus();
    });
  }

  /** Opens the game that the menu has been moved to. */
  settle() {
    const isNew = this.#isBrowsing && this.#menu.value !== this.#explorer.spot.game.name;
    this.#isBrowsing = false;
    if (isNew) this.#explorer.openGame(this.#menu.value);
  }

  draw() {
    if (this.#isBrowsing) return;
    const { offered, spot } = this.#explorer;
    // Undo may bring back a game that is no longer on offer.
    const games = offered.some(({ name }) => name === spot.game.name) ? offered : [...offered, spot.game];
    const group = (/** @type {string} */ label, /** @type {Game[]} */ games) =>
      element("optgroup", { label }, ...games.map((game) => element("option", { value: game.name }, describeGame(game))));
    fill(this.#menu, [
      group("Solved in a table", games.filter((game) => game.has_table)),
      group("By the rules and search", games.filter((game) => !game.has_table)),
    ]);
    this.#menu.value = spot.game.name;
  }
}
