// Patterns are relative to the root of the source tree, where scripts/lint runs.
import js from '@eslint/js';
import globals from 'globals';

const inBrowser = ['**/page.js', '**/page/*.js'];

export default [
  js.configs.recommended,
  {rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error'}},
  {ignores: inBrowser, languageOptions: {globals: globals.nodeBuiltin}},
  {
    files: inBrowser,
    languageOptions: {globals: {...globals.browser, ort: 'readonly', tf: 'readonly'}},
  },
];
