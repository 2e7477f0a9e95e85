// Compiles the files named on stdin as far as their types, and prints what they declare and use. Libraries are left unresolved.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Uses {
  static final Map<Element, String> declared = new HashMap<>();

  static String pathOf(CompilationUnitTree unit) {
    return unit.getSourceFile().getName();
  }

  static void declare(Trees trees, CompilationUnitTree unit) {
    for (Tree tree : unit.getTypeDecls()) {
      if (!(trees.getElement(TreePath.getPath(unit, tree)) instanceof TypeElement type)) continue;
      String name = pathOf(unit) + "\t" + type.getSimpleName();
      declared.put(type, name);
      for (Element member : type.getEnclosedElements())
        if (member.getKind() == ElementKind.METHOD && trees.getTree(member) != null)
          declared.put(member, name + "." + member.getSimpleName());
    }
  }

  static void printUses(Trees trees, CompilationUnitTree unit) {
    new TreePathScanner<Void, Void>() {
      @Override
      public Void scan(Tree tree, Void none) {
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree || tree instanceof MemberReferenceTree) {
          String name = declared.get(trees.getElement(new TreePath(getCurrentPath(), tree)));
          // A tree that the compiler made up, such as the type of a `var`, has no end.
          long end = trees.getSourcePositions().getEndPosition(unit, tree);
          if (name != null && end > 0)
            System.out.println("uses\t" + name + "\t" + pathOf(unit) + "\t" + unit.getLineMap().getLineNumber(end - 1));
        }
        return super.scan(tree, none);
      }
    }.scan(new TreePath(unit), null);
  }

  public static void main(String[] args) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    String[] paths = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
    List<String> options = List.of("-proc:none", "-Xmaxerrs", "1000000", "--should-stop=ifError=FLOW");
    JavacTask task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, files.getJavaFileObjects(paths));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    Trees trees = Trees.instance(task);
    for (CompilationUnitTree unit : units) declare(trees, unit);
    for (String name : new TreeSet<>(declared.values())) System.out.println("declares\t" + name);
    for (CompilationUnitTree unit : units) {
      System.out.println("file\t" + pathOf(unit));
      printUses(trees, unit);
    }
  }
}
