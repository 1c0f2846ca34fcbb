package acme;

import java.time.Duration;
import java.util.*;

/** What the example of values calls. */
public class Receipt {
    public record Line(String item, int count) {}

    private final List<Line> lines;

    public Receipt(List<Line> lines) {
        this.lines = new ArrayList<>(lines);
    }

    public Map<String, Integer> countsByItem() {
        Map<String, Integer> counts = new TreeMap<>();
        for (Line line : lines) counts.merge(line.item(), line.count(), Integer::sum);
        return counts;
    }

    public List<Line> sorted(Comparator<Line> order) {
        return lines.stream().sorted(order).toList();
    }

    public int total(Pricing pricing) {
        return lines.stream().mapToInt(pricing::priceOf).sum();
    }

    public Duration validFor() {
        return Duration.ofMinutes(1);
    }
}
