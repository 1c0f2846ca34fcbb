import groovy.lang.Binding;
import groovy.lang.GroovyShell;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Compiles a script with Groovy and runs it: it analyses a log with classes, closures and collections. */
public final class GroovyWork implements Callable<String> {
    private static final String SCRIPT = String.join("\n",
        "class Visit {",
        "    String user",
        "    List<String> words",
        "    int millis",
        "    boolean isSlow() { millis > 700 }",
        "}",
        "def visits = log.collect { line ->",
        "    def (user, millis, text) = line.tokenize(';')",
        "    new Visit(user: user, millis: millis as int, words: text.tokenize())",
        "}",
        "def counts = [:].withDefault { 0 }",
        "visits.each { visit -> visit.words.each { counts[it] += 1 } }",
        "def report = counts.sort { a, b -> b.value <=> a.value ?: a.key <=> b.key }.take(50).collect { k, v -> \"$k=$v\" }",
        "visits.groupBy { it.user }.each { user, own ->",
        "    def score = 0",
        "    for (visit in own) score += visit.slow ? visit.millis * 2 : visit.millis % 13",
        "    report << \"${user.capitalize()}: ${own*.millis.sum() / own.size()} $score ${own.count { it.words.any { it ==~ /.*tion/ } }}\"",
        "}",
        "report.join('\\n')");
    private final List<String> log = new ArrayList<>();

    public GroovyWork() {
        Prose prose = new Prose();
        for (int line = 0; line < 4000; line++) {
            log.add(prose.word() + ";" + prose.below(1000) + ";" + prose.words(8));
        }
    }

    @Override
    public String call() {
        Binding binding = new Binding();
        binding.setVariable("log", log);
        return new GroovyShell(binding).evaluate(SCRIPT).toString();
    }
}
