import groovy.lang.GroovyShell;

/** Compiles and runs a script. */
public class GroovyReload {
    private static final GroovyShell SHELL = new GroovyShell(GroovyReload.class.getClassLoader());

    public static int work(int round, String folder) {
        SHELL.setVariable("round", round);
        return (Integer) SHELL.evaluate("""
                class Item { String name; int price }
                def items = [1, 2].collect { new Item(name: "item $it", price: round * it) }
                items.find { it.name.endsWith('2') }.price - items[0].price
                """);
    }
}
