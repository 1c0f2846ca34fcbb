package acme.voice;

import java.util.function.UnaryOperator;

public class Voice implements UnaryOperator<String> {
    @Override
    public String apply(String text) {
        return getClass().getModule().getName() + " says " + text.toLowerCase() + "...";
    }
}
