import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  {
    files: ["lib/console/**/*.{ts,tsx}"],
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Ids, names and metadata are always text.
      "no-restricted-syntax": [
        "error",
        "JSXAttribute[name.name='dangerouslySetInnerHTML']",
        "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
      ],
    },
  },
  {
    files: ["tests/console/**/*.js"],
    languageOptions: {
      globals: { process: false, fetch: false, document: false, window: false, btoa: false, URL: false },
    },
  },
);
