import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import noImportCycle from './scripts/eslint/no-import-cycle.js';

const forbidImports = (files, group, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
});

export default defineConfig(
  { ignores: ['**/node_modules', 'bin', 'dist', '.cache'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      'local/no-import-cycle': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      'no-restricted-properties': [
        'error',
        { property: 'innerHTML', message: 'Page text enters the DOM as text, never as HTML.' },
        { property: 'insertAdjacentHTML', message: 'Page text enters the DOM as text, never as HTML.' },
      ],
    },
  },
  {
    files: ['extension/test/**/*.ts'],
    rules: {
      // The runner awaits its own tests.
      '@typescript-eslint/no-floating-promises': ['error', { allowForKnownSafeCalls: [{ from: 'package', package: 'node:test', name: 'test' }] }],
    },
  },
  forbidImports(['extension/page/**'], ['**/browser/*', '**/hub/*'], 'Imports run hub → browser → page.'),
  forbidImports(['extension/browser/**'], ['**/hub/*'], 'Imports run hub → browser → page.'),
  forbidImports(['webui/**'], ['**/extension/**'], 'The web UI imports only wire types.'),
);
