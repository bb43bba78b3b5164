// The import plugins' no-cycle rules pass over `import type`, which ties files together for a reader just as well.
import { relative } from 'node:path';
import ts from 'typescript';

export default {
  meta: { type: 'problem', messages: { cycle: 'Imports run in a circle: {{files}}. Move what they share to a file that imports none of them.' } },
  create({ sourceCode, report, cwd }) {
    const { program, esTreeNodeToTSNodeMap: typed } = sourceCode.parserServices;
    const checker = program.getTypeChecker();
    const linted = typed.get(sourceCode.ast);

    const importedBy = ({ moduleSpecifier }) =>
      (moduleSpecifier && checker.getSymbolAtLocation(moduleSpecifier)?.declarations?.filter((file) => ts.isSourceFile(file) && !file.isDeclarationFile)) ?? [];

    const wayBack = (statements, seen) => {
      for (const file of statements.flatMap(importedBy)) {
        if (file === linted) return [file];
        const way = !seen.has(file) && wayBack(file.statements, seen.add(file));
        if (way) return [file, ...way];
      }
    };

    return {
      'Program > [source]'(node) {
        const way = wayBack([typed.get(node)], new Set());
        if (way) report({ node, messageId: 'cycle', data: { files: [linted, ...way].map(({ fileName }) => relative(cwd, fileName)).join(' → ') } });
      },
    };
  },
};
