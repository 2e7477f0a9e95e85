export const SOURCES = {
  TypeScript: {
    path: 'a.test.ts',
    usual: [
      "import { used } from './used';\n",
      (n) =>
        `/** Why. */\nexport function f${n}(a: number, b = 'c'): number {\n  return a > ${n} ? used.total(a, b) : 0;\n}\n`,
    ],
    samples: [
      "export * as a from './a';\nexport class K<T> extends L {\n  async m({ total }: T) {\n    return this.total(/* a */ `${/b\\//}`, ...c);\n  }\n}\nconst { total } = require('b');\nit.skip(\"a\", () => expect(1).toBe(1));\n",
    ],
    nest: ['export const a = ', '[', '1', ']', ';\n'],
  },
  Vue: {
    path: 'a.vue',
    usual: [
      '<template><p>a</p></template>\n<script setup lang="ts">\n',
      (n) => `const a${n} = b.total(${n});\n`,
      '</script>\n',
    ],
    samples: ['---\nimport a from "./a";\n---\n<p>a</p>\n'],
  },
  Python: {
    path: 'test_a.py',
    usual: [
      'from .used import used\n',
      (n) => `\ndef f${n}(a, b="c"):\n    """Why."""\n    return used.total(a, b=${n})\n`,
    ],
    samples: [
      "import a.b as c  # why\n__all__ = ['K']\nclass K(L):\n    @pytest.mark.skip\n    def test_m(self, *a, **b) -> int:\n        assert self.total(lambda x, y: f'{x}')\n",
    ],
    nest: ['a = ', '[', '1', ']', '\n'],
  },
  Go: {
    path: 'a_test.go',
    usual: [
      'package a\n\nimport "m/used"\n',
      (n) => `\n// Why.\nfunc F${n}(a int) int {\n\treturn used.total(a, ${n})\n}\n`,
    ],
    samples: [
      'package a\nimport (\n\tb "m/b"\n)\ntype K[T any] struct{ b.L }\ntype I interface{ M(...int) }\n/* why */\nfunc (k *K[T]) TestM(t *testing.T) { t.Skip(`a`); k.total(\'c\') }\n',
    ],
    nest: ['package a\nvar a = ', '(', '1', ')', '\n'],
  },
  Rust: {
    path: 'src/a.rs',
    usual: ['use crate::used;\n', (n) => `\n/// Why.\npub fn f${n}(a: u8) -> u8 {\n    used::it().total(a, ${n})\n}\n`],
    samples: [
      'pub use a::{b, c::*};\nmod d { pub(crate) struct K<\'a>(&\'a str); }\nimpl T for K { /* why */\n    #[test]\n    fn m(&self) { assert!(self.total(|a, b| r#"c"#, "d")); }\n}\nunsafe extern "C" { safe fn e(); }\npub macro f(a) {}\n',
    ],
    nest: ['use ', 'a::{', 'b', '}', ';\n'],
  },
  Java: {
    path: 'src/a/ATest.java',
    usual: [
      'package a;\nimport b.Used;\npublic class ATest {\n',
      (n) => `  /** Why. */\n  public int f${n}(int a) {\n    return Used.it().total(a, ${n});\n  }\n`,
      '}\n',
    ],
    samples: [
      'package a;\nimport static b.C.*;\nimport module d;\nrecord K<T>(T a) implements L {\n  @Test\n  void m(int @A ... b) { switch (b) { case final E.F(var c) -> this.total("""\nd""", \'e\'); } }\n}\n',
    ],
    nest: ['class A { ', 'class B { ', '', '} ', '}\n'],
  },
};

const LAYOUTS = [
  [
    'tsconfig.json',
    '{"extends": "./base", "compilerOptions": {"paths": {\n',
    (n) => `"@a${n}/*": ["src/${n}/*"],\n`,
    '}}}',
  ],
  [
    'package.json',
    '{"name": "a", "exports": {\n',
    (n) => `"./b${n}/*": {"import": ["./dist/${n}/*.js"]},\n`,
    '".": "./a.js"}}',
  ],
  ['go.mod', '// why\nmodule "a/b"\n\n', (n) => `replace c/d${n} v1.0.0 => ./d${n}\n`],
  ['Cargo.toml', '[package]\nname = "a"\n[workspace]\n[dependencies]\n', (n) => `b${n} = { path = "b${n}" }\n`],
  ['pyproject.toml', '[tool.a]\n', (n) => `where = ["src${n}"]\npackage-dir = { "" = "lib" }\n`],
];

export function sourceParsers({ gate }) {
  const source = ([name, { path, ...rest }]) => [
    {
      name: `${name}, parsed`,
      read(text) {
        const { outline } = gate.readSafely(gate.languageOf(path).load(), path, text);
        return [outline?.imports(), gate.compareSyntax(path, Buffer.from(text), Buffer.from(`${text}\n`))];
      },
      ...rest,
    },
    {
      name: `${name}, as text`,
      read(text) {
        const { skim, accesses, mend } = gate.languageOf(path).load();
        return [
          skim(text),
          accesses(text, 'total'),
          mend?.(text),
          gate.testCases(path, text),
          gate.withoutComments(path, text),
        ];
      },
      ...rest,
    },
  ];
  const layout = ([name, ...usual]) => ({
    name,
    read(text) {
      const language = gate.LANGUAGES.find(({ configs }) => configs.test(name)).load();
      const made = language.layout([name], (path) => (path === name ? text : null));
      return language.keysFor(() => made, 'src/a', 'a/b1/c');
    },
    usual,
    nest: name === 'package.json' ? ['{"name": "a", "exports": ', '{"a":', '"./a.js"', '}', '}'] : undefined,
  });
  return [...Object.entries(SOURCES).flatMap(source), ...LAYOUTS.map(layout)];
}
