// Rhino runs JavaScript both in its interpreter and as classes that it generates.
import org.mozilla.javascript.*;

public class Main {
    static final String[] SCRIPTS = {
        "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } [10, 15].map(fib).join() + ' ' + (0.1 + 0.2)",
        "JSON.stringify({words: 'to be or not'.replace(/o(\\w)/g, '0$1').split(' '), at: new Date(0).toISOString()})",
        "var list = new java.util.ArrayList(['bb', 'a']); list.sort(function (a, b) { return a.length - b.length; }); String(list)",
        "try { null.x } catch (e) { e.name + ': ' + e.message }",
    };

    public static void main(String[] args) {
        for (int level : new int[] {-1, 9}) {
            try (Context context = Context.enter()) {
                context.setOptimizationLevel(level);
                Scriptable scope = context.initStandardObjects();
                for (String script : SCRIPTS) System.out.println(Context.toString(context.evaluateString(scope, script, "script", 1, null)));
            }
        }
    }
}
