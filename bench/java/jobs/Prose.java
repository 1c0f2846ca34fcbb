import java.util.Random;

/** Made-up text that is the same in every run. As in a real language, a few words are common and most are rare. */
final class Prose {
    private static final String[] SYLLABLES = "an be con de ex fo ga hi in ju ka lo men no or pre qui ra ster tion".split(" ");
    private final Random random = new Random(1);
    private final String[] words = new String[4000];

    Prose() {
        for (int i = 0; i < words.length; i++) {
            StringBuilder word = new StringBuilder();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                word.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
            }
            words[i] = word.toString();
        }
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    String word() {
        return words[below(1 + below(1 + below(words.length)))];
    }

    String words(int count) {
        StringBuilder text = new StringBuilder(word());
        while (--count > 0) {
            text.append(' ').append(word());
        }
        return text.toString();
    }
}
