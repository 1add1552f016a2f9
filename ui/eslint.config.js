import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const WORDS = "/[A-Za-z]{2}/";
const SENTENCE = "/^[A-Z][a-z’]* [a-z]/";
const UNTRANSLATED = [
  `JSXText[value=${WORDS}]:not(JSXElement[openingElement.name.name='code'] > *, [value='Sayso'])`,
  `JSXAttribute[name.name=/^(aria-label|label|title|placeholder|heading|about|what|unit|text)$/] > Literal[value=/^[A-Za-z ’]+$/]:not([value=/^(URL|Anthropic)$/])`,
  `:not(CallExpression[callee.name=/^(t|plural)$/], NewExpression) > Literal[value=${SENTENCE}]`,
  `TemplateElement[value.raw=${SENTENCE}]`,
];

export default defineConfig(
  { ignores: ["dist", "src/api/generated.ts"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Agent text is text." },
        ...UNTRANSLATED.map((selector) => ({ selector, message: "Words for the person go through t()." })),
      ],
    },
  },
  { files: ["**/*.test.*", "src/testing/*"], rules: { "no-restricted-syntax": "off" } },
);
