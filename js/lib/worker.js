// The entry point `noughts/worker`: `noughts/slim/worker` with every table of the package.

import { TABLES } from "../dist/tables.js";
import { load as loadWith } from "./slim-worker.js";

export { NoughtsError } from "./error.js";
export { openTable } from "./table.js";

/** @type {typeof import("../types/worker.js").load} */
export const load = (game, options) => loadWith(game, options, TABLES);
