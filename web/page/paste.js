// The box that takes a board or moves, and the choice between the ways to read them.

/** @import { Reading } from "./api.js" */
/** @import { Explorer } from "./explorer.js" */
import { byId, element, fill } from "./dom.js";
import { MOVE_FORMATS, capitalised, describeGame } from "./words.js";

/**
 * A reading on offer. It may come with a text that stands in for the pasted one, and with what that took the cells for.
 * @typedef {Reading & {text?: string | null, symbols?: string | null, order?: string | null}} Offer
 */

/** @type {Record<string, string>} */
const ORDERS = { "rows-up": "rows from the bottom", columns: "columns from the top", "columns-up": "columns from the bottom" };

export class PasteBox {
  #text = /** @type {HTMLTextAreaElement} */ (byId("text"));
  /** @type {Explorer["pasted"]} */
  #drawn;
  #explorer;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
    byId("paste").addEventListener("submit", (event) => {
      event.preventDefault();
      this.take(this.#text.value);
    });
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.take(this.#text.value);
    });
  }

  /** @param {string} text */
  take(text) {
    if (!text) return;
    this.#text.value = text;
    this.#explorer.paste(text);
  }

  draw() {
    const { pasted, spot } = this.#explorer;
    this.#text.placeholder = spot.board;
    if (pasted === this.#drawn) return;
    this.#drawn = pasted;

    const { text = "", chosen = null, all = [], problem = "" } = pasted ?? {};
    const isOther = (/** @type {Offer} */ offer) => offer.text || offer.game !== chosen?.game || offer.move_format !== chosen.move_format;
    const offers = all.filter(isOther).map((/** @type {Offer} */ reading) => {
      const button = element("button", { type: "button" }, this.#describe(reading));
      button.addEventListener("click", () => this.#explorer.paste(reading.text ?? text, reading));
      return button;
    });
    const note = (/** @type {string} */ words) => element("span", { class: "note" }, words);
    const form = chosen?.move_format ? MOVE_FORMATS[chosen.move_format] : chosen && offers.length > 0 && "rows from the top";
    const readAs = form && `Read as ${form}.${offers.length ? " Or:" : ""}`;
    byId("read-as").replaceChildren(...(readAs ? [note(readAs), ...offers] : []));
    byId("offers").replaceChildren(...(!chosen && offers.length ? [note("Read it as:"), ...offers] : []));
    fill(byId("text-problem"), chosen || !problem ? [] : [new Text(capitalised(problem))]);
    this.#text.ariaInvalid = String(!!pasted && !chosen);
    if (!pasted) return;

    this.#text.value ||= text;
    // On a phone the answer is a screen away, and may be under the keyboard.
    if (chosen && matchMedia("(hover: none)").matches) this.#text.blur();
    for (const id of chosen ? ["grid", "answer"] : ["paste"]) byId(id).scrollIntoView({ block: "nearest" });
  }

  /** @param {Offer} reading */
  #describe({ game, move_format, text, symbols, order }) {
    const { offered, spot } = this.#explorer;
    const offer = offered.find(({ name }) => name === game);
    const name = offer ? describeGame(offer) : game;
    const [x, o] = symbols?.split(",") ?? [];
    const ways = [
      move_format && game === spot.game.name && MOVE_FORMATS[move_format],
      move_format && text && "a digit for each move",
      symbols && `with ${x} as X and ${o} as O`,
      order && ORDERS[order],
    ].filter(Boolean);
    return game === spot.game.name && ways.length ? capitalised(ways.join(", ")) : [name, ...ways].join(", ");
  }
}
