// Patterns are relative to the root of the source tree, where scripts/lint runs.
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const inBrowser = ['**/page.js', '**/page/*.js'];

export default [
  js.configs.recommended,
  ...typescript.configs.recommended.map(config => ({...config, files: ['**/*.ts']})),
  {rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error'}},
  {ignores: inBrowser, languageOptions: {globals: globals.nodeBuiltin}},
  {
    files: inBrowser,
    languageOptions: {globals: {...globals.browser, ort: 'readonly', tf: 'readonly'}},
  },
];
