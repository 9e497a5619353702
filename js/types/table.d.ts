import type { PackagedFile } from "./index.js";

/** One table of the package, for the option `table` of `load`. */
declare const table: PackagedFile;
export default table;
