// ESLint for the page, its build script and the tests that run in Node.
// tools/lint names this file with --config, so its paths start at the root of the repository.
import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["build*/", "tests/released/"] },
  js.configs.recommended,
  { files: ["**/*.{mjs,cjs}", "bot/examples/*.js"], languageOptions: { globals: globals.node } },
  // These also hold functions that run in the browser.
  { files: ["tests/client/web/*.mjs", "tests/bench/server/waits.mjs"], languageOptions: { globals: globals.browser } },
  {
    files: ["client/web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked, hooks.configs["recommended-latest"]],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      // `() => act()` and `return act()` are how handlers and early exits are written here.
      "@typescript-eslint/no-confusing-void-expression": "off",
      // Names and words are only ever text.
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Identifier, JSXIdentifier)[name=/^(dangerouslySetInnerHTML|(inner|outer|insertAdjacent)HTML)$/]",
          message: "The page never makes markup from a string.",
        },
      ],
    },
  },
);
