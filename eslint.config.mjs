import js from "@eslint/js";
import globals from "globals";

const rules = { ...js.configs.recommended.rules, eqeqeq: "error", "prefer-const": "error" };

export default [
  { ignores: ["target/", ".venv/", "leanwarc-demo*/", "out/"] },
  {
    // The files of each folder share one scope, so tsc is the one to find names that are not defined.
    files: ["crawler/page/*.js", "determinism/page/*.js", "eval/page/*.js", "replay/page/*.js", "src/site/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { ...rules, "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    // A case has functions that nothing calls, and gets `log` from its runner.
    files: ["js-prune/tests/cases/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.node, log: "readonly" } },
    rules: { ...rules, "no-unused-vars": "off", "no-unused-private-class-members": "off" },
  },
  {
    files: ["tests/sites/**/*.js"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
    rules: { ...rules, "no-unused-vars": "off" },
  },
  {
    files: ["**/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules,
  },
];
