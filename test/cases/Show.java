// Prints what a step gives or throws. Cases link to this file.
import java.util.Arrays;

final class Show {
    interface Step { Object run() throws Throwable; }
    interface Action { void run() throws Throwable; }

    /** For failures whose message is the same on every JDK. */
    static void value(String label, Step step) { print(label, step, true); }
    static void action(String label, Action action) { print(label, () -> { action.run(); return "done"; }, true); }
    /** For the others: only the types of the throwable and its causes. */
    static void failure(String label, Action action) { print(label, () -> { action.run(); return "done"; }, false); }

    private static void print(String label, Step step, boolean withMessages) {
        String text;
        try {
            text = Arrays.deepToString(new Object[] {step.run()});
            text = text.substring(1, text.length() - 1);
        } catch (Throwable thrown) {
            text = "throws";
            for (Throwable at = thrown; at != null; at = at.getCause()) {
                text += " " + (withMessages ? at.toString() : at.getClass().getName());
            }
        }
        System.out.println(label + ": " + text);
    }
}
