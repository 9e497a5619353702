import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["test-results/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["page/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand some functions to the browser.
  { ignores: ["page/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
