import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "schema.d.ts", "eslint.config.js"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // File names are users' text, so nothing is ever parsed as HTML.
      "no-restricted-syntax": [
        "error",
        "JSXAttribute[name.name='dangerouslySetInnerHTML']",
        "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
      ],
    },
  },
);
