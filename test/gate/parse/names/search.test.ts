import { describe, expect, test } from 'vitest';
import { openProject } from '../../../../gate/base/repo/project.ts';
import { leftoversOf } from '../../../../gate/judge/evidence/leftovers.ts';
import { folder } from '../../../support/repo.ts';

/** Replaces `old` in the first file, or deletes that file. Each line that should then be listed ends with a tab. */
function search(files, old?, now = 'renamedNow') {
  const [[path, text]] = Object.entries(files);
  const after = old === undefined ? null : Buffer.from(text.replace(old, now));
  const found = leftoversOf(openProject(folder(files).root, true), [{ path, before: Buffer.from(text), after }], []);
  const marked = Object.entries(files).flatMap(([file, content]) =>
    content.split('\n').flatMap((line, at) => (line.endsWith('\t') ? `${file}:${at + 1}` : [])),
  );
  return { found, marked: marked.sort(), places: (found?.places ?? []).map((at) => `${at.path}:${at.line}`).sort() };
}

const ruby = (name, body) => `class ${name}\n${body.replace(/^/gm, '  ')}\nend\n`;

const LEFT = {
  'a Ruby method, in code, a symbol and a template': [
    {
      'app/story.rb': ruby('Story', 'before_save :assign_slug\t\ndef assign_slug\nend'),
      'app/show.html.erb': '<%= @story.assign_slug %>\t\n<%# assign_slug %>',
      'lib/a.rake': '# assign_slug\nputs "#{it.assign_slug}"\t\nassign_slugs',
      'README.md': 'assign_slug',
      'db/migrate/1.rb': 'it.assign_slug',
    },
    /(?<=def )assign_slug/,
  ],
  'a Ruby predicate': [{ 'a.rb': ruby('A', 'def gone?\nend'), 'b.rb': 'a.gone?\t\na.gone' }, 'gone?'],
  'a method that another class has too': [
    {
      'story.rb': ruby('Story', 'def short_url\nend'),
      'comment.rb': ruby('Comment', 'def short_url\nend\ndef b\n  short_url\nend'),
      'c.erb': '<%= comment.short_url %>\n<%= story.short_url %>\t',
    },
    'short_url',
  ],
  'a plain word, by its receiver': [
    { 'story.rb': ruby('Story', 'attr_reader :url, :title'), 'b.rb': 'page.title\n@story.title\t\ntitle = 1' },
    'title',
  ],
  'a column': [
    {
      'db/schema.rb':
        'ActiveRecord::Schema[8.0].define do\n  create_table "users" do |t|\n    t.string "last_seen"\n  end\nend',
      'b.rb': 'User.where("last_seen > 1")\t',
    },
    'last_seen',
  ],
  "a controller's variable": [
    { 'tags_controller.rb': ruby('TagsController', 'def a\n  @shown = 1\nend'), 'views/tags/a.erb': '<%= @shown %>\t' },
    'shown',
  ],
  'a C# property, in code and Razor': [
    {
      'Order.cs':
        'namespace Shop\n{\n    public class Order\n    {\n        public decimal NetTotal { get; set; }\n    }\n}',
      'B.cs': 'var a = order.NetTotal;\t\n// NetTotal',
      'B.cshtml': '<b>@Model.NetTotal</b>\t',
    },
    'NetTotal',
  ],
  'a C# method': [
    {
      'A.cs': 'class A {\n  public static async Task<List<int>> LoadAll<T>(int a) {\n  }\n}',
      'B.cs': 'class B {\n  void C() {\n    await A.LoadAll<int>(1);\t\n  }\n}',
    },
    'LoadAll',
  ],
  'a PHP method': [
    {
      'A.php': '<?php\nclass A\n{\n    public function getUrl(): string\n    {\n    }\n}',
      'a.blade.php': '{{ $a->getUrl() }}\t\n{{-- getUrl --}}',
    },
    'getUrl',
  ],
  'a Kotlin function': [
    { 'A.kt': 'suspend fun <T> List<T>.secondOne() = 1', 'B.java': 'AKt.secondOne(a);\t' },
    'secondOne',
  ],
  'a Swift case': [{ 'A.swift': 'enum A {\n  case notFound\n}', 'B.swift': 'throw A.notFound\t' }, 'notFound'],
  'a C++ function': [
    { 'a.hpp': 'namespace a {\nstd::string to_text(int a);\n}', 'b.cpp': 'int main() {\n  a::to_text(1);\t\n}' },
    'to_text',
  ],
  "a C++ body's prototype": [
    { 'a.cpp': 'int Cart::size() const {\n}', 'cart.h': 'class Cart {\npublic:\n  int size() const;\t\n};' },
    'size',
  ],
  "a controller's action, in its route": [
    {
      'tags_controller.rb': ruby('TagsController', 'def index\nend'),
      'routes.rb': 'get "tags#index"\t\nget "users#index"',
    },
    'index',
  ],
  'a name that another module has too, where the import says which': [
    {
      'items/table.ts': 'export const columns = 1;',
      'users/table.ts': 'export const columns = 1;',
      'a.ts': "import { columns } from '@/items/table';\t",
      'b.ts': "import { columns } from '@/users/table';",
    },
    'columns',
  ],
  'a constant under a condition': [{ 'a.rb': 'if main\n  LINE_WIDTH = 1\n  wrap(LINE_WIDTH)\t\nend' }, 'LINE_WIDTH'],
  'a keyword argument of its owner': [
    { 'vote.rb': ruby('Vote', 'belongs_to :user'), 'b.rb': 'user = 1\nVote.create!(user: 2)\t\nputs user' },
    'user',
  ],
  'a method that an interface, or an imported class, has too': [
    {
      'Book.php': 'use App\\Shelf;\nclass Book implements Covered {\n  function coverKey() {}\n}',
      'Covered.php': 'interface Covered {\n  function coverKey();\n}\nclass Shelf {\n  function coverKey() {}\n}',
      'b.php': '$book->coverKey();\t',
    },
    'coverKey',
  ],
  "a component's prop": [
    {
      'List.tsx':
        'export interface ListProps {\n  items: string[];\n}\nexport const List = ({ items }: ListProps) => 1;\t',
      'a.tsx': '<List items={a} />;\t\n<Menu items={a} />;',
    },
    'items',
  ],
  'a method of one object': [
    { 'a.rb': 'class << App.config\n  def is_open?\n  end\nend', 'b.rb': 'App.config.is_open?\t' },
    'is_open',
  ],
  'an ORM field, in a query, a template and a client': [
    {
      'models.py': 'class User(Base):\n    full_name: str = Field()\n',
      'a.py': 'def a():\n    """The full_name."""\n    return User.objects.filter(full_name=1)\t',
      'a.html': '{{ user.full_name }}\t',
      'a.ts': 'show(user.full_name);\t',
    },
    'full_name',
  ],
  'an auto-import': [
    { 'composables/a.ts': 'export function useCart() {}', 'a.vue': '<template>\n<a :b="useCart()" />\t\n</template>' },
    'useCart',
  ],
  "a bundler's alias": [
    { 'src/lib/dates.ts': 'export const formatDay = 1;', 'a.ts': "import { formatDay } from 'lib/dates';\t" },
    'formatDay',
  ],
  'an RPC route': [
    {
      'post.ts': 'export const postRouter = router({\n  byId: procedure.query(() => {\n  }),\n});',
      'a.tsx': 'api.post.byId.useQuery();\t',
    },
    'byId',
  ],
  'a deleted component': [{ 'UserCard.vue': '<template />', 'a.vue': '<user-card />\t\n<UserCard />\t' }],
  "a component's own template": [
    { 'a.vue': '<script setup>\nconst isOpen = 1;\n</script>\n<a v-if="isOpen" />\t', 'b.vue': '<a v-if="isOpen" />' },
    'isOpen',
  ],
};

const HARMLESS = {
  'a local variable': [{ 'a.rb': 'def a\n  row_count = 1\nend', 'b.rb': 'row_count' }, 'row_count'],
  'a private function': [{ 'a.kt': 'private fun loadAll() {}', 'b.kt': 'val a = loadAll()' }, 'loadAll'],
  'an override': [{ 'A.kt': 'class A : B() {\n  override fun onStart() {}\n}', 'C.kt': 'c.onStart()' }, 'onStart'],
  'a method that a base class has': [
    {
      'story.rb': ruby('Story < Record', 'def short_id\nend'),
      'record.rb': ruby('Record', 'def short_id\nend'),
      'b.rb': 'story.short_id',
    },
    'short_id',
  ],
  'a function that moved': [
    { 'a.php': 'function tidy_up() {}', 'b.php': 'function tidy_up() {}', 'c.php': 'tidy_up();' },
  ],
  'a helper that is now imported': [
    { 'a.ts': 'export function isEqual() {}', 'b.ts': "import { isEqual } from './a';" },
    'export function isEqual() {}',
    "export { isEqual } from 'lodash';",
  ],
  "a package's function of that name": [
    { 'a.ts': 'export function formatDate() {}', 'b.ts': "import { formatDate } from 'luxon';\nformatDate();" },
    'formatDate',
  ],
  'a parameter of that name': [
    { 'a.py': 'def page_size(): pass', 'b.py': 'def b(page_size):\n    return page_size' },
    'page_size',
  ],
  'a typed parameter of that name': [
    {
      'A.cs': 'class A {\n  int retryCount;\n}',
      'B.cs': 'class B {\n  int C(int retryCount) {\n    return retryCount;\n  }\n}',
    },
    'retryCount',
  ],
  'a word in a sentence': [
    { 'a.rb': ruby('Item', ''), 'b.erb': '<p>Item was saved</p>', 'c.rb': 'puts "Item"' },
    'Item',
  ],
  'a Go helper that is built in': [
    { 'a/a.go': 'package a\nfunc max() {}', 'a/b.go': 'package a\nvar b = max(1, 2)' },
    'max',
  ],
};

describe('what is left of a name is listed', () => {
  test.for(Object.entries(LEFT))('%s', ([, change]) => {
    const { places, marked, found } = search(...change);
    expect(places).toEqual(marked);
    expect(found.places.every(({ approximate }) => approximate)).toBe(true);
  });
});

describe('nothing is listed', () => {
  test.for(Object.entries(HARMLESS))('%s', ([, change]) => expect(search(...change).places).toEqual([]));
});

test('an edit that removes no name makes no search', () => {
  const files = { 'a.rb': ruby('A', 'def total_due(a)\n  sum = 1\nend'), 'b.rb': 'a.total_due' };
  for (const edit of [['1'], ['(a)', '(a, b)'], ['sum'], ['def total_due', 'def other\n  end\n  def total_due']])
    expect(search(files, ...edit).found).toBeUndefined();
});

test('a very common name, and a very large repository, stop the search and say so', () => {
  const many = (most, text) => Object.fromEntries(Array.from({ length: most }, (_, at) => [`z/${at}.rb`, text]));
  const home = { 'a/a.rb': 'def log_it\nend' };
  const common = search({ ...home, ...many(400, 'log_it') }, 'log_it').found;
  expect(common.places).toHaveLength(100);
  expect(common.stopped).toEqual(['uses of log_it: the name is so common that the search stopped after 300 files']);
  const large = search({ ...home, ...many(10_000, ''), 'a/near.rb': 'log_it' }, 'log_it');
  expect(large.places).toEqual(['a/near.rb:1']);
  expect(large.found.stopped).toEqual(['uses of log_it: the search stopped after the nearest 10000 of 10002 files']);
});
