// The entry point `noughts`: `noughts/slim` with every table of the package.

import { TABLES } from "../dist/tables.js";
import { load as loadWith } from "./slim.js";

export { NoughtsError } from "./error.js";
export { openTable } from "./table.js";

/** @type {typeof import("../types/index.js").load} */
export const load = (game, options) => loadWith(game, options, TABLES);
