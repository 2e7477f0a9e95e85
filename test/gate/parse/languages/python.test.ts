import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';
import { assess, places, usersOf } from './support.ts';

const def = (parameters) => `def f(${parameters}):\n    pass`;
const record = (fields) => `from dataclasses import dataclass\n@dataclass\nclass f:\n    ${fields.join('\n    ')}`;
const base = (...methods) =>
  `from abc import ABC, abstractmethod\nclass f(ABC):\n${methods.map((method) => `    @abstractmethod\n    def ${method}: ...`).join('\n')}`;

/** Each row: the module before and after, uses of its `f` that start on line 2, and the kind and broken lines that follow. */
const ROWS = {
  'a body': ['def f():\n    return 1', 'def f():\n    return 2', 'f()', 'behavioural', []],
  'layout and comments': [def('a, b'), 'def f(\n  a,  # first\n  b,\n):\n\n  pass', 'f(1, 2)', 'cosmetic', []],
  'a statement that leaves its block': [
    'def f(a):\n  if a:\n    a()\n    a()',
    'def f(a):\n  if a:\n    a()\n  a()',
    'f(1)',
    'behavioural',
    [],
  ],
  'the comma of a tuple': ['f = x[1]', 'f = x[1,]', 'f', 'behavioural', []],
  'code that runs on import': ['f = 1', 'f = 1\nprint(f)', 'f', 'side-effect', []],
  'a private function and an import': [
    'import os\nf = 1\ndef _g(): pass',
    'f = 1\ndef _g(a): pass',
    'f',
    'behavioural',
    [],
  ],
  'a renamed function': [def(''), 'def g():\n    pass', 'f()', 'contract', [1, 2]],
  'a module that serves any name': [def(''), 'def __getattr__(name): pass', 'f()', 'behavioural', []],
  'a parameter with a default': [def('a'), def('a, b=1'), 'f(1)', 'contract', []],
  'a default that goes': [def('a, b=1'), def('a, b'), 'f(1)\nf(1, 2)\nf(1, b=2)\nf(*x)\nf(1, **x)', 'contract', [2]],
  'a renamed parameter': [def('a'), def('b'), 'f(1)\nf(a=1)', 'contract', [3]],
  'a parameter put first': [def('a, b=1'), def('b=1, a=1'), 'f(1)\nf(1, b=2)', 'contract', [3]],
  'keyword only': [def('a, b=1'), def('a, *, b=1'), 'f(1, 2)\nf(1, b=2)', 'contract', [2]],
  'positional only': [def('a'), def('a, /'), 'f(1)\nf(a=1)', 'contract', [3]],
  'variadics that go': [def('a, *rest, **more'), def('a'), 'f(1)\nf(1, 2)\nf(1, b=2)', 'contract', [3, 4]],
  'a literal of another type': [def('a: int'), def('a: str'), 'f(1)\nf(x)', 'contract', [2]],
  'an argument that a decorator supplies': [
    `@click.command()\n${def('')}`,
    `@click.command()\n@click.option('-a')\n${def('a')}`,
    'f()',
    'contract',
    [],
  ],
  'an overload that goes': [
    `@overload\n${def('a')}\n@overload\n${def('a, b')}\n${def('*a')}`,
    `@overload\n${def('a')}\n@overload\n${def('a, b, c')}\n${def('*a')}`,
    'f(1)\nf(1, 2)',
    'contract',
    [3],
  ],
  'a constructor': [
    'class f:\n    def __init__(self): pass',
    'class f:\n    def __init__(self, a): pass',
    'f()\nclass G(f):\n    def __init__(self):\n        super().__init__()',
    'contract',
    [2, 5],
  ],
  "a dataclass's field": [
    record(['a: int']),
    record(['a: int', 'b: int', 'c: int = 0']),
    'f(1)\nf(a=1, b=2)',
    'contract',
    [2],
  ],
  'a method, on values of a known type and of an unknown one': [
    'class f:\n    def run(self): pass',
    'class f:\n    def run(self, n): pass',
    'def g(a: "f", b):\n    a.run()\n    f.run(a)\n    f.run(a, 1)\n    b.run()\n    b.run(n=1)  # b.run()',
    'contract',
    [3, 4, '6?'],
  ],
  'an attribute that goes': [
    'class f:\n    def __init__(self):\n        self.size = 1',
    'class f:\n    def __init__(self): pass',
    'f().size\nclass Other:\n    def __init__(self):\n        self.size = 2',
    'contract',
    [2],
  ],
  'an abstract method': [
    base('a(self)'),
    base('a(self)', 'b(self)'),
    'class G(f):\n    def a(self): ...\nclass H(G, f): ...',
    'contract',
    [2],
  ],
};

test.each(Object.entries(ROWS))('%s', (_, [before, after, use, kind, lines]) => {
  const made = repo({ 'lib.py': `${before}\n`, 'main.py': `from lib import f\n${use}\n` });
  const { files, breaks, missing_evidence } = assess(made, { 'lib.py': `${after}\n` });
  expect([files[0].kind, places(breaks), missing_evidence]).toEqual([kind, lines.map((line) => `main.py:${line}`), []]);
});

test('every way of importing a symbol is followed, and nothing else is', () => {
  const uses = {
    'src/shop/relative.py': 'from .core.price import total\ntotal()',
    'src/shop/core/up.py': 'from ..core import price\nprice.total()',
    'app/aliased.py': 'from shop.core.price import total as sum_up\nsum_up()',
    'app/dotted.py': 'import shop.core.price\nshop.core.price.total()',
    'app/module_alias.py': 'import shop.core.price as p\np.total()',
    'app/offered.py': 'import shop\nshop.total()',
    'app/offered_module.py': 'from shop import pricing\npricing.total()',
    'app/star.py': 'from shop.core.price import *\ntotal()',
    'app/implied.py': 'from shop.relative import total\ntotal()',
    'app/inside.py': 'def f(): from shop import total; \\\n  total()',
    'app/string.py': 'import shop\nx = f"{shop.total()}"',
    'tools/other/run.py': 'from shop import total\ntotal()',
  };
  const made = repo({
    ...uses,
    'pyproject.toml': '[project]\nname = "shop"\n',
    'src/shop/__init__.py': 'from .core.price import total\nfrom .core import price as pricing\n',
    'src/shop/core/__init__.py': '',
    'src/shop/core/price.py': 'def total(): pass\ndef other(): pass\n',
    'app/shadowed.py':
      'from shop.core.price import *\ndef f(total): total()\n[total for total in x]\ng(total=1)  # total()\n"total()"',
    'app/unrelated.py': 'from shop.core import price\nprice.other()',
    'app/inner.py': 'from core.price import total\ntotal()',
    'second/shop/core/price.py': 'def total(): pass\n',
    'second/use.py': 'from shop.core.price import total\ntotal()',
  });
  expect(usersOf(made, 'src/shop/core/price.py#total')).toEqual(
    [...Object.keys(uses).map((path) => `${path}:2`), 'src/shop/__init__.py:1'].sort(),
  );
  expect(usersOf(made, 'second/shop/core/price.py#total')).toEqual(['second/use.py:2']);
});

test('tests are reached through other symbols and through fixtures', () => {
  const made = repo({
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["lib"]\n',
    'lib/db.py': 'def connect(): pass\ndef unrelated(): pass\n',
    'lib/store.py': 'import db\ndef load(): db.connect()\ndef other(): pass\n',
    'tests/conftest.py': 'import pytest, db\n@pytest.fixture\ndef conn(): return db.connect()\n',
    'tests/unit/test_fixture.py': 'def test_a(conn): pass\n',
    'tests/test_store.py': 'from store import load\ndef test_a(): load()\n',
    'tests/test_other.py': 'from store import other\ndef test_a(tmp_path): other()\n',
  });
  expect(made.json('dependents lib/db.py#connect').affected_tests).toEqual([
    'tests/test_store.py',
    'tests/unit/test_fixture.py',
  ]);
});

test('a deleted module breaks its importers, and one that becomes a package does not', () => {
  const made = repo({ 'pkg/__init__.py': '', 'pkg/a.py': def(''), 'main.py': 'from pkg import a\na.f()\n' });
  expect(places(assess(made, { 'pkg/a.py': null }).breaks)).toEqual(['main.py:1', 'main.py:2']);
  const split = { 'pkg/a.py': null, 'pkg/a/__init__.py': 'from .b import *\n', 'pkg/a/b.py': def('') };
  expect(assess(made, split).breaks).toEqual([]);
});

test('a root that setup.py comes to name is used at once', () => {
  const made = repo({
    'setup.py': 'setup()\n',
    'lib/shop/__init__.py': '',
    'lib/shop/price.py': def('a'),
    'app/cart.py': 'from shop.price import f\nf(1)\n',
  });
  expect(usersOf(made, 'lib/shop/price.py')).toEqual(['app/cart.py:1?', 'app/cart.py:2?']);
  made.write({ 'setup.py': "setup(package_dir={'': 'lib'})\n" });
  expect(usersOf(made, 'lib/shop/price.py#f')).toEqual(['app/cart.py:2']);
});
