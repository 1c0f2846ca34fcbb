import java.util.function.IntFunction;

/** Methods of Character, String and Integer that have a shortcut, within its range and beyond. */
public class Main {
    public static void main(String[] arguments) {
        table("isDigit", c -> Character.isDigit(c) + " " + Character.isDigit((char) c));
        table("isLetter", c -> Character.isLetter(c) + " " + Character.isLetter((char) c));
        table("isLetterOrDigit", c -> Character.isLetterOrDigit(c) + " " + Character.isLetterOrDigit((char) c));
        table("isLowerCase", c -> Character.isLowerCase(c) + " " + Character.isLowerCase((char) c));
        table("isUpperCase", c -> Character.isUpperCase(c) + " " + Character.isUpperCase((char) c));
        table("isWhitespace", c -> Character.isWhitespace(c) + " " + Character.isWhitespace((char) c));
        table("identifierStart", c -> Character.isJavaIdentifierStart(c) + " " + Character.isJavaIdentifierStart((char) c));
        table("identifierPart", c -> Character.isJavaIdentifierPart(c) + " " + Character.isJavaIdentifierPart((char) c));
        table("toLowerCase", c -> Character.toLowerCase(c) + " " + (int) Character.toLowerCase((char) c));
        table("toUpperCase", c -> Character.toUpperCase(c) + " " + (int) Character.toUpperCase((char) c));
        for (int radix : new int[] {-1, 1, 2, 10, 16, 36, 37}) {
            table("digit " + radix, c -> Character.digit(c, radix) + " " + Character.digit((char) c, radix));
        }
        String[] texts = {"", "a", "ab", "abab", "b\u00e9", "\u00e9", "a\u0161b", "\u0161"};
        for (String text : texts) {
            StringBuilder line = new StringBuilder();
            for (String part : texts) {
                line.append(' ').append(text.indexOf(part)).append(text.startsWith(part) ? '+' : '-');
                for (int from : new int[] {Integer.MIN_VALUE, -1, 0, 1, 2, 4, 5, Integer.MAX_VALUE}) {
                    line.append(text.startsWith(part, from) ? '+' : '-');
                    if (!part.isEmpty()) line.append(text.lastIndexOf(part.charAt(0), from) + 1);
                }
            }
            System.out.println(line);
        }
        Show.failure("indexOf null", () -> "a".indexOf(null));
        Show.failure("startsWith null", () -> "a".startsWith(null));
        for (String number : "0,-0,+7,-,,1 , 1,007,0x1f,fF,-80000000,2147483647,2147483648,-2147483648,-2147483649,--1,\u0663".split(",")) {
            StringBuilder line = new StringBuilder("parseInt");
            for (int radix : new int[] {1, 2, 10, 16, 36, 37}) {
                try {
                    line.append(" " + Integer.parseInt(number, radix));
                } catch (NumberFormatException refused) {
                    line.append(" refused");
                }
            }
            System.out.println(line);
        }
    }

    static void table(String label, IntFunction<String> answer) {
        StringBuilder answers = new StringBuilder();
        for (int c = -2; c < 0x180; c++) answers.append(answer.apply(c)).append(';');
        System.out.println(label + ": " + answers.toString().hashCode());
    }
}
