# Prints the definitions in the files named on stdin, and where each name is used, as Ruby's own parser reads them.
require "erb"
require "json"
require "prism"

definitions = []
uses = Hash.new { |all, name| all[name] = [] }
DEFINERS = %i[attr_accessor attr_reader scope has_many has_one belongs_to]

$stdin.read.split("\0").each do |path|
  text = File.read(path, encoding: "UTF-8")
  template = path.end_with?(".erb")
  # ERB keeps the lines, after one of its own. Rails alone allows a block after `<%=`.
  text = ERB.new(text.gsub(/<%=+/, "<%"), trim_mode: nil).src.sub(/\A.*\n/, "").gsub(/ -\n?;/, ";") if template
  define = lambda do |name, at|
    definitions << {path:, name:, line: at.end_line, column: at.end_character_column - name.size} unless template
  end
  visit = lambda do |node|
    skipped = []
    case node
    when Prism::DefNode
      define.call(node.name.to_s, node.name_loc) if node.name.match?(/\A\w+[?!]?\z/)
    when Prism::ClassNode, Prism::ModuleNode
      define.call(node.name.to_s, node.constant_path.location)
      skipped << node.constant_path
    when Prism::ConstantWriteNode
      define.call(node.name.to_s, node.name_loc)
    when Prism::ConstantReadNode, Prism::ConstantPathNode
      uses[node.name] << {path:, line: node.location.end_line}
    when Prism::SymbolNode
      uses[node.unescaped] << {path:, line: node.location.start_line} unless node.closing == ":"
    when Prism::CallNode
      uses[node.name.to_s.delete_suffix("=")] << {path:, line: node.message_loc.start_line} if node.message_loc
      first = node.arguments&.arguments&.first
      if DEFINERS.include?(node.name) && !node.receiver && first.is_a?(Prism::SymbolNode)
        define.call(first.unescaped, first.value_loc)
        skipped << first
      end
    end
    (node.compact_child_nodes - skipped).each(&visit)
  end
  visit.call(Prism.parse(text).value)
end
puts JSON.generate({tool: "Prism #{Prism::VERSION}", definitions:, uses: uses.group_by { |name, _| name.to_s }.transform_values { |all| all.flat_map(&:last) }})
