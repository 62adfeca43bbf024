// Paths are from the repository's root, where `run` starts ESLint.

import js from '@eslint/js';
import globals from 'globals';

const MARKUP =
  '/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createContextualFragment)$/';

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 450],
      'no-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['client/web/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: `Identifier[name=${MARKUP}]`,
          message: "Players' text must never become markup.",
        },
      ],
    },
  },
  // Tests also hold functions that run in the page.
  {
    files: ['tests/browser/**'],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
];
