import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.prefs.Preferences;

public class Main {
    public static void main(String[] args) throws Exception {
        Path root = Files.createTempDirectory(Path.of("."), "preferences");
        System.setProperty("java.util.prefs.userRoot", root.toString());
        Show.value("preferences", () -> {
            Preferences node = Preferences.userRoot().node("acme");
            for (String colour : new String[] {"red", "blue"}) {
                node.put("colour", colour);
                node.flush();
            }
            return Files.readString(root.resolve(".java/.userPrefs/acme/prefs.xml")).contains("blue");
        });
        Show.value("pixels", () -> {
            BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_ARGB);
            image.setRGB(1, 1, 0x12345678);
            return Integer.toHexString(image.getRGB(1, 1)) + " " + image.getColorModel().hasAlpha();
        });
    }
}
