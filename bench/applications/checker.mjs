import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** What vue-tsc adds to the compiler, from the application's own copy. Undefined if it has none. */
function vueOf(require, ts) {
  let inner;
  try {
    inner = createRequire(require.resolve('vue-tsc'));
  } catch {
    return undefined;
  }
  const [core, volar] = [inner('@vue/language-core'), inner('@volar/typescript')];
  return (config) =>
    volar.proxyCreateProgram(ts, ts.createProgram, (_, { options }) => [
      core.createVueLanguagePlugin(ts, options, core.createParsedCommandLine(ts, ts.sys, config).vueOptions, String),
    ]);
}

/** The application's own type checker, with one warm program for each of its tsconfig files. gate has no part in it. */
export function openChecker(root, configs) {
  const require = createRequire(join(root, 'package.json'));
  const ts = require('typescript');
  const vue = vueOf(require, ts);
  const extra = vue ? [{ extension: 'vue', isMixedContent: true, scriptKind: ts.ScriptKind.Deferred }] : [];
  const owners = new Map();
  const queue = new Set(configs.map((path) => join(root, path)).sort((a, b) => b.length - a.length));
  for (const config of queue) {
    const { config: json } = ts.readConfigFile(config, ts.sys.readFile);
    const parsed = ts.parseJsonConfigFileContent(json, ts.sys, dirname(config), undefined, config, undefined, extra);
    for (const reference of parsed.projectReferences ?? []) queue.add(ts.resolveProjectReferencePath(reference));
    const options = {
      ...parsed.options,
      noUnusedLocals: false,
      noUnusedParameters: false,
      allowNonTsExtensions: true,
      noErrorTruncation: true,
    };
    // The program of the files as they are is kept, so that its checker stays warm.
    const compiler = () => ({ options, rootNames: parsed.fileNames, create: vue?.(config) ?? ts.createProgram });
    const project = { parsed: new Map(), original: compiler(), edited: compiler() };
    for (const file of parsed.fileNames) if (!owners.has(file)) owners.set(file, project);
  }

  /** The program that checks a file, while some files hold `texts`. */
  function programOf(path, texts) {
    const { parsed, original, edited } = owners.get(join(root, path));
    const side = texts ? edited : original;
    const { options, rootNames, program: oldProgram } = side;
    if (oldProgram && texts === side.texts) return oldProgram;
    const host = ts.createCompilerHost(options);
    const { getSourceFile } = host;
    host.getSourceFile = (file, version) => {
      if (texts?.has(file)) return ts.createSourceFile(file, texts.get(file), version);
      if (!parsed.has(file)) parsed.set(file, getSourceFile(file, version));
      return parsed.get(file);
    };
    side.program = side.create({ rootNames, options, host, oldProgram });
    side.texts = texts;
    return side.program;
  }

  function errorsIn(path, texts) {
    const program = programOf(path, texts);
    return program.getSemanticDiagnostics(program.getSourceFile(join(root, path))).map((error) => {
      const messages = [error, ...(error.relatedInformation ?? [])].map(({ messageText }) => messageText);
      return messages.map((message) => ts.flattenDiagnosticMessageText(message, ' ')).join(' ');
    });
  }

  return {
    ts,
    covers: (path) => owners.has(join(root, path)),
    /** Whether the key of an object, at this offset, declares a name. An option that some other type asks for does not. */
    declaresKey(path, offset) {
      // The program holds a component as generated code, at other offsets.
      if (path.endsWith('.vue')) return false;
      const program = programOf(path);
      // Nodes know their parents only once the checker exists.
      const checker = program.getTypeChecker();
      const { parent: member, text } = ts.getTokenAtPosition(program.getSourceFile(join(root, path)), offset);
      const expected = checker.getContextualType(member.parent, ts.ContextFlags.Completions)?.getNonNullableType();
      const asked = (expected?.types ?? [expected]).flatMap((type) => type?.getProperty(text) ?? []);
      return asked.every(({ declarations }) => declarations?.includes(member));
    },
    /** With these files replaced: whether a file that sees `edited` gains an error, of those that `counts`. */
    replacing(files) {
      const texts = new Map([...files].map(([path, text]) => [join(root, path), text]));
      return (path, edited, counts = () => true) => {
        if (!programOf(path, texts).getSourceFile(join(root, edited))) return false;
        const after = errorsIn(path, texts).filter(counts).length;
        return after > 0 && after > errorsIn(path).filter(counts).length;
      };
    },
  };
}
