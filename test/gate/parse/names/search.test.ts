import { describe, expect, test } from 'vitest';
import { openProject } from '../../../../gate/base/repo/project.ts';
import { proceedNotes } from '../../../../gate/judge/decision/messages.ts';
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
const rival = { 'page.rb': ruby('Page', 'attr_reader :title') };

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
  'a plain word, by what its variable was given': [
    {
      'story.rb': ruby('Story', 'attr_reader :title'),
      ...rival,
      'b.rb':
        'user.stories.each do |s|\n  s.title\t\nend\npages.each { |s| s.title }\nx = create(:story)\nx.title\t\ny = story.page\ny.title',
    },
    'title',
  ],
  'a plain word, at the end of a query': [
    {
      'story.rb': ruby('Story', 'attr_reader :title'),
      ...rival,
      'b.rb':
        'Story.where(a: b(1))\n  .first\n  .title\t\nstories.map(&:title)\t\nstory.page.title\nStory.create!(\n  title: 1\t\n)\nstory.render(title: 1)',
    },
    'title',
  ],
  'a plain word, outside the method whose parameter hides it': [
    {
      'story.rb': ruby('Story', 'attr_reader :title\ndef a(title)\n  puts title\nend\ndef b\n  puts title\t\nend'),
      ...rival,
    },
    'title',
  ],
  'a plain word, in the tests of its class': [
    {
      'story.rb': ruby('Story', 'attr_reader :title'),
      ...rival,
      'spec/story_spec.rb': 'subject.title\t',
      'spec/b_spec.rb': 'subject.title',
    },
    'title',
  ],
  'a type whose name has that of another in it': [
    {
      'tag_filter.rb': ruby('TagFilter', 'belongs_to :user'),
      'tag.rb': ruby('Tag', 'belongs_to :user'),
      'b.rb':
        'tag.user\ntag_filter.user\t\nA.includes(tag_filters: :user)\t\nhas_many :a, through: :tag_filters, source: :user\t',
    },
    'user',
  ],
  'a plain word in C#, by a declared type': [
    {
      'Order.cs':
        'class Order {\n  public int Total { get; set; }\n}\nclass Cart {\n  public int Total { get; set; }\n}',
      'B.cs':
        'void A(Order a, Cart b) {\n  Use(a.Total);\t\n  Use(b.Total);\n  orders.Sum(o => o.Total);\t\n  var c = new Order { Total = 1 };\t\n  foreach (var d in carts) Use(d.Total);\n}',
    },
    'Total',
  ],
  'a plain word in PHP, in a loop and a query': [
    {
      'Book.php': 'class Book {\n  public function pages() {}\n}\nclass Site {\n  public function pages() {}\n}',
      'b.php': "foreach ($books as $b) {\n  $b->pages();\t\n}\n$site->pages();\nBook::with('pages');\t",
    },
    'pages',
  ],
  'a plain word in C++, through a pointer': [
    {
      'a.h': 'struct Cart {\n  int size() const { return 1; }\n};',
      'b.cpp': 'void f(const Cart* c, std::vector<int> v) {\n  c->size();\t\n  v.size();\n}',
    },
    'size',
  ],
  'an action that is routed with its resource': [
    {
      'tags_controller.rb': ruby('TagsController', 'def create\nend'),
      'routes.rb':
        'resources :tags\t\nresources :tags, only: [:show]\nresources :tags, except: [:show]\t\nresources :users',
      'b.rb': 'tag.create',
    },
    'create',
  ],
  'the same in Laravel': [
    {
      'TagController.php': 'class TagController {\n  public function store() {}\n}',
      'web.php': "Route::resource('tags', TagController::class);\t\nRoute::get('a', [TagController::class, 'show']);",
    },
    'store',
  ],
  'a Ruby class that a block defines': [
    { 'a.rb': 'on_load do\n  class PageCache\n  end\nend', 'b.rb': 'PageCache.new\t' },
    'PageCache',
  ],
  "a property in a Kotlin class's head": [
    { 'A.kt': 'data class User(val id: Int, val fullName: String)', 'B.kt': 'val a = "${user.fullName}"\t' },
    'fullName',
  ],
  "a C# record's property": [
    { 'A.cs': 'public record Order(int Id, decimal NetTotal);', 'B.cs': 'Use($"{a.NetTotal}");\t' },
    'NetTotal',
  ],
  "a C# record's property on its own line": [
    { 'A.cs': 'public record Order(\n    decimal NetTotal,\n    int Id);', 'B.cs': 'Use(a.NetTotal);\t' },
    'NetTotal',
  ],
  'a property in a PHP constructor': [
    {
      'A.php': 'class A {\n  public function __construct(\n    public readonly int $unitPrice,\n  ) {}\n}',
      'b.php': '$a->unitPrice;\t',
    },
    'unitPrice',
  ],
  'a PHP constant with a type': [
    { 'A.php': 'class A {\n  public const int MAX_SIZE = 1;\n}', 'b.php': 'A::MAX_SIZE;\t' },
    'MAX_SIZE',
  ],
  'a PHP static property': [
    { 'A.php': 'class A {\n  public static $allRows = [];\n}', 'b.php': 'A::$allRows;\t' },
    'allRows',
  ],
  'one of several Swift cases': [
    { 'A.swift': 'enum A {\n  case gone(Int, Int), notFound\n}', 'B.swift': 'f(.notFound)\t' },
    'notFound',
  ],
  'an enum on one line': [
    { 'A.kt': 'enum class State { NEW, IN_REVIEW }', 'B.kt': 'val a = State.IN_REVIEW\t' },
    'IN_REVIEW',
  ],
  'a C++ enum': [
    { 'a.h': 'enum class Level {\n  not_set,\n  very_high\n};', 'b.cc': 'auto a = Level::not_set;\t' },
    'not_set',
  ],
  'a C++ alias': [{ 'a.h': 'using RowId = int;', 'b.cc': 'RowId a;\t' }, 'RowId'],
  'a C typedef': [{ 'a.h': 'typedef unsigned long row_id;', 'b.cc': 'row_id a;\t' }, 'row_id'],
  'a C++ template': [
    { 'a.h': 'template <typename T> T clamp_to(T a) {\n}', 'b.cc': 'int a = clamp_to(1);\t' },
    'clamp_to',
  ],
  'a C# method that gives a tuple': [
    { 'A.cs': 'class A {\n  public (int, int) GetSize() {\n  }\n}', 'B.cs': 'a.GetSize();\t' },
    'GetSize',
  ],
  'a C# extension': [
    {
      'A.cs': 'static class A {\n  public static string ToSlug(this string a) => a;\n}',
      'B.razor': '<a>@title.ToSlug()</a>\t',
    },
    'ToSlug',
  ],
  'a Kotlin extension property': [
    { 'A.kt': 'val String.lastChar: Char get() = 1', 'B.kt': 'f(a.lastChar)\t' },
    'lastChar',
  ],
  'a Kotlin operator or infix function': [
    { 'A.kt': 'infix fun Int.timesOf(a: Int) = 1', 'B.kt': 'f(1 timesOf 2)\t' },
    'timesOf',
  ],
  'a Kotlin value class': [{ 'A.kt': '@JvmInline value class UserId(val a: Int)', 'B.kt': 'f(UserId(1))\t' }, 'UserId'],
  'a Swift extension and attribute': [
    { 'A.swift': 'extension String {\n  @MainActor nonisolated func trimAll() {}\n}', 'B.swift': 'a.trimAll()\t' },
    'trimAll',
  ],
  'a Swift property': [
    {
      'A.swift': 'final class A {\n  @Published private(set) var isLoading = false\n}',
      'B.swift': 'Text("\\(a.isLoading)")\t',
    },
    'isLoading',
  ],
  'a Django field in a lookup': [
    {
      'models.py': 'class A(Model):\n    created_at = DateField()\n',
      'b.py': 'A.objects.filter(created_at__gte=1)\t\nB.objects.filter(a__created_at=1)\t\nnot_created_at = 1',
    },
    'created_at',
  ],
  'a Prisma field': [
    { 'schema.prisma': 'model Post {\n  authorId Int\n}', 'a.ts': 'db.post.findMany({ where: { authorId: 1 } });\t' },
    'authorId',
  ],
  'a plain Prisma field': [
    {
      'schema.prisma': 'model Post {\n  title String\n}\nmodel Tag {\n  title String\n}',
      'a.ts': 'db.post.findMany({ where: { title: 1 } });\t\ndb.tag.findMany({ where: { title: 1 } });',
    },
    'title',
  ],
  'a Drizzle column': [
    {
      'a.ts': "export const posts = pgTable('posts', {\n  title: text(),\n});",
      'b.ts': 'eq(posts.title, 1);\t\ndocument.title;',
    },
    'title',
  ],
  'a plain RPC route': [
    {
      'post.ts': 'export const postRouter = {\n  all: procedure.query(),\n};',
      'a.tsx': 'trpc.post.all.queryOptions();\t\nPromise.all([]);',
    },
    'all',
  ],
  'a gRPC method': [
    { 'a.proto': 'service Shop {\n  rpc ListItems(A) returns (B);\n}', 'b.py': 'stub.ListItems(a)\t' },
    'ListItems',
  ],
  'an Angular template': [
    {
      'cart.component.ts': 'export class CartComponent {\n  total = 1;\n}',
      'cart.component.html': '<b>{{ total }}</b>\t\n<p>The total is</p>',
    },
    'total',
  ],
  'a Svelte store under an alias': [
    {
      'src/lib/a.ts': 'export const cartItems = 1;',
      'a.svelte': "<script>\nimport { cartItems } from '$lib/a';\t\n</script>\n{$cartItems}\t",
    },
    'cartItems',
  ],
  'a Twig template': [
    { 'A.php': 'class Book {\n  public $title;\n}', 'a.twig': '{{ book.title }}\t\n<title>a</title>' },
    'title',
  ],
  'a file with CRLF': [
    { 'A.cs': 'class A\r\n{\r\n  public int NetTotal { get; }\r\n}\r\n', 'B.cs': 'a.NetTotal;\t' },
    'NetTotal',
  ],
  'a PHP attribute above, and a hash comment': [
    {
      'A.php': "class A {\n  #[Route('/a')]\n  public function showAll() {}\n}",
      'b.php': '# showAll\n$a->showAll();\t',
    },
    'showAll',
  ],
  'a scope after one that names another class': [
    {
      'comment.rb': ruby('Comment', 'scope :recent'),
      'story.rb': ruby('Story', 'scope :recent'),
      'b.rb': 'Comment.not_on_story(a).recent\t',
    },
    'recent',
  ],
};

const HARMLESS = {
  "a method that has a function's name, where the object has a word of its path": [
    {
      'trace/journal.ts': 'export function readJournal() {}',
      'store.ts':
        'const journalStore = {\n  async readJournal() {\n  },\n};\njournalStore.readJournal();\napi.trace.readJournal();',
    },
    'readJournal',
  ],
  'a key of the file that a type describes': [
    { 'a.ts': 'interface Manifest {\n  devDependencies: object;\n}', 'package.json': '{ "devDependencies": {} }' },
    'devDependencies',
  ],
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
  'a private C++ function': [{ 'a.cpp': 'static int parse_row() {\n}', 'b.cpp': 'int a = parse_row();' }, 'parse_row'],
  'an overload that remains': [
    { 'A.cs': 'class A {\n  void LoadAll() {}\n  void LoadAll(int a) {}\n}', 'b.cs': 'a.LoadAll(1);' },
    'LoadAll',
  ],
  "a Kotlin constructor's plain parameter": [{ 'A.kt': 'class A(pageSize: Int)', 'B.kt': 'b.pageSize' }, 'pageSize'],
  'a case of a Swift switch': [
    { 'A.swift': 'func a() {\n  switch b {\n  case notFound: break\n  }\n}', 'B.swift': 'f(.notFound)' },
    'notFound',
  ],
  'a forward declaration': [{ 'a.h': 'class RowSet;\nint a;', 'b.cc': 'RowSet b;' }, 'class RowSet;', ''],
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

test('where the name may mean either, the agent hears that gate cannot tell', () => {
  const files = { 'story.rb': ruby('Story', 'attr_reader :title'), ...rival, 'b.rb': 'page.title\nputs "a title"' };
  const notes = (more) =>
    proceedNotes(null, {
      files: [],
      breaks: [],
      affectedTests: [],
      weakened: [],
      leftovers: search({ ...files, ...more }, 'title').found,
    });
  expect(notes({})).toEqual([]);
  expect(notes({ 'c.rb': 'item.title' })).toEqual([
    'gate: missing evidence: uses of Story.title: gate cannot tell what the name means in c.rb',
  ]);
});

test('a method that moves to another class is removed, unless its class mixes that one in', () => {
  const [method, empty] = ['def short_url\nend', ''];
  const moved = (mixin) => {
    const versions = {
      'story.rb': [method, empty].map((body) => ruby('Story', `${mixin}\n${body}`)),
      'link.rb': [empty, method].map((body) => ruby('Link', body)),
    };
    const changes = Object.entries(versions).map(([path, [before, after]]) => ({
      path,
      before: Buffer.from(before),
      after: Buffer.from(after),
    }));
    const { root } = folder({ 'b.rb': 'link.short_url\nstory.short_url' });
    return leftoversOf(openProject(root, true), changes, []).places.map(({ line }) => line);
  };
  expect([moved(''), moved('include Link')]).toEqual([[2], []]);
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

test('type parameters on lines of their own are no members, and the members after them are', () => {
  const files = {
    'table.ts': 'export interface Table<\n  Db,\n  RowShape = Db\n> extends Base {\n  rowCount: number;\n}\n',
    'page.html': '<p title="RowShape">{{ table.rowCount }}</p>\t',
  };
  expect(search(files, 'RowShape').found).toBeUndefined();
  const { places, marked } = search(files, 'rowCount');
  expect(places).toEqual(marked);
});
