// Paths are from the repository's root, where `run` starts ESLint.

import js from '@eslint/js';
import globals from 'globals';

const MARKUP =
  '/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createContextualFragment)$/';

export default [
  { ignores: ['client/npm/dist'] },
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
    languageOptions: { globals: globals['shared-node-browser'] },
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
  // The rest needs no DOM, so that it runs in Node.js too.
  {
    files: ['client/web/js/{main.js,shelf.js,vault.js,pages/**,parts/**,ui/**}'],
    languageOptions: { globals: globals.browser },
  },
  { files: ['client/npm/**'], languageOptions: { globals: globals.node } },
  // Tests also hold functions that run in the page.
  {
    files: ['tests/browser/**'],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
];
