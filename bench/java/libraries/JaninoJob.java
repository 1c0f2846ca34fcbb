import org.codehaus.janino.SimpleCompiler;

/** Compiles a class with Janino, and calls it. */
public class JaninoJob {
    public static String answer() throws Exception {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(JaninoJob.class.getClassLoader());
        compiler.cook("public class Squares { public static String sum(int last) {"
                + " int sum = 0; for (int i = 1; i <= last; i++) sum += i * i; return \"sum \" + sum; } }");
        return (String) compiler.getClassLoader().loadClass("Squares").getMethod("sum", int.class).invoke(null, 10);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}
